"""Every command means the same by an item, however the Markdown was typed."""

import json
import random
from pathlib import Path

import pytest

from messy import DECISIONS, ENDED_DECISIONS, FORM, SEVERAL, SINGLE, STRUCK, WORD, Messy
from pmm.memory.formats.layout import FileKind
from pmm.memory.items import File
from pmm.text.document import Document
from support import ARCHIVE, LOG, THREADS, sweep

NOTES = [
    "MEMORY.md",
    "memory/sales/terms.md",
    "memory/sales/globex/lessons.md",
    "memory-bank/techContext.md",
    f"{ARCHIVE}/workspaces/old/terms.md",
]
OTHERS = ["CLAUDE.md", "NOW.md", LOG, THREADS, "memory/sales/CONTEXT.md", "planning/README.md"]
DECIDED = "memory/sales/decisions.md"
SCRAPS = ["", "", " ", "# a", "## 2020-01-01 | a", "### Why", "a", "===", "---", "- a", "  - a"]
SCRAPS += [
    "    a",
    "```",
    "- ```",
    "~~~",
    "<!--",
    "-->",
    "| a | b |",
    "|---|---|",
    "description: a",
]
SCRAPS += ["## Retired 2020-01-01 from a.md", "## Handoff replaced 2020-01-01", "## OT-001 a", "1."]
seeds = pytest.mark.parametrize("seed", sweep(range(12), quick=1))


def words(text):
    return set(WORD.findall(text))


def found(project, word):
    results = json.loads(project.ok("search", word, "--format=json"))["results"]
    return [hit for hit in results if word in hit["text"]]


def page(project):
    return Path(project.ok("view", "--no-open").split("\n")[0][len("Wrote ") :]).read_text("utf-8")


def recalled(project, word):
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": word, "prompt": word}
    return project.ok("hook", stdin=json.dumps(prompt))


@pytest.mark.parametrize("kind", FileKind)
def test_every_line_that_says_something_is_in_exactly_one_item(kind):
    chance, messy = random.Random(kind.name), Messy(kind.name)
    texts = [messy.file(SINGLE + SEVERAL + FORM + DECISIONS, 8) for _ in range(10)]
    texts += ["\n".join(chance.choices(SCRAPS, k=chance.randint(0, 14))) for _ in range(100)]
    for text in texts:
        document = Document("a.md", text)
        items = File(document, kind).items
        filled = [n for n, line in enumerate(document.lines, 1) if line.strip()]
        assert [n for item in items for n in item.lines if n in filled] == filled, text
        for item in items:
            assert item.state and isinstance(item.key, str) and item.day != item.context
            assert all(set(part.lines) <= set(item.lines) for part in item.parts), text


@seeds
def test_what_search_finds_is_on_the_page_whole(project, seed):
    messy = Messy(seed)
    for name in NOTES:
        project.write(name, messy.file(SINGLE + SEVERAL + FORM + STRUCK, 3))
    for name in OTHERS:
        project.append(name, f"\n## Aside\n\n{messy.filled(messy.chance.choice(SINGLE))}\n")
    project.write(DECIDED, messy.file(DECISIONS + ENDED_DECISIONS + SINGLE, 4))
    cards = [words(card) for card in page(project).split("<article")]
    for word in sorted(words(project.all_text())):
        [hit] = found(project, word)
        assert any(words(hit["text"]) <= card for card in cards), hit


@seeds
def test_forget_takes_exactly_what_search_showed(project, seed):
    messy = Messy(seed)
    for name in NOTES:
        project.write(name, messy.file(SINGLE + SEVERAL + FORM, 3))

    def standing():
        return words("\n".join(map(project.read, NOTES)))

    while before := standing():
        [hit] = found(project, messy.chance.choice(sorted(before)))
        project.ok("forget", "--", hit["text"])
        assert before - standing() == words(hit["text"]), hit
        assert words(hit["text"]) <= words(project.all_text())


@seeds
def test_a_word_retires_its_own_statement_and_no_other(project, seed):
    messy = Messy(seed)
    for name, shape in zip(NOTES * 4, messy.chance.sample(SINGLE + SEVERAL[:5], 8), strict=False):
        text = messy.filled(shape)
        neighbours = messy.filled("- Above @\n\n## Topic\n\n{}\n\n## Other\n\n- Below @\n")
        word = messy.chance.choice(WORD.findall(text)[shape.startswith("- Invoicing") :])
        project.write(name, neighbours.format(text)).ok("forget", word)
        gone = words(text + neighbours) - words(project.read(name))
        assert gone == (words(text) if shape in SINGLE else {word}), text


@seeds
def test_nothing_unlabelled_comes_from_a_replaced_item(project, seed):
    messy = Messy(seed)
    lesson, decision = messy.filled("Fire @ with @"), messy.filled("Glaze @ with @")
    project.close(
        "Work", f"Next: {lesson}", worked_on=lesson, lessons=[lesson], decisions=[decision]
    )
    project.ok("forget", lesson), project.ok("remember", "Use paper", "--replaces", decision)
    project.append(DECIDED, messy.filled("\n" + "\n\n".join(ENDED_DECISIONS)))
    project.append("memory/sales/terms.md", messy.filled("\n".join(["", *STRUCK])))
    for word in sorted(words(project.all_text())):
        assert all(hit["retired"] for hit in found(project, word))
        assert word not in recalled(project, word)
    for card in page(project).split("<article"):
        assert not words(card) or 'class="item retired' in card or "<s>" in card, card
    for command in ("wake", "log", "reflect"):
        said = project.ok(command)
        labels = "\n".join(line for line in said.split("\n") if "No longer" in line)
        assert words(said) == words(labels) != set(), said


def test_status_and_lint_count_characters_alike(project):
    project.write("NOW.md", "🚀" * 1100)
    assert "2,200 characters" in project.pmm("lint").output
    assert "2,200 of 2,000 characters: over" in project.ok("status")


def test_every_command_sees_the_same_threads(project):
    table = "| ID | Thread | Due |\n|---|---|---|\n| OT-001 | {} | 2020-02-01 |\n"
    project.write("memory/sales/globex/open-threads.md", table.format("Renew the lease"))
    project.write("docs/open-threads.md", table.format("Far away"))
    due = page(project).partition('id="due"')[2].partition("</section>")[0]
    for shown in (due, project.ok("status"), project.ok("wake")):
        assert "Renew the lease" in shown and "Far away" not in shown
    assert "Far away" in page(project) and "OT-002" in project.ok("thread", "add", "Book")
