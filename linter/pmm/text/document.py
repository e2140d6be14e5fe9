"""One Markdown file. Each view of it is worked out on first use, so unused ones cost nothing."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from pmm.text.code_blocks import code_lines
from pmm.text.spans import Span, blank, find_spans, starts_its_line

Reading = TypeVar("Reading")

BOM = "\ufeff"
_FRONT_MATTER = r"""(?x)
    --- [ \t]* \n
    (?: \#.*\n )* [\w-]+ : .* \n            # without a key, the dashes are only a ruled line
    (?: .*\n )*?
    (?: --- | \.\.\. ) [ \t]* (?= \n | \Z )
"""
_HEADING = r"""(?x) \n [ ]{0,3} (?:
    (?P<hashes> \#{1,6} ) [ \t\xa0\u3000] (?P<title> .* )
    | (?P<underline> ===+ | ---+ ) [ \t]* (?= \n )
)"""


class Heading(NamedTuple):
    """A heading, and the section that it starts."""

    level: int
    title: str
    line: int
    end: int  # the section's last line


class Splice(NamedTuple):
    """Replaces `removed` lines, starting at `line`, with `added`."""

    line: int
    removed: int
    added: Sequence[str] = ()


def plain_lines(raw: str) -> str:
    """Without a byte-order mark, and with one kind of line ending."""
    if "\r" in raw:
        raw = raw.replace("\r\n", "\n").replace("\r", "\n")
    return raw.removeprefix(BOM)


class Document:
    """A file's text. Lines count from 1, and `text`, `prose` and `plain` share positions."""

    def __init__(self, path: str, raw: str) -> None:
        self.path = path
        self.raw = raw
        self.text = plain_lines(raw)
        self._readings: dict[object, Any] = {}

    def cached(self, reader: "Callable[[Document], Reading]") -> Reading:
        """What `reader` makes of this document, worked out once."""
        if reader not in self._readings:
            self._readings[reader] = reader(self)
        reading: Reading = self._readings[reader]
        return reading

    def holds(self, markup: str) -> bool:
        """Whether `markup` is in the text. Its first character alone is far quicker to rule out."""
        return markup[0] in self.text and markup in self.text

    @cached_property
    def lines(self) -> list[str]:
        if not self.text:
            return []
        return self.text.removesuffix("\n").split("\n")

    def line(self, number: int) -> str:
        if 0 < number <= len(self.lines):
            return self.lines[number - 1]
        return ""

    def between(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last]).strip("\n")

    def last_filled_line(self, first: int, last: int) -> int:
        while last > first and not self.line(last).strip():
            last -= 1
        return last

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def line_start(self, number: int) -> int:
        return self._line_starts[number - 1]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    @cached_property
    def front_matter_end(self) -> int:
        match = self.text.startswith("---") and re.match(_FRONT_MATTER, self.text)
        if not match:
            return 0
        return match.end()

    @property
    def body_lines(self) -> range:
        """The numbers of the lines below the front matter."""
        above = 0
        if self.front_matter_end:
            above = self.line_at(self.front_matter_end)
        return range(above + 1, len(self.lines) + 1)

    @cached_property
    def _code_lines(self) -> set[int]:
        """The lines in code blocks, as if a paragraph were added at the end."""
        end = self.front_matter_end
        return code_lines("\n" * self.text.count("\n", 0, end) + self.text[end:] + "\n\nx")

    @cached_property
    def without_code_blocks(self) -> str:
        """The text with front matter and code blocks blanked out."""
        text = blank(self.text, [Span("code", 0, self.front_matter_end)])
        if not (code := self._code_lines):
            return text
        numbered = enumerate(text.split("\n"), 1)
        return "\n".join(" " * len(line) if n in code else line for n, line in numbered)

    @property
    def ends_in_code(self) -> bool:
        """Whether a fence was left open, so that whatever is added would be hidden."""
        return self.text.count("\n") + 3 in self._code_lines

    @cached_property
    def spans(self) -> list[Span]:
        return list(find_spans(self.without_code_blocks))

    @cached_property
    def comments(self) -> list[Span]:
        if not self.holds("<!--"):
            return []
        return [span for span in self.spans if span.kind == "comment"]

    @cached_property
    def prose(self) -> str:
        """The text with front matter, code blocks and comments blanked out."""
        return blank(self.without_code_blocks, self.comments)

    @cached_property
    def prose_lines(self) -> list[str]:
        return self.prose.split("\n")

    @cached_property
    def plain(self) -> str:
        """The prose with code spans struck out too."""
        return blank(self.prose, (span for span in self.spans if span.kind == "code"), "`")

    def is_plain(self, position: int) -> bool:
        """Whether the character here is outside code and comments."""
        return self.plain[position] == self.text[position]

    @cached_property
    def loaded(self) -> list[tuple[int, str]]:
        """The numbered lines that Claude Code would load."""
        unloaded = [Span("code", 0, self.front_matter_end)]
        unloaded += (c for c in self.comments if starts_its_line(self.text, c.start))
        # Each line of those is struck out, empty ones too. A line left with nothing else goes.
        pieces, position = [], 0
        for _, start, end in unloaded:
            if start == end:
                continue
            struck = "\0\n" * self.text.count("\n", start, end) + "\0"
            pieces += [self.text[position:start], struck]
            position = end
        lines = enumerate("".join([*pieces, self.text[position:]]).split("\n"), 1)
        kept = [(n, t.replace("\0", "")) for n, t in lines if "\0" not in t or t.strip("\0 \t")]
        filled = [index for index, (_, line) in enumerate(kept) if line.strip()]
        if not filled:
            return []
        return kept[filled[0] : filled[-1] + 1]

    @cached_property
    def loaded_text(self) -> str:
        return "\n".join(line for _, line in self.loaded)

    @property
    def size(self) -> int:
        """How many characters load."""
        return client_length(self.loaded_text)

    @cached_property
    def headings(self) -> list[Heading]:
        headings = []
        section_ends = [len(self.lines)] * 7  # by level, working up from the last line
        for level, title, line in reversed(list(self._heading_lines())):
            headings.append(Heading(level, title, line, section_ends[level]))
            section_ends[level:] = [line - 1] * (7 - level)
        return headings[::-1]

    def _heading_lines(self) -> Iterator[tuple[int, str, int]]:
        """The level, title and line of each heading."""
        for match in re.finditer(_HEADING, f"\n{self.prose}\n"):
            line = self.line_at(match.start())
            if match["hashes"]:
                yield len(match["hashes"]), _without_closing_hashes(match["title"].strip()), line
            elif self._is_lone_line(line - 1):
                level = 1 if "=" in match["underline"] else 2
                yield level, self.line(line - 1).strip(), line - 1

    def _is_lone_line(self, number: int) -> bool:
        """Whether a line stands alone and is no `Label: value`, so is underlined on purpose."""
        if not number:
            return False
        line = self.prose_lines[number - 1]
        alone = number == 1 or not self.prose_lines[number - 2].strip()
        return alone and line[:1].isalnum() and ": " not in line

    def section(self, pattern: str) -> Heading | None:
        """The first section whose title matches, preferring any to the file's own title."""
        found = [h for h in self.headings if re.search(pattern, h.title, re.IGNORECASE)]
        return min(found, key=lambda heading: heading.level == 1, default=None)

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The raw text after the splices. Every other byte stays, line endings included."""
        old = io.StringIO(self.raw.removeprefix(BOM), newline="").readlines()
        first_ending = re.search(r"\r\n?|\n", self.raw)
        ending = "\n"
        if first_ending:
            ending = first_ending[0]
        new: list[str] = []
        position = 0
        for line, removed, added in sorted(splices, key=lambda splice: splice[:2]):
            new += old[position : line - 1]
            if added and new and not new[-1].endswith(("\n", "\r")):
                new[-1] += ending
            new += [text.replace("\n", ending) + ending for text in added]
            position = max(position, line - 1 + removed)
        if self.raw.startswith(BOM):
            new.insert(0, BOM)
        return "".join(new + old[position:])

    def paragraph_after(self, line: int, text: str) -> Splice:
        """Inserts `text` below `line`, with a blank line on each side that has a neighbour."""
        above = [""] if self.line(line).strip() else []
        below = []
        if self.line(line + 1).strip():
            below = [""]
        return Splice(line + 1, 0, [*above, text, *below])


def _without_closing_hashes(title: str) -> str:
    """`Title ##` is `Title`, but `C#` stays."""
    bare = title.rstrip("#")
    if bare.endswith(" "):
        return bare.rstrip()
    return title


def client_length(text: str) -> int:
    """Claude Code's caps count UTF-16 units, as JavaScript does: an emoji is two."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
