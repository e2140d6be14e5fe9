// The filter box. Without this script the page is still whole; it only can't be filtered.
"use strict";

// Laying out thousands of matches would make typing lag, so groups past this many stay folded.
const MOST_UNFOLDED = 150;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = new Intl.NumberFormat("en").format;
const box = document.querySelector("#filter");

function show(element, visible) {
  if (element.hidden === visible) element.hidden = !visible;
}

function once(make) {
  let made;
  return () => (made ??= make());
}

// Words. What is known of them comes from `search`, by way of words.py.

const known = JSON.parse(document.querySelector("#words").textContent);
const families = known.forms.map((forms) => forms.split(" "));
const formsOf = new Map(families.flatMap((forms) => forms.map((form) => [form, forms])));
const LETTER = `(?:(?![${known.unspaced}])[\\p{L}\\p{N}\\p{M}])`;
const TYPED_WORD = new RegExp(
  `(?<unspaced>[${known.unspaced}]+)|${LETTER}+(?:[.,:-]\\d${LETTER}*)*(?:\\+\\+|#)?`,
  "gu",
);

// Letter case and accents make no difference.
const isAscii = (text) => !/[^\0-\x7f]/.test(text);
function plain(text) {
  if (isAscii(text)) return text.toLowerCase();
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ß", "ss");
}
// The parts of a word such as `getInvoice` are words too.
const humps = (text) => (text.match(/[A-Z](?<=[a-z].)[a-z]+/g) ?? []).join(" ");
const indexed = (text) => plain(`${text} ${humps(text)}`);
const literal = (text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
const anywhere = (source) => new RegExp(source, "u");
// Looking back only once the letters are found is several times quicker than looking first.
const starting = (source) => anywhere(`(?:${source})(?<=(?<!${LETTER})(?:${source}))`);
const whole = (source) => anywhere(`${starting(source).source}(?!${LETTER})`);
const isOnPage = (pattern) => cards().some((card) => pattern.test(card.text));

function numberPattern(word) {
  const digits = word.replace(/[.,](?=\d{3}(?!\d))/g, "");
  const grouped = literal(digits).replace(/(?<=\d)(?=(?:\d{3})+(?!\d))/g, "[.,'’ ]?");
  return `(?<!\\d,)${grouped}(?!,\\d{3})`;
}

// A form that stands nowhere on the page, such as "invoices", leads to those that do.
function forms(word) {
  if (formsOf.has(word)) return formsOf.get(word);
  const root = word.replace(/(?<=...)(?:e?s|ed|ing)$/, "");
  const stems = [word.replace(/(?<=....)e$/, ""), word.replace(/y$/, "i")];
  const roots = [`${root}e`, root, root.replace(/(.)\1$/, "$1"), root.replace(/i$/, "y")];
  const stands = (one) => formsOf.has(one) || isOnPage(whole(literal(one)));
  const found = root === word ? stems.find((one) => formsOf.has(one)) : roots.find(stands);
  return [word, ...(formsOf.get(found) ?? [found ?? word])];
}

function wordPattern(word) {
  const month = known.months.indexOf(word) + 1;
  if (month) {
    const inDigits = `\\d{4}-${String(month).padStart(2, "0")}-\\d\\d`;
    return whole(`${word}|${word.slice(0, 3)}(?= \\d)|${inDigits}`);
  }
  let source = forms(word).map(literal).join("|");
  if (/^\d[\d.,]*$/.test(word)) source = numberPattern(word);
  else if (/^ot-\d+$/.test(word)) source = word.replace(/-0*/, "-0*");
  // A name also finds the longer words that it starts: Postgres, PostgreSQL.
  else if (word.length > 3 && !known.everyday.includes(word)) source += `|${literal(word)}${LETTER}+`;
  // What is no word of the page may be half typed, or part of a compound.
  const tries = [whole(source), starting(literal(word))];
  if (/^\p{L}{4,}$/u.test(word)) tries.push(anywhere(word));
  return tries.find(isOnPage) ?? tries[0];
}

// Two characters at a time. A pair that stands nowhere, between two that do, only joins them.
function pairPatterns(run) {
  const letters = [...run.normalize("NFC")];
  const pairs = letters.slice(1).map((letter, at) => anywhere(plain(letters[at] + letter)));
  const stands = pairs.map(isOnPage);
  const needed = pairs.filter((_, at) => stands[at] || !stands[at - 1] || !stands[at + 1]);
  return needed.length > 0 ? needed : [anywhere(plain(run))];
}

// One for each word that a match must hold.
function patternsFor(typed) {
  const pieces = plain(typed).split(/\s+/).filter(Boolean);
  const isPath = (piece) => /\w\/|\.md/.test(piece);
  const text = pieces.filter((piece) => !isPath(piece)).join(" ");
  const words = [...text.normalize("NFC").matchAll(TYPED_WORD)];
  const telling = words.filter(([word]) => !known.stopWords.includes(word) || word === "may");
  const patterns = (telling.length > 0 ? telling : words).flatMap((word) =>
    word.groups.unspaced ? pairPatterns(word[0]) : wordPattern(plain(word[0])),
  );
  // Nearly every path holds "memory" or "session", so only what looks like a path is tried on them.
  const asTyped = pieces.filter((piece) => words.length === 0 || isPath(piece));
  const literals = asTyped.map((piece) => Object.assign(anywhere(literal(piece)), { isPath: true }));
  return [...patterns, ...literals];
}

// Cards, and the parts of those that hold several items.

function readCard(element, groupTitle) {
  const source = element.lastElementChild.textContent;
  const day = element.querySelector("time")?.dateTime ?? "";
  const around = `${groupTitle} ${element.dataset.about ?? ""} ${day}`;
  return {
    element,
    around,
    source: plain(source),
    text: indexed(`${around} ${element.textContent.slice(0, -source.length)}`),
    parts: once(() => partsOf([...element.children].filter((e) => !e.matches("header, cite")))),
  };
}

const groups = once(() =>
  all(".group").map((element) => {
    const title = element.querySelector("h3")?.textContent ?? "";
    return { element, cards: all(".item", element).map((item) => readCard(item, title)) };
  }),
);
const cards = once(() => groups().flatMap((group) => group.cards));

const part = (elements, text, parts = []) => ({ elements, text: indexed(text), parts });

function readPart(element) {
  if (element.matches("del")) return part([element], "", partsOf([...element.children]));
  if (element.matches("ul, ol")) {
    // Hiding one step mustn't renumber the others.
    if (element.start) [...element.children].forEach((step, at) => (step.value = element.start + at));
    return part([element], "", [...element.children].map(readPart));
  }
  if (element.matches(".wide")) {
    const rows = all("tbody tr", element).map(readPart);
    return part([element], element.querySelector("thead").textContent, rows);
  }
  const lists = all(":scope > :is(ul, ol)", element);
  const own = [...element.childNodes].filter((node) => !lists.includes(node));
  return part([element], own.map((node) => node.textContent).join(""), lists.map(readPart));
}

// A list or a table belongs to the line that leads into it, and code to the paragraph above.
function partsOf(elements) {
  const parts = [];
  for (const element of elements) {
    const above = element.previousElementSibling;
    const text = above?.matches("p") ? above.textContent.trim() : null;
    const leadsIn = /[:：]$/.test(text) || text === above?.querySelector("strong")?.textContent;
    if (text && element.matches("pre")) {
      parts.at(-1).elements.push(element);
      parts.at(-1).text += indexed(` ${element.textContent}`);
    } else if (leadsIn && element.matches("ul, ol, .wide")) {
      parts.at(-1).elements.push(element);
      parts.at(-1).parts.push(readPart(element));
    } else parts.push(readPart(element));
  }
  return parts;
}

// The parts that lack a word, both themselves and in what they stand under. Null if all do.
function toHide({ text, parts }, wanted) {
  const missing = wanted.filter((pattern) => !pattern.test(text));
  if (missing.length === 0) return [];
  const inner = parts.map((one) => toHide(one, missing));
  if (inner.every((hidden) => !hidden)) return null;
  return parts.flatMap((one, at) => inner[at] ?? one.elements);
}

const narrowed = [];

function narrow(card, patterns) {
  const header = card.element.querySelector(":scope > header")?.textContent ?? "";
  const hidden = toHide(part([], `${card.around} ${header}`, card.parts()), patterns);
  if (hidden?.length) {
    const button = document.createElement("button");
    button.textContent = "Show the lines that don't match";
    const widen = () => {
      hidden.forEach((element) => show(element, true));
      button.remove();
    };
    button.addEventListener("click", widen);
    card.element.lastElementChild.before(button);
    hidden.forEach((element) => show(element, false));
    narrowed.push(widen);
  }
  return Boolean(hidden);
}

function matches(card, patterns) {
  const wanted = patterns.filter((pattern) => !pattern.isPath || !pattern.test(card.source));
  if (!wanted.every((pattern) => pattern.test(card.text))) return false;
  return wanted.length === 0 || !card.element.matches(".several") || narrow(card, wanted);
}

// The page.

// A number always counts the same cards, and the filter only takes some of them away.
function showCount(counter, found) {
  if (counter) counter.textContent = number(found.length);
}

function filterSection(section, isFiltering) {
  const found = all(".item:not([hidden])", section);
  const link = document.querySelector(`nav a[href="#${section.id}"]`);
  show(section, found.length > 0 || !isFiltering || section.querySelector(".warning") !== null);
  link.classList.toggle("none", section.hidden);
  showCount(link.querySelector(".count"), found.filter((item) => !("uncounted" in item.dataset)));
}

let openBeforeFilter = null;

// Returns the cards that are now in sight.
function unfoldMatches() {
  openBeforeFilter ??= new Map(all("details").map((fold) => [fold, fold.open]));
  const inSight = [];
  for (const { element, found } of groups()) {
    element.open = inSight.length + found.length <= MOST_UNFOLDED || !element.matches("details");
    if (element.open) inSight.push(...found);
  }
  all(".rest").forEach((fold) => (fold.open = true));
  return inSight;
}

function restoreFolds() {
  openBeforeFilter?.forEach((open, fold) => (fold.open = open));
  openBeforeFilter = null;
}

// Where some patterns stand in a text node. Without accents, its characters may have moved.
function* rangesIn(node, patterns) {
  const text = plain(node.data);
  const places = once(() => [
    ...node.data.split("").flatMap((letter, at) => Array(plain(letter).length).fill(at)),
    node.length,
  ]);
  const place = isAscii(node.data) ? (at) => at : (at) => places()[at] ?? node.length;
  for (const { 0: word, index } of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const ends = { startOffset: place(index), endOffset: place(index + word.length) };
    yield new StaticRange({ startContainer: node, endContainer: node, ...ends });
  }
}

let marking = [];

// A card is marked once it comes near the screen, since marking them all would make typing lag.
const nearScreen = new IntersectionObserver(
  (entries) => mark(entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target)),
  { rootMargin: "100%" },
);

function mark(elements) {
  const marks = CSS.highlights?.get("match");
  for (const element of marks && marking.length > 0 ? elements : []) {
    nearScreen.unobserve(element);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.parentElement.matches("cite, button")) {
      for (const range of rangesIn(walker.currentNode, marking)) marks.add(range);
    }
  }
}

const markSoon = (elements) => elements.forEach((element) => nearScreen.observe(element));

function filter() {
  const patterns = patternsFor(box.value);
  const isFiltering = patterns.length > 0;
  narrowed.splice(0).forEach((widen) => widen());
  for (const group of groups()) {
    group.cards.forEach((card) => show(card.element, matches(card, patterns)));
    group.found = group.cards.map((card) => card.element).filter((element) => !element.hidden);
    show(group.element, group.found.length > 0);
    showCount(group.element.querySelector("summary .count"), group.found);
  }
  all("section").forEach((section) => filterSection(section, isFiltering));
  document.body.classList.toggle("filtering", isFiltering);
  tell(isFiltering, groups().reduce((sum, group) => sum + group.found.length, 0));
  marking = patterns.map((pattern) => new RegExp(pattern, "gu"));
  CSS.highlights?.set("match", new Highlight());
  nearScreen.disconnect();
  if (isFiltering) markSoon(unfoldMatches());
  else restoreFolds();
}

function tell(isFiltering, found) {
  const tally = found === 1 ? "1 match" : `${number(found)} matches`;
  const onPaper = document.querySelector("#filtered");
  document.querySelector("#tally").textContent = isFiltering ? tally : "";
  onPaper.textContent = `Filtered by “${box.value.trim()}”: ${tally}. The rest is left out.`;
  show(onPaper, isFiltering);
  show(document.querySelector("#nothing"), isFiltering && found === 0);
}

function setFilter(typed) {
  if (box.value === typed) return;
  box.value = typed;
  filter();
}

// Each step of the browser's history has its own filter, so Back and reload bring it again.
const remember = () => history.replaceState({ typed: box.value }, "");

// A link within the page must work even when its target is filtered out or folded away.
function reveal(target) {
  if (target.closest("[hidden]")) setFilter("");
  for (const fold of all("details")) fold.open ||= fold.contains(target);
}

box.addEventListener("input", () => {
  filter();
  remember();
  scrollTo(0, 0);
});

addEventListener("popstate", ({ state }) => (state ? setFilter(state.typed) : remember()));

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  }
  if (event.key === "Escape") {
    setFilter("");
    remember();
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const target = link && document.getElementById(link.hash.slice(1));
  if (target) reveal(target);
  const unfolding = event.target.closest(".group:not([open])");
  if (unfolding) markSoon(all(".item:not([hidden])", unfolding));
});

// Paper can't be unfolded.
let foldedBeforePrint = [];
addEventListener("beforeprint", () => {
  foldedBeforePrint = all("details:not([open])");
  foldedBeforePrint.forEach((group) => (group.open = true));
  CSS.highlights?.get("match")?.clear();
  mark(all(".item:not([hidden])"));
});
addEventListener("afterprint", () => foldedBeforePrint.forEach((group) => (group.open = false)));

box.closest("search").hidden = false;
setFilter(history.state?.typed ?? "");
remember();
