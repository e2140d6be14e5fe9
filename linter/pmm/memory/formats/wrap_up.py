"""The fields of a wrap-up. The schema, the example, the flags and the skill all come from here."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from pmm.memory.formats import diary
from pmm.memory.formats.layout import PRIORITIES, Layout


class Shape(Enum):
    TEXT = "text"
    ID = "text or a number"
    TEXTS = "a list of texts"
    PROSE = "text, or a list of texts"
    TABLE = "a table with the field's keys"
    TABLES = "a list of such tables, in which a bare text stands for the first key"
    CELLS = "a table of any texts"


class Field(NamedTuple):
    key: str
    example: str = ""
    remark: str = ""
    shape: Shape = Shape.TEXT
    keys: tuple["Field", ...] = ()
    required: bool = False
    rare: bool = False  # the example shows it as a comment, or without an example not at all
    choices: tuple[str, ...] = ()
    flag: str = ""
    help: str = ""
    log_labels: tuple[str, ...] = ()  # where a log entry shows it, in either form of log
    applies: Callable[[Layout], bool] = lambda layout: True


_REPLACES = Field("replaces", "words from the old line", "if it makes one untrue", rare=True)
_WHEN = Field("when", "cue, words")
_WORKSPACE = Field(
    "workspace", "name", "from the routing table", applies=lambda layout: layout.has_workspaces
)
_THREAD_ID = Field("id", "OT-002", shape=Shape.ID, required=True)
_THREAD_DETAILS = (
    Field("context", "What a newcomer would need"),
    Field("priority", "medium", "high, medium or low", choices=PRIORITIES),
    Field("next_action", "The first step"),
    Field("due", "YYYY-MM-DD", "whenever there is a deadline", rare=True),
    Field("every", "month", "if it repeats: week, year, 3 months", rare=True),
    Field("wait", "YYYY-MM-DD", "if there is nothing to do before then", rare=True),
)
_DAYS = (
    Field("from", "YYYY-MM-DD", "if it starts later; the old line holds till then", rare=True),
    Field("until", "YYYY-MM-DD", "its last day, if it has one", rare=True),
)


def _unshown(fields: Iterable[Field]) -> Iterator[Field]:
    return (field._replace(example="", rare=True, required=False) for field in fields)


FIELDS = (
    Field(
        "title", "A few words", required=True, flag="--title", help="A few words on the session."
    ),
    Field(
        "now",
        "\nWhere we are.\nNext: the next step.\n",
        required=True,
        flag="--now",
        help="Where we are, and the next step.",
    ),
    Field(
        "worked_on",
        "One line",
        flag="--worked-on",
        help="One line for the log.",
        log_labels=("Worked on", "What happened"),
        applies=lambda layout: layout.log is not None,
    ),
    Field(
        "next",
        "The next step",
        flag="--next",
        help="The next step, for the two-file layout's log.",
        log_labels=("What's next",),
        applies=lambda layout: layout.state_has_sections,
    ),
    Field(
        "files",
        "path/of/a-new-file",
        shape=Shape.TEXTS,
        flag="--file",
        help="A file that was created.",
        log_labels=("Files created", "What changed"),
        applies=lambda layout: layout.log is not None,
    ),
    Field(
        "contacts",
        "Name (Organisation)",
        shape=Shape.TEXTS,
        flag="--contact",
        help="Someone who was involved.",
        log_labels=("Contacts",),
        applies=lambda layout: layout.has_workspaces,
    ),
    Field(
        "open_questions",
        "All that are still open",
        "[] if none is; left out, they stay",
        Shape.TEXTS,
        flag="--question",
        help="An open question, for the two-file layout's state.",
        applies=lambda layout: layout.state_has_sections,
    ),
    Field(
        "lessons",
        remark="confirmed, and would cost time to learn again",
        shape=Shape.TABLES,
        keys=(
            Field("text", "What failed, and what to do instead", required=True),
            _WHEN._replace(
                example="deploy, ship it",
                remark="about five things one would say when it matters, in words the text lacks",
            ),
            _REPLACES,
            *_unshown([Field("why"), _WORKSPACE, *_DAYS]),
        ),
        flag="--lesson",
        help="A lesson for MEMORY.md.",
        applies=lambda layout: layout.has_lessons,
    ),
    Field(
        "decisions",
        shape=Shape.TABLES,
        keys=(
            Field("text", "What was decided", required=True),
            Field("why", "The reason"),
            _WHEN,
            _WORKSPACE,
            _REPLACES,
        ),
        flag="--decision",
        help="What was decided. For its reason and its workspace, use the TOML.",
        log_labels=("Decisions",),
        applies=lambda layout: layout.log is not None,
    ),
    Field(
        "facts",
        remark="a price, term, rule, process, contact or part of the design that is new or changed",
        shape=Shape.TABLES,
        keys=(
            Field("file", "name/file.md", "under memory/", required=True),
            Field("section", "Heading", "if the file has headings"),
            Field("text", "One fact, or the steps of a process"),
            _WHEN,
            _REPLACES,
            *_DAYS,
            Field(
                "row",
                "{Name = 'X', Role = 'Y'}",
                "in a table, instead of text",
                Shape.CELLS,
                rare=True,
            ),
        ),
        applies=lambda layout: layout.has_workspaces,
    ),
    Field(
        "open_threads",
        remark="unfinished task, deferred decision, partial draft, follow-up, question",
        shape=Shape.TABLES,
        keys=(Field("thread", "Short title", required=True), *_THREAD_DETAILS),
        flag="--open",
        help="Open a thread.",
        log_labels=("Open threads created",),
        applies=lambda layout: layout.has_threads,
    ),
    Field(
        "update_threads",
        remark="takes any key of open_threads",
        shape=Shape.TABLES,
        keys=(
            _THREAD_ID,
            *_unshown([Field("thread"), *_THREAD_DETAILS[:2], *_THREAD_DETAILS[3:]]),
            _THREAD_DETAILS[2]._replace(example="The new next step"),
        ),
        applies=lambda layout: layout.has_threads,
    ),
    Field(
        "close_threads",
        shape=Shape.TABLES,
        keys=(_THREAD_ID, Field("resolution", "How it ended", required=True)),
        flag="--close",
        help="Close one.",
        log_labels=("Threads closed",),
        applies=lambda layout: layout.has_threads,
    ),
    Field(
        "diary",
        remark="private; a line or two each. The work and the decisions are filled in from above",
        shape=Shape.TABLE,
        keys=tuple(
            Field(
                key,
                "" if key in diary.FILLED_IN else "…",
                shape=Shape.PROSE,
                rare=key in diary.FILLED_IN,
            )
            for key in map(diary.section_key, diary.SECTIONS)
        ),
        applies=lambda layout: layout.has_diary,
    ),
)


def fields_for(layout: Layout, fields: Iterable[Field] = FIELDS) -> list[Field]:
    return [
        field._replace(keys=tuple(fields_for(layout, field.keys)))
        for field in fields
        if field.applies(layout)
    ]


def schema(fields: Iterable[Field]) -> dict[str, Any]:
    """A JSON schema for a table with these fields."""
    return {
        "type": "object",
        "additionalProperties": False,
        "required": [field.key for field in fields if field.required],
        "properties": {field.key: _schema_of(field) for field in fields},
    }


def _schema_of(field: Field) -> dict[str, Any]:
    text: dict[str, Any] = {"type": "string"}
    if field.choices:
        return {"enum": list(field.choices)}
    if field.required and field.shape is Shape.TEXT:
        return text | {"pattern": r"\S", "description": "can't be empty"}
    shapes = {
        Shape.TEXT: text,
        Shape.ID: {"type": ["string", "integer"]},
        Shape.TEXTS: {"type": "array", "items": text},
        Shape.PROSE: {"type": ["string", "array"], "items": text},
        Shape.TABLE: schema(field.keys),
        Shape.TABLES: {"type": "array", "items": schema(field.keys)},
        Shape.CELLS: {"type": "object", "additionalProperties": text},
    }
    return shapes[field.shape]


def example(layout: Layout) -> str:
    """What `close --help` and `/close` teach."""
    return "\n".join(_example_lines(fields_for(layout)))


def _example_lines(fields: Iterable[Field]) -> Iterator[str]:
    for field in fields:
        remark = ""
        if field.remark:
            remark = f"  # {field.remark}"
        if field.keys:
            if field.shape is Shape.TABLE:
                header = f"[{field.key}]"
            else:
                header = f"[[{field.key}]]"
            yield from ("", header + remark, *_example_lines(field.keys))
        elif field.example:
            quoted = f"'''{field.example}'''"
            value = {Shape.TEXTS: f"[{quoted}]", Shape.CELLS: field.example}.get(
                field.shape, quoted
            )
            line = f"{field.key} = {value}{remark}"
            yield f"# {line}" if field.rare else line
