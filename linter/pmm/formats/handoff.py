"""NOW.md and current-state.md. A comment, which costs no context, says when and by what."""

import re
from datetime import datetime
from typing import NamedTuple

from pmm.formats.items import Item, read_bullets
from pmm.markdown.document import Document

_STAMP = (
    r"<!-- Wrap-up of (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d)(?: at ([0-9a-f]+))?: (.*) -->\n"
)


class Handoff(NamedTuple):
    body: str
    title: str = ""
    written: datetime | None = None
    commit: str = ""

    def format(self) -> str:
        assert self.written
        when = self.written.isoformat(timespec="seconds")
        where = f" at {self.commit}" if self.commit else ""
        return f"<!-- Wrap-up of {when}{where}: {_in_comment(self.title)} -->\n{self.body}\n"

    def repeats(self, other: "Handoff") -> bool:
        """Whether both come from the same wrap-up, sent twice."""
        days = {handoff.written and handoff.written.date() for handoff in (self, other)}
        same_title = _in_comment(self.title) == _in_comment(other.title)
        return len(days) == 1 and same_title and self.body == other.body


def _in_comment(text: str) -> str:
    return text.replace("-->", "--\\>")


def read_handoff(text: str) -> Handoff:
    stamp = re.search(_STAMP, text[:5000])
    try:
        written = datetime.fromisoformat(stamp[1]) if stamp else None
    except ValueError:
        written = None
    if not stamp or not written:
        return Handoff(text.strip("\n"))
    return Handoff(text[stamp.end() :].strip("\n"), stamp[3], written, stamp[2] or "")


def key_decisions(state: Document) -> list[Item]:
    """The bullets under current-state.md's heading for decisions."""
    section = state.section(r"\bdecisions\b")
    bullets = state.read_as(read_bullets)
    return [item for item in bullets if section and section.line < item.line <= section.end]
