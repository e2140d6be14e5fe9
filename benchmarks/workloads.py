"""Builds a seeded project to be timed, or upgrades one: `python workloads.py SEED FOLDER`.

The folder's name says what it holds: `fresh`, `2,000 files` or `1,000 wrap-ups`.
"""

import random
import subprocess
import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from pmm import CONFIG
from pmm.memory.formats import diary
from pmm.memory.formats.archive import (
    FILE_SIZE,
    ArchivedHandoff,
    file_name,
    file_title,
    format_handoff,
)
from pmm.memory.formats.decisions import format_decision
from pmm.memory.formats.ids import thread_id
from pmm.memory.formats.layout import ARCHIVE, OLDER_LESSONS, ROLLING_LOG, FileKind
from pmm.memory.formats.lessons import format_lesson
from pmm.memory.formats.log import format_entry
from pmm.memory.formats.threads import CLOSED_COLUMNS
from pmm.text.tables import format_header, format_row

VOCABULARY = """the a of to and for with after before was is not client invoice cache deploy draft
review budget schema queue retry pricing contract meeting release index backup report night light
through task-list token café naïve → — timeout migration supplier audience chapter rest same"""
WORDS = VOCABULARY.split()
REAL_WRAP_UPS = 30  # the last ones go through `close`; the rest are written straight to the archive
OLD_LESSON = "We tried Redis and removed it: it lost data at every restart"
GIT = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0")


class Builder:
    def __init__(self, root: Path, seed: int) -> None:
        self.root, self.random = root, random.Random(seed)
        self.archive: dict[tuple[FileKind, date], list[str]] = defaultdict(list)

    def start(self) -> None:
        self.root.mkdir(parents=True)
        self.run(*GIT, "init")  # first, or `init` would take this checkout for a monorepo
        self.pmm("init", ".", "--no-input")

    def run(self, *command: str) -> None:
        result = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        if result.returncode:
            sys.exit(f"{' '.join(command)} failed in {self.root}:\n{result.stdout}{result.stderr}")

    def pmm(self, *arguments: str) -> None:
        self.run(sys.executable, "-m", "pmm", *arguments)

    def words(self, number: int) -> str:
        return " ".join(self.random.choices(WORDS, k=number)).capitalize()

    def append(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(text)

    def notes(self, number: int) -> None:
        """Notes of about 2 KB with links, tables, lists and code, a hundred to a workspace."""
        for first in range(0, number, 100):
            area = f"area-{first // 100}"
            names = [f"note-{n}.md" for n in range(first, min(number, first + 100))]
            index = "".join(f"- [{name}]({name}): {self.words(4)}\n" for name in names)
            self.append(f"memory/{area}/CONTEXT.md", f"# {area}\n\n{index}")
            for name in names:
                self.append(f"memory/{area}/{name}", self.note(names))
        areas = (f"area-{n}" for n in range(-(-number // 100)))
        rows = "".join(f"| {area} | {area} | `memory/{area}/CONTEXT.md` |\n" for area in areas)
        self.append("CLAUDE.md", f"\n| Task Type | Workspace | Load Path |\n|---|---|---|\n{rows}")

    def deletions(self) -> None:
        """Any real history has some, and `stale-path` then reads every note for their names."""
        paths = [f"src/part-{n // 10}/module-{n}.py" for n in range(50)]
        for path in paths:
            self.append(path, f"# {path}\n")
        self.run(*GIT, "add", "src")
        self.run(*GIT, "commit", "-m", "Add modules")
        for first in range(0, 30, 3):
            self.run(*GIT, "rm", *paths[first : first + 3])
            self.run(*GIT, "commit", "-m", "Delete modules")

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
        """Three wrap-ups a day, each with a thread and a diary entry."""
        first_real = wrap_ups - REAL_WRAP_UPS + 1
        self.lesson(OLDER_LESSONS, OLD_LESSON, date.today() - timedelta(wrap_ups // 3))
        for number in range(1, first_real):
            self.old_wrap_up(number, date.today() - timedelta((wrap_ups - number) // 3))
        for (kind, month), texts in self.archive.items():
            header = f"\n{format_header(CLOSED_COLUMNS)}\n" if kind is FileKind.OLD_THREADS else ""
            text = file_title(kind, month) + header + "".join(texts)
            assert len(text) < FILE_SIZE
            self.append(f"{ARCHIVE}/{file_name(kind, month)}", text)
        self.append("MEMORY.md", f"\n- [Older lessons]({OLDER_LESSONS})\n")
        for age in range(190, 0, -1):
            self.lesson("MEMORY.md", self.words(12), date.today() - timedelta(age // 3))
        for number in range(first_real, wrap_ups + 1):
            closing = ["--close", str(number), self.words(9)] if number % 6 else []
            given = ["--title", self.words(3), "--now", self.words(30), "--open", self.words(5)]
            self.pmm("close", *given, "--lesson", self.words(12), *closing)

    def lesson(self, path: str, text: str, day: date) -> None:
        self.append(path, f"{format_lesson(text, day)}\n")

    def old_wrap_up(self, number: int, day: date) -> None:
        month, name = day.replace(day=1), thread_id(number)
        values = [self.words(14), self.words(8), "src/a.py", "", name, name]
        fields = dict(zip(ROLLING_LOG.fields, values, strict=True))
        entry = format_entry(ROLLING_LOG, day, self.words(3), fields)
        self.archive[FileKind.OLD_LOG, month].append(f"\n{entry}\n")
        handoff = ArchivedHandoff(str(day), False, f"{self.words(20)}\nNext: {self.words(8)}")
        self.archive[FileKind.OLD_HANDOFFS, month].append(f"\n{format_handoff(handoff)}\n")
        row = format_row([name, self.words(4), str(day), str(day), self.words(14)])
        self.archive[FileKind.OLD_THREADS, month].append(f"{row}\n")
        sections = {diary.section_key(section): self.words(10) for section in diary.SECTIONS}
        self.append(diary.diary_path(day, number), diary.format_sections(sections))
        if number % 2:
            self.lesson(OLDER_LESSONS, self.words(12), day)
        if number % 5 == 0:
            decision = format_decision(day, self.words(5), self.words(10))
            self.append("memory/code/decisions.md", f"\n{decision}\n")

    def commit(self) -> None:
        # 0.1.0 is timed here too, and refuses even an empty table that it doesn't know.
        config = self.root / CONFIG
        config.write_text(config.read_text("utf-8").replace("\n[secrets]\n", "\n"), "utf-8")
        self.run(*GIT, "add", "-A")
        self.run(*GIT, "commit", "--allow-empty", "-m", "Build")
        self.pmm("lint")


def main(seed: int, folder: Path) -> None:
    builder = Builder(folder, seed)
    size, _, unit = folder.name.replace(",", "").partition(" ")
    if folder.exists():
        builder.pmm("upgrade")
    else:
        builder.start()
        if unit == "files":
            builder.deletions()
            builder.notes(int(size))
        if unit == "wrap-ups":
            builder.history(int(size))
    builder.commit()


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
