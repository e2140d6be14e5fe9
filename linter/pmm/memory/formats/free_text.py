"""Keeps what people write as text: whatever a reader would misread becomes a code span."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from pmm.memory.formats.ids import THREAD_PREFIX, find_mentions
from pmm.text.damage import conflict_lines, omission_lines
from pmm.text.document import Document
from pmm.text.links import beside, find_imports, find_links, link_opening, link_path
from pmm.text.spans import code_span
from pmm.text.tables import read_tables

_PASSES = 8  # wrapping a comment's opening uncovers what was inside it


_FENCE = re.compile(r"\s*(?:```|~~~)")
_BARE_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[a-z+#-]{0,12}\s*")  # with at most a language
# A line that would lose its meaning if it were joined to the one above: a step, or code.
_STANDS_ALONE = re.compile(r"\s*(?:```|~~~|[-*+] |\d+[.)] |[#$] )|    |\t")


def one_line(text: str) -> str:
    """Joined with spaces. Each line of a code block stays a line, as a code span of its own."""
    lines = [line for line in text.splitlines() if line.strip()]
    fences = [number for number, line in enumerate(lines) if _BARE_FENCE.fullmatch(line)]
    parts = [line.strip() for line in lines]
    for opening, closing in reversed(list(zip(fences[::2], fences[1::2], strict=False))):
        if code := lines[opening + 1 : closing]:
            parts[opening : closing + 1] = [" ↵ ".join(code_span(line.rstrip()) for line in code)]
    return " ".join(parts)


def as_item(text: str) -> str:
    """For a lesson, a fact or a decision: one line, unless it has steps or code."""
    lines = [line.rstrip() for line in textwrap.dedent(text).strip().splitlines()]
    if not any(map(_STANDS_ALONE.match, lines[1:])):
        return one_line(text).removeprefix("- ")
    if _STANDS_ALONE.match(lines[0]):
        lines.insert(0, "Run:" if _FENCE.match(lines[0]) else "Steps:")
    document = Document("", "\n".join(["", *lines]))
    for heading in document.headings:  # which would start a section of the file
        at = heading.line - 2 + (not document.line(heading.line).lstrip().startswith("#"))
        lines[at] = f"\\{lines[at].lstrip()}"
    return _with_fence_closed("\n".join(lines))


def _with_fence_closed(text: str) -> str:
    """A code block left open would swallow whatever is saved below it."""
    for ending in ("", "\n```", "\n~~~", f"\n{'`' * 20}", f"\n{'~' * 20}"):
        if not Document("", f"\n{text}{ending}").ends_in_code:
            return text + ending
    return text


class FreeText(NamedTuple):
    """Prepares text for the file at `path`. By default no file exists and no ID is defined."""

    path: str = ""
    exists: Callable[[str], bool] = lambda path: False
    highest_ids: Mapping[tuple[str, str], int] = {(THREAD_PREFIX, "-"): 0}

    def inline(self, text: str) -> str:
        """For a table cell, a heading or a field."""
        return self.block(f"x {one_line(text)}")[2:]

    def block(self, text: str) -> str:
        """For text that starts its own lines."""
        text = _with_fence_closed(text)
        for _ in range(_PASSES):
            document = Document(self.path, f"\n{text}")  # the blank line rules out front matter
            if not (hazards := sorted(self._hazards(document), key=lambda h: (h[0], -h[1]))):
                break
            text = _wrap(document.text, hazards)[1:]
        return text

    def _hazards(self, document: Document) -> Iterator[tuple[int, int]]:
        text = document.text
        yield from ((start, start + 4) for _, start, _ in document.spans if text[start] == "<")
        # Whatever follows an `@` loads in every session as soon as a file has that name.
        yield from ((start, end) for _, start, end in find_imports(document))
        for link in find_links(document):
            target, opening = link_path(link.target), link_opening(document, link)
            if target and opening is not None and not self.exists(beside(self.path, target)):
                yield max(opening, text.rfind("\n", 0, link.start) + 1), link.end
        for (prefix, hyphen), highest in self.highest_ids.items():
            for number, start, end in find_mentions(text, prefix, hyphen):
                if number > highest and document.is_plain(start):
                    yield start, end
        lines = {*conflict_lines(document), *omission_lines(document)}
        lines.update(
            n for table in read_tables(document) if not table.is_sound for n in table.lines
        )
        for number in lines:
            if words := re.match(r"(?:\s*[-*] )?\s*(\S.*)", document.line(number)):
                start = document.line_start(number)
                yield start + words.start(1), start + words.end(1)


def _wrap(text: str, hazards: list[tuple[int, int]]) -> str:
    ticks = max(re.findall("`+", text), key=len, default="")
    pieces, position = [], 0
    for start, end in hazards:
        if start >= position:
            # A backslash or a backtick that touched ours would change what they mean.
            span = code_span(text[start:end], ticks)
            if text[start - 1] in "\\`" or start == position:
                span = f" {span}"
            if text[end : end + 1] == "`":
                span += " "
            pieces += [text[position:start], span]
            position = end
    return "".join(pieces) + text[position:]


# For the diary and the archive, where no rule checks links or IDs.
FOR_HISTORY = FreeText(exists=lambda path: True, highest_ids={})
