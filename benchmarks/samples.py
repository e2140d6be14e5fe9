"""The projects in which search and recall are scored."""

import random
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from pmm.memory.formats.archive import ArchivedHandoff, file_name, file_title, format_handoff
from pmm.memory.formats.decisions import format_decision
from pmm.memory.formats.diary import diary_path, format_sections
from pmm.memory.formats.ids import thread_id
from pmm.memory.formats.layout import ARCHIVE, OLDER_LESSONS, ROLLING_LOG, FileKind
from pmm.memory.formats.lessons import format_lesson
from pmm.memory.formats.log import format_entry
from pmm.memory.formats.threads import CLOSED_COLUMNS
from pmm.memory.formats.toml_input import parse_toml
from pmm.text.tables import format_header, format_row


def new_project(folder: Path) -> Path:
    command = [sys.executable, "-m", "pmm", "init", "shop", "--no-input"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "shop"


def read_set(name: str) -> dict[str, Any]:
    return parse_toml((Path(__file__).parent / "requests" / f"{name}.toml").read_text("utf-8"))


class Year:
    """A seeded year of wrap-ups, written into a project, with some memories planted in it."""

    SESSIONS = 250

    def __init__(self, root: Path, parts: dict[str, list[str]]) -> None:
        self.root, self.parts, self.random = root, parts, random.Random(1)
        self.files: dict[str, str] = {}

    def write(self, planted: list[list[str]]) -> None:
        sessions = self.random.sample(range(self.SESSIONS - 30), len(planted))
        memories = dict(zip(sessions, planted, strict=True))
        for number in range(self.SESSIONS):
            day = date.today() - timedelta((self.SESSIONS - number) * 365 // self.SESSIONS)
            place, memory, _ = memories.get(number, ["", "", ""])
            self.wrap_up(number + 1, day, {place: memory})
        for path, text in self.files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            with (self.root / path).open("a", encoding="utf-8") as file:
                file.write(text)

    def made_up(self, part: str) -> str:
        return self.random.choice(self.parts[part]).format(self.random.choice(self.parts["areas"]))

    def add(self, path: str, text: str, title: str = "") -> None:
        self.files[path] = f"{self.files.get(path, title)}{text}\n"

    def archive(self, kind: FileKind, day: date, text: str, header: str = "") -> None:
        self.add(f"{ARCHIVE}/{file_name(kind, day)}", text, file_title(kind, day) + header)

    def wrap_up(self, number: int, day: date, planted: dict[str, str]) -> None:
        work, decided = self.made_up("work"), planted.get("decision", "")
        if number % 6 == 0 and not decided:
            decided = self.made_up("decisions")
        if decided:
            decision = format_decision(day, decided, self.made_up("reasons"))
            self.add("memory/code/decisions.md", f"\n{decision}")
        lessons = OLDER_LESSONS if number < self.SESSIONS - 25 else "MEMORY.md"
        for lesson in filter(None, [planted.get("lesson"), self.made_up("lessons")]):
            self.add(lessons, format_lesson(lesson, day))
        fields = {"Worked on": planted.get("log", self.made_up("work")), "Decisions": decided}
        self.archive(FileKind.OLD_LOG, day, f"\n{format_entry(ROLLING_LOG, day, work, fields)}")
        handoff = ArchivedHandoff(str(day), False, f"{work}.\nNext: the {self.made_up('areas')}")
        self.archive(FileKind.OLD_HANDOFFS, day, f"\n{format_handoff(handoff)}")
        if number % 3 == 0 or "thread" in planted:
            title, ending = self.made_up("areas"), planted.get("thread", work)
            row = format_row(
                [thread_id(number), f"Improve the {title}", str(day), str(day), ending]
            )
            self.archive(FileKind.OLD_THREADS, day, row, f"\n{format_header(CLOSED_COLUMNS)}\n")
        sections = {"work_done": work, "challenges_encountered": planted.get("diary", "")}
        self.add(diary_path(day, number), format_sections(sections))
