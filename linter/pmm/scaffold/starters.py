"""Blank memory files. The template renders them, and commands create them when they are absent."""

from datetime import date

from pmm.formats.handoff import NOTHING_YET
from pmm.formats.layout import ARCHIVE, FileKind, Layout
from pmm.formats.threads import ACTIVE_COLUMNS, CLOSED_COLUMNS, QUICK_REF_COLUMNS
from pmm.markdown.tables import format_header
from pmm.project.config import CLOSED_WINDOW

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


def starter(kind: FileKind, layout: Layout, window: int) -> str:
    if layout.state_has_sections:
        return _STATE if kind is FileKind.HANDOFF else _TWO_FILE_LOG
    if kind is FileKind.LOG:
        return _rolling_log(window)
    if kind is FileKind.THREADS:
        return _threads()
    return {FileKind.HANDOFF: _HANDOFF, FileKind.LESSONS: _LESSONS, FileKind.PROFILE: _PROFILE}[
        kind
    ]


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
