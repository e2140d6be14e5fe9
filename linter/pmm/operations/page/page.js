// The filter box. Without this script the page is still whole; it only can't be filtered.
"use strict";

// Laying out thousands of matches would make typing lag, so groups past this many stay folded.
const MOST_UNFOLDED = 150;
const MONTHS = Array.from({ length: 12 }, (_, month) =>
  new Date(2000, month).toLocaleString("en", { month: "long" }),
);

const box = document.querySelector("#filter");
const tally = document.querySelector("#tally");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Letter case and accents make no difference.
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function readItem(element, groupTitle) {
  const source = element.lastElementChild.textContent;
  const text = element.textContent.slice(0, -source.length);
  const day = element.querySelector("time")?.dateTime ?? "";
  const month = MONTHS[day.slice(5, 7) - 1] ?? "";
  return { element, text: plain(`${groupTitle} ${day} ${month} ${text}`), source: plain(source) };
}

function readGroup(element) {
  const title = element.querySelector("h3")?.textContent ?? "";
  return {
    element,
    counter: element.querySelector("summary .count"),
    items: all(".item", element).map((item) => readItem(item, title)),
  };
}

function readSection(element) {
  const link = document.querySelector(`nav a[href="#${element.id}"]`);
  const groups = all(".group", element).map(readGroup);
  return { element, link, counter: link.querySelector(".count"), groups };
}

const sections = all("section").map(readSection);
const groups = sections.flatMap((section) => section.groups);
const tables = all("tbody").map((body) =>
  all("tr", body).map((element) => ({ element, text: plain(element.textContent) })),
);
const counters = new Map(all(".count").map((counter) => [counter, counter.textContent]));
let openBeforeFilter = null;

// Nearly every path holds "memory" or "session", so only what looks like a path is tried on them.
const holds = (item, word) =>
  item.text.includes(word) || (/\/|\.md/.test(word) && item.source.includes(word));

function show(element, visible) {
  if (element.hidden === visible) element.hidden = !visible;
}

function showCount(counter, found, filtering) {
  if (!counter) return;
  const matches = found > 0 ? found.toLocaleString("en") : "";
  counter.textContent = filtering ? matches : counters.get(counter);
}

function filterGroup(group, words) {
  group.matches = group.items.filter((item) => {
    const matches = words.every((word) => holds(item, word));
    show(item.element, matches);
    return matches;
  });
  show(group.element, group.matches.length > 0);
  showCount(group.counter, group.matches.length, words.length > 0);
  return group.matches.length;
}

function filterSection(section, words) {
  const found = section.groups.reduce((sum, group) => sum + filterGroup(group, words), 0);
  const visible = found > 0 || words.length === 0;
  show(section.element, visible);
  section.link.classList.toggle("none", !visible);
  showCount(section.counter, found, words.length > 0);
  return found;
}

// In a table where some rows hold all the words, the other rows are only in the way.
function narrowTables(words) {
  for (const rows of tables) {
    const matches = rows.map((row) => words.every((word) => row.text.includes(word)));
    const anyMatches = matches.includes(true);
    rows.forEach((row, index) => show(row.element, matches[index] || !anyMatches));
  }
}

// Returns the items that are now in sight.
function unfoldMatches() {
  openBeforeFilter ??= groups.map((group) => group.element.open);
  const inSight = [];
  for (const { element, matches } of groups) {
    element.open = inSight.length + matches.length <= MOST_UNFOLDED;
    if (element.open) inSight.push(...matches);
  }
  return inSight;
}

function restoreFolds() {
  openBeforeFilter?.forEach((open, index) => (groups[index].element.open = open));
  openBeforeFilter = null;
}

function highlight(items, typed) {
  if (!window.Highlight) return;
  const marks = new Highlight();
  const words = typed.split(/\s+/).filter((word) => word.length > 1);
  const pattern = new RegExp(words.map((word) => word.replace(/\W/g, "\\$&")).join("|"), "gi");
  for (const { element } of words.length > 0 ? items : []) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !element.lastElementChild.contains(walker.currentNode)) {
      const node = walker.currentNode;
      for (const { 0: word, index } of node.data.matchAll(pattern)) {
        const ends = { startOffset: index, endOffset: index + word.length };
        marks.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
      }
    }
  }
  CSS.highlights.set("match", marks);
}

function filter() {
  const words = plain(box.value).split(/\s+/).filter(Boolean);
  const found = sections.reduce((sum, section) => sum + filterSection(section, words), 0);
  narrowTables(words);
  document.body.classList.toggle("filtering", words.length > 0);
  show(document.querySelector("#nothing"), words.length > 0 && found === 0);
  if (words.length === 0) {
    tally.textContent = "";
    restoreFolds();
    highlight([], "");
    return;
  }
  tally.textContent = found === 1 ? "1 match" : `${found.toLocaleString("en")} matches`;
  highlight(unfoldMatches(), box.value);
}

function clearFilter() {
  box.value = "";
  filter();
}

box.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  }
  if (event.key === "Escape") clearFilter();
});

// A link within the page must work even when its target is filtered out or folded away.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const target = link && document.getElementById(link.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) clearFilter();
  const group = target.closest("details");
  if (group) group.open = true;
});

// Paper can't be unfolded.
let foldedBeforePrint = [];
addEventListener("beforeprint", () => {
  foldedBeforePrint = all("details:not([open])");
  foldedBeforePrint.forEach((group) => (group.open = true));
});
addEventListener("afterprint", () => foldedBeforePrint.forEach((group) => (group.open = false)));

box.closest("search").hidden = false;
if (box.value) filter();
