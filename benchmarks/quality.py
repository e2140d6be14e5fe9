"""Scores matching, recall and the hints about outdated lines on the sets in requests/.

    python benchmarks/quality.py [--tuning] [--only matching|recall|outdated|shop]

Without --tuning it scores the held-out half of each set. With it, it also lists each mistake.
"""

import argparse
import tempfile
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from pmm.front import hook
from pmm.front.agents.claude import Event
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.routes import Route
from pmm.memory.formats.threads import Thread
from pmm.memory.items import File, Item, item_of
from pmm.memory.recall.matching import matching_threads, route_for
from pmm.memory.recall.outdated import may_be_outdated
from pmm.text.document import Document
from pmm.text.tables import format_header
from samples import Year, new_project, read_set

Case = TypeVar("Case")


class Tally(NamedTuple):
    """Counts of the form "so many of so many", by name, and the mistakes behind them."""

    counts: dict[str, list[int]]
    mistakes: list[str]

    def add(self, name: str, number: int, out_of: int = 1) -> None:
        so_far = self.counts.setdefault(name, [0, 0])
        so_far[:] = so_far[0] + number, so_far[1] + out_of

    def check(self, name: str, is_right: bool, case: object) -> None:
        self.add(name, is_right)
        if not is_right:
            self.mistakes.append(f"not {name}: {case}")

    def share(self, name: str) -> float:
        return self.counts[name][0] / self.counts[name][1]


def half(cases: Sequence[Case], tuning: bool) -> Sequence[Case]:
    return cases[0::2] if tuning else cases[1::2]


def score_matching(tuning: bool) -> Tally:
    tally = Tally({}, [])
    for project in read_set("matching")["projects"]:
        threads = [
            Thread(number, dict(zip(("thread", "context", "next action"), cells, strict=True)))
            for number, cells in enumerate(project["threads"], 1)
        ]
        routes = [Route("CLAUDE.md", 0, task, name, [], []) for name, task in project["routes"]]
        for task, number, workspace in half(project["requests"], tuning):
            flagged = matching_threads(task, threads)
            if number:
                is_first = bool(flagged) and flagged[0].number == number
                tally.check("right thread first", is_first, task)
            for thread in flagged:
                tally.check("right flags", thread.number == number, (task, thread.title))
            route = route_for(task, routes)
            tally.add("route named", route is not None)
            if route:
                tally.check("right routes", route.workspace == workspace, (task, route.workspace))
    return tally


def score_recall(tuning: bool) -> Tally:
    """Each prompt opens a session of its own, and is answered by the hook itself."""
    tally, requests = Tally({}, []), read_set("recall")
    with tempfile.TemporaryDirectory() as folder:
        root = new_project(Path(folder))
        Year(root, requests["history"]).write(requests["planted"])

        def answer(prompt: str) -> str:
            event = Event(
                {
                    "hook_event_name": "UserPromptSubmit",
                    "prompt": prompt,
                    "session_id": uuid.uuid4().hex,
                }
            )
            event.root = str(root)
            return hook.answer(event)

        for place, memory, prompt in half(requests["planted"], tuning):
            if place not in ("lesson", "decision"):  # the past is for `search`
                continue
            lines = answer(prompt).splitlines()
            tally.check("recalled", any(memory in line for line in lines), (prompt, lines))
            tally.add("other lines", sum(memory not in line for line in lines))
        for prompt in half(requests["unrelated"], tuning):
            said = answer(prompt)
            tally.check("silent", not said, (prompt, said))
    return tally


def as_item(text: str) -> Item:
    if not text.startswith("|"):
        return item_of(f"- {text}")
    header = format_header([""] * (text.count("|") - 1))
    return File(Document("", f"{header}\n{text}"), FileKind.NOTE).items[-1]


def score_outdated(tuning: bool, name: str = "outdated") -> Tally:
    tally, texts = Tally({}, []), read_set(name)
    lines = sorted([old for old, _ in texts["pairs"]] + texts["others"])
    known = {as_item(text): text for text in lines}
    for old, new in half(texts["pairs"], tuning):
        listed = [known[found] for found in may_be_outdated([new], list(known))]
        tally.check("listed", old in listed, (new, old, listed))
        tally.add("other lines", sum(text != old for text in listed))
        tally.add("right hints", old in listed, len(listed))
    for new in half(texts["unrelated"], tuning):
        listed = [known[found] for found in may_be_outdated([new], list(known))]
        tally.check("silent", not listed, (new, listed))
        tally.add("right hints", 0, len(listed))
    return tally


SCORERS: dict[str, Callable[[bool], Tally]] = {
    "matching": score_matching,
    "recall": score_recall,
    "outdated": score_outdated,
    "shop": partial(score_outdated, name="outdated-shop"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--only", choices=SCORERS)
    options = parser.parse_args()
    for name in [options.only] if options.only else SCORERS:
        tally = SCORERS[name](options.tuning)
        for measure, (number, out_of) in tally.counts.items():
            print(f"{name:<10}{measure:<20}{number:>4} of {out_of}")
        if options.tuning:
            print(*tally.mistakes, sep="\n")


if __name__ == "__main__":
    main()
