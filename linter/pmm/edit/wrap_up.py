"""A wrap-up: checked, and turned from TOML's shapes into one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pmm.analysis.workspaces import routed_workspaces, workspaces
from pmm.errors import RefusedError, suggestion
from pmm.formats.free_text import one_line
from pmm.formats.toml_input import Data, InvalidInputError, validate
from pmm.formats.wrap_up import KEYS
from pmm.project.project import Project
from pmm.scaffold.answers import check_text, slugify


class Note(NamedTuple):
    """A lesson or a decision."""

    text: str
    why: str
    workspace: str


class WrapUp(NamedTuple):
    title: str
    now: str
    worked_on: str
    next_step: str
    files: list[str]
    contacts: list[str]
    lessons: list[Note]
    decisions: list[Note]
    open_threads: list[dict[str, str]]  # by column
    close_threads: list[tuple[str | int, str]]
    diary: dict[str, str]


def read_wrap_up(project: Project, data: Data) -> WrapUp:
    layout = project.layout.name
    for key in data:
        if key not in KEYS[layout] and any(key in keys for keys in KEYS.values()):
            raise InvalidInputError(
                f"the {layout} layout has no '{key}'; it takes {', '.join(KEYS[layout])}"
            )
    for thread in data["open_threads"] if isinstance(data.get("open_threads"), list) else ():
        if isinstance(thread, dict) and "priority" in thread:
            thread["priority"] = str(thread["priority"]).strip().lower()
    validate(data, "wrap_up")
    for key, text in _texts(data):
        try:
            check_text(text)
        except RefusedError as error:
            raise InvalidInputError(f"in '{key}', {error}") from None
    return WrapUp(
        title=one_line(data["title"]),
        now="\n".join(data["now"].splitlines()).strip("\n").rstrip(),
        worked_on=data.get("worked_on", ""),
        next_step=data.get("next", ""),
        files=data.get("files", []),
        contacts=data.get("contacts", []),
        lessons=_notes(project, data.get("lessons", [])),
        decisions=_notes(project, data.get("decisions", [])),
        open_threads=[
            {key.replace("_", " "): text for key, text in thread.items()}
            for thread in data.get("open_threads", [])
        ],
        close_threads=[(t["id"], t["resolution"]) for t in data.get("close_threads", [])],
        diary={
            key: text if isinstance(text, str) else "\n".join(f"- {item}" for item in text)
            for key, text in data.get("diary", {}).items()
        },
    )


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, f"{key}.{name}".lstrip("."))


def _notes(project: Project, given: list[str | Data]) -> list[Note]:
    tables = [{"text": note} if isinstance(note, str) else note for note in given]
    return [
        Note(
            one_line(t["text"]),
            one_line(t.get("why", "")),
            _workspace(project, t.get("workspace", "")),
        )
        for t in tables
        if t["text"].strip()
    ]


def _workspace(project: Project, typed: str) -> str:
    if not typed.strip():
        return ""
    routed = routed_workspaces(project)
    folders = {slugify(name): name for name in workspaces(project) if name.lower() in routed}
    if slugify(typed) not in folders:
        advice = suggestion(typed, folders) if folders else "leave it out"
        raise InvalidInputError(f"no route has the workspace '{typed}'; {advice}")
    return folders[slugify(typed)]
