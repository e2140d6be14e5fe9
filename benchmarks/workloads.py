"""Builds the seeded projects that are timed: `python workloads.py FOLDER SEED`."""

import random
import subprocess
import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from pmm.formats import diary
from pmm.formats.archive import FILE_SIZE, ArchivedHandoff, format_handoff
from pmm.formats.decisions import format_decision
from pmm.formats.ids import thread_id
from pmm.formats.layout import ARCHIVE, ROLLING_LOG
from pmm.formats.log import format_entry
from pmm.formats.threads import CLOSED_COLUMNS
from pmm.markdown.tables import format_header, format_row

VOCABULARY = """the a of to and for with after before was is not client invoice cache deploy draft
review budget schema queue retry pricing contract meeting release index backup report night light
through task-list token café naïve → — timeout migration supplier audience chapter rest same"""
WORDS = VOCABULARY.split()


class Builder:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.random = root, random.Random(seed)
        root.mkdir(parents=True)
        self.run("git", "init")  # first, or `init` would take this checkout for a monorepo
        self.run(sys.executable, "-m", "pmm", "init", ".", "--no-input")

    def run(self, *command: str) -> None:
        subprocess.run(command, cwd=self.root, check=True, capture_output=True)

    def words(self, number: int) -> str:
        return " ".join(self.random.choices(WORDS, k=number)).capitalize()

    def append(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(text)

    def notes(self, number: int) -> None:
        """Notes of about 2 KB with links, tables, lists and code, a hundred to a workspace."""
        for first in range(0, number, 100):
            area, names = (
                f"area-{first // 100}",
                [f"note-{n}.md" for n in range(first, min(number, first + 100))],
            )
            index = "".join(f"- [{name}]({name}): {self.words(4)}\n" for name in names)
            self.append(f"memory/{area}/CONTEXT.md", f"# {area}\n\n{index}")
            for name in names:
                self.append(f"memory/{area}/{name}", self.note(names))
        areas = (f"area-{n}" for n in range(-(-number // 100)))
        rows = "".join(f"| {area} | {area} | `memory/{area}/CONTEXT.md` |\n" for area in areas)
        self.append("CLAUDE.md", f"\n| Task Type | Workspace | Load Path |\n|---|---|---|\n{rows}")

    def note(self, neighbours: list[str]) -> str:
        parts = [
            f"# {self.words(3)}",
            f"{self.words(75)}. See `src/{self.random.choice(WORDS)}.py`.",
        ]
        for _ in range(2):
            links = (
                f"- {self.words(7)}: [{self.words(2)}]({self.random.choice(neighbours)})"
                for _ in range(2)
            )
            items = (f"- {self.words(9)}" for _ in range(3))
            parts += [f"## {self.words(2)}", f"{self.words(40)}.", "\n".join([*links, *items])]
        rows = (format_row([self.words(2), self.words(4), str(n)]) for n in range(4))
        parts.append("\n".join([format_header(["Item", "Detail", "Count"]), *rows]))
        if self.random.random() < 0.3:
            parts.append(f"```sh\ngrep {self.words(1)} log.txt | sort\n```")
        if self.random.random() < 0.2:
            parts.append("Ask ops@example.com, or see [the docs](https://example.com/docs)...")
        return "\n\n".join(parts) + "\n"

    def history(self, wrap_ups: int) -> None:
        """Three wrap-ups a day, each with a thread and a diary entry. The last 30 are real."""
        shelves: dict[tuple[str, str], list[str]] = defaultdict(list)
        for number in range(1, wrap_ups - 29):
            day = date.today() - timedelta((wrap_ups - number) // 3)
            month, name = f"{day:%Y-%m}", thread_id(number)
            values = [self.words(14), self.words(8), "src/a.py", "", name, name]
            fields = dict(zip(ROLLING_LOG.fields, values, strict=True))
            shelves["log", month].append(
                f"\n{format_entry(ROLLING_LOG, day, self.words(3), fields)}\n"
            )
            handoff = ArchivedHandoff(str(day), False, f"{self.words(20)}\nNext: {self.words(8)}")
            shelves["handoffs", month].append(f"\n{format_handoff(handoff)}\n")
            shelves["threads", month].append(
                format_row([name, self.words(4), str(day), str(day), self.words(14)]) + "\n"
            )
            sections = {diary.section_key(section): self.words(10) for section in diary.SECTIONS}
            self.append(diary.diary_path(day, number), diary.format_sections(sections))
            self.append("memory/topics/older-lessons.md", f"- {self.words(12)}\n" * (number % 2))
            if number % 5 == 0:
                self.append(
                    "memory/code/decisions.md",
                    f"\n{format_decision(day, self.words(5), self.words(10))}\n",
                )
        for (shelf, month), texts in shelves.items():
            header = f"\n{format_header(CLOSED_COLUMNS)}\n" if shelf == "threads" else ""
            text = f"# {shelf}\n{header}{''.join(texts)}"
            assert len(text) < FILE_SIZE
            self.append(f"{ARCHIVE}/{shelf}-{month}.md", text)
        lessons = "".join(f"- {self.words(12)}\n" for _ in range(190))
        self.append("MEMORY.md", f"\n- [Older lessons](memory/topics/older-lessons.md)\n{lessons}")
        for number in range(wrap_ups - 29, wrap_ups + 1):
            closing = ["--close", str(number), self.words(9)] if number % 6 else []
            given = ["--title", self.words(3), "--now", self.words(30), "--open", self.words(5)]
            self.run(
                sys.executable, "-m", "pmm", "close", *given, "--lesson", self.words(12), *closing
            )

    def commit(self) -> None:
        self.run("git", "add", "-A")
        self.run(
            "git",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "gc.auto=0",
            "commit",
            "-m",
            "Start",
        )
        self.run(sys.executable, "-m", "pmm", "lint")


def main(folder: Path, seed: int) -> None:
    for name, notes, wrap_ups in (
        ("fresh", 0, 0),
        ("20 files", 20, 0),
        ("2,000 files", 2_000, 0),
        ("20,000 files", 20_000, 0),
        ("1,000 wrap-ups", 0, 1_000),
        ("10,000 wrap-ups", 0, 10_000),
    ):
        builder = Builder(folder / name, seed)
        if notes:
            builder.notes(notes)
        if wrap_ups:
            builder.history(wrap_ups)
        builder.commit()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
