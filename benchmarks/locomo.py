"""Scores `search` on LoCoMo, beside SQLite FTS5.

    python benchmarks/locomo.py PATH/locomo10.json [--tuning]

The data is `data/locomo10.json` of github.com/snap-research/LoCoMo (Maharana and others, 2024),
under CC BY-NC 4.0, and so is not in this repository. Conversations 1 to 5 are for tuning, and
6 to 10 are reported.
"""

import argparse
import json
import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import Any

from pmm.memory.memory import open_memory
from pmm.memory.recall.search import search
from pmm.text.dates import read_date
from samples import new_project

Sample = dict[str, Any]
Place = tuple[str, int]
Lines = dict[Place, tuple[str, set[str]]]  # each line's text, and the turns that it stands for
Searcher = Callable[[str], list[Place]]

HITS = 10
TURN_ID = r"D\d+:\d+"


def turns(sample: Sample, session: str) -> Iterator[tuple[str, set[str]]]:
    for turn in sample["conversation"][session]:
        photo = f" [photo: {turn['blip_caption']}]" if "blip_caption" in turn else ""
        yield f"{turn['speaker']}: {turn['text']}{photo}", {turn["dia_id"]}


def notes(sample: Sample, session: str) -> Iterator[tuple[str, set[str]]]:
    for observations in sample["observation"].get(f"{session}_observation", {}).values():
        for text, *source in observations:
            yield text, set(re.findall(TURN_ID, str(source)))


FORMS = {"turns": turns, "notes": notes}


def write_sessions(root: Path, sample: Sample, form: str) -> Lines:
    """One file for each session, with a bullet for each turn or note."""
    lines: Lines = {}
    for session in sample["conversation"]:
        if not re.fullmatch(r"session_\d+", session):
            continue
        when = sample["conversation"][f"{session}_date_time"].partition(" on ")[2]
        day = datetime.strptime(when, "%d %B, %Y").date()
        path = f"memory/topics/{day}-{session.replace('_', '-')}.md"
        bullets = [(" ".join(text.split()), ids) for text, ids in FORMS[form](sample, session)]
        lines |= {(path, number): bullet for number, bullet in enumerate(bullets, 1)}
        (root / path).write_text("".join(f"- {text}\n" for text, _ in bullets), "utf-8")
    return lines


def with_pmm(root: Path, lines: Lines) -> Searcher:
    project = open_memory(str(root))
    project.today = read_date(max(lines)[0]) or project.today  # asked on the last session's day

    def find(question: str) -> list[Place]:
        hits = search(project, question, HITS).hits
        return [(hit.item.path, hit.line) for hit in hits]

    return find


def with_fts5(root: Path, lines: Lines) -> Searcher:
    database = sqlite3.connect(":memory:")
    database.execute(
        "CREATE VIRTUAL TABLE t USING fts5(text, path UNINDEXED, n UNINDEXED, tokenize=porter)"
    )
    rows = ((text, *place) for place, (text, _) in lines.items())
    database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)

    def find(question: str) -> list[Place]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        query = "SELECT path, n FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
        return database.execute(query, (words, HITS)).fetchall()

    return find


def shares_found(sample: Sample, lines: Lines, find: Searcher) -> Iterator[float]:
    """For each question of categories 1 to 4, the share of its evidence among the hits."""
    held = set().union(*(ids for _, ids in lines.values()))
    for question in sample["qa"]:
        evidence = set(re.findall(TURN_ID, str(question["evidence"]))) & held
        if question["category"] != 5 and evidence:
            hits = (lines[place][1] for place in find(question["question"]) if place in lines)
            yield len(evidence & set().union(*hits)) / len(evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score conversations 1 to 5")
    options = parser.parse_args()
    samples = json.loads(options.data.read_text("utf-8"))
    for form in FORMS:
        shares: dict[str, list[float]] = {"pmm search": [], "SQLite FTS5": []}
        for sample in samples[:5] if options.tuning else samples[5:]:
            with tempfile.TemporaryDirectory() as folder:
                root = new_project(Path(folder))
                lines = write_sessions(root, sample, form)
                for name, searcher in zip(shares, (with_pmm, with_fts5), strict=True):
                    shares[name] += shares_found(sample, lines, searcher(root, lines))
        for name, found in shares.items():
            print(f"{form:<7}{name:<13}{mean(found):.1%} of the evidence, {len(found)} questions")


if __name__ == "__main__":
    main()
