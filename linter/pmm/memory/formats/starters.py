"""Blank memory files and workspaces. The template renders them, and so do commands."""

from datetime import date

from pmm.memory.config import CLOSED_WINDOW
from pmm.memory.formats.answers import NewRoute
from pmm.memory.formats.free_text import FreeText
from pmm.memory.formats.handoff import NOTHING_YET
from pmm.memory.formats.layout import ARCHIVE, WORKSPACE_INDEX, FileKind, Layout
from pmm.memory.formats.routes import format_route
from pmm.memory.formats.threads import ACTIVE_COLUMNS, CLOSED_COLUMNS, QUICK_REF_COLUMNS
from pmm.text.tables import format_header

_HANDOFF = f"""\
<!-- The handoff: where I was, the next step, the open question.
Replaced at each wrap-up. Under 15 lines. -->
{NOTHING_YET}
"""
_STATE = f"""\
<!-- Three sections: Being built, Key decisions and why, Open questions.
Replaced at each wrap-up, but a decision stays until another replaces it. Under 60 lines. -->
{NOTHING_YET}
"""
_LESSONS = """\
# Memory

<!-- One dated line per lesson that cost time once. Those under `## Pinned` leave last.
Detail goes in memory/topics/, with a link here. Under 200 lines. -->
"""
_PROFILE = """\
# Profile

<!-- The user's standing preferences. Change this file only with their approval. -->

- Put the point first, one idea at a time. Be concrete and warm; no guilt.
"""
_TWO_FILE_LOG = """\
# Session Log

<!-- Oldest first; only ever add to the end. Each entry is "## YYYY-MM-DD — Summary"
with the bullets What happened, What changed, What's next. -->
"""

ALWAYS_READ = ("rules.md", "lessons.md")

# What belongs in each file, and the headings or the table that it starts with.
_SKELETON = {
    "rules.md": "Standing rules for this work. They override anything in the session's context",
    "lessons.md": "What failed, and what to do instead",
    "decisions.md": "What was decided, when and why. Add to the end, and mark what is superseded",
    "processes.md": "Steps that repeat, written so that they can be followed cold",
}
_STARTERS = {
    "architecture.md": (
        "The parts of the system and how they fit",
        "Parts; Data flow; Constraints",
    ),
    "environments.md": (
        "Where the code runs. No secrets",
        "Environment | Address | How to deploy | How to roll back",
    ),
    "contacts.md": ("Who is who", "Name | Organisation | Role | Last contact | Notes"),
    "terms.md": ("What you offer and on which terms", "Prices; Payment; Never agree to"),
    "audience.md": ("Who you are talking to", "Who they are; What they need; Where to reach them"),
    "voice.md": ("How the writing should sound", "Sounds like; Never sounds like; Samples"),
    "suppliers.md": ("Who you buy from", "Supplier | What for | Cost | Renews"),
    "outline.md": ("The shape of the whole piece", "Part | What it must do | Status"),
    "style-sheet.md": (
        "Choices to keep consistent",
        "Spelling and names; Numbers and dates; Habits to catch",
    ),
    "submissions.md": ("What was sent where", "Piece | Sent to | Date | Answer"),
    "sources.md": ("What has been read", "Source | Claim | How strong | Used in"),
    "datasets.md": (
        "The data and where it came from",
        "Dataset | Origin | Version | Known problems",
    ),
    "results.md": ("What was run, null results included", "Date | Question | Set-up | Result"),
}


def starter(kind: FileKind, layout: Layout, window: int) -> str:
    if layout.state_has_sections:
        if kind is FileKind.HANDOFF:
            return _STATE
        return _TWO_FILE_LOG
    if kind is FileKind.LOG:
        return _rolling_log(window)
    if kind is FileKind.THREADS:
        return _threads()
    fixed = {FileKind.HANDOFF: _HANDOFF, FileKind.LESSONS: _LESSONS, FileKind.PROFILE: _PROFILE}
    return fixed[kind]


def _rolling_log(window: int) -> str:
    return f"""\
# Session Log

Last updated: {date.today()}

## Open Threads (Quick Ref)

<!-- The high-priority threads, copied from open-threads.md. -->

{format_header(QUICK_REF_COLUMNS)}

## Session History (Last {window} | Rolling)

<!-- Newest first. Older entries move to {ARCHIVE}/. -->
"""


def _threads() -> str:
    return f"""\
# Open Threads

Last updated: {date.today()}

<!-- An ID is OT- and the next number, starting at 001. Priority is high, medium or low. -->

## Active Threads

{format_header(ACTIVE_COLUMNS)}

## Closed Threads (Last {CLOSED_WINDOW})

{format_header(CLOSED_COLUMNS)}
"""


def _own_files(route: NewRoute) -> list[str]:
    return [name for name in route.files if name != WORKSPACE_INDEX.lower()]


def route_row(route: NewRoute) -> str:
    paths = [f"memory/{route.name}/{name}" for name in (WORKSPACE_INDEX, *_own_files(route))]
    return format_route(FreeText().inline(route.tasks), route.name, paths)


def workspace_files(route: NewRoute) -> dict[str, str]:
    files = {name: workspace_starter(name) for name in (*_SKELETON, *_own_files(route))}
    always = [name for name in files if name in ALWAYS_READ or name in route.files]
    files[WORKSPACE_INDEX] = (
        f"# {title_for(route.name)}\n\nFor: {FreeText().inline(route.tasks)}\n\n"
        "<!-- The map of this workspace. List every file in it below. -->\n\n"
        f"## Always read\n\n{_index(always)}\n"
        f"## Read when needed\n\n{_index([name for name in files if name not in always])}"
    )
    return {f"memory/{route.name}/{name}": text for name, text in files.items()}


def title_for(name: str) -> str:
    return name.removesuffix(".md").replace("-", " ").capitalize()


def _purpose(name: str) -> str:
    return _SKELETON.get(name) or _STARTERS.get(name, ("Facts that every task here needs",))[0]


def _index(names: list[str]) -> str:
    return "".join(f"{index_line(name)}\n" for name in names)


def index_line(name: str) -> str:
    return f"- [{name}]({name}): {_purpose(name).partition('.')[0]}"


def workspace_starter(name: str) -> str:
    shape = _STARTERS.get(name, ("", ""))[1]
    parts = [f"# {title_for(name)}", f"<!-- {_purpose(name)}. -->"]
    if "|" in shape:
        parts.append(format_header(shape.split(" | ")))
    elif shape:
        parts += [f"## {heading}" for heading in shape.split("; ")]
    return "\n\n".join(parts) + "\n"
