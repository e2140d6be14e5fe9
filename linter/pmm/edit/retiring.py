"""Takes out of a file what was named, and nothing beside it."""

import re
import textwrap
from collections.abc import Iterator

from pmm.edit.archiving import archive_retired
from pmm.edit.decisions import supersede
from pmm.edit.editor import Editor, editable, free_text
from pmm.edit.facts import as_bullet
from pmm.edit.naming import Named
from pmm.memory.excerpts import masked
from pmm.memory.formats.layout import HISTORY
from pmm.memory.items import Item, ItemKind
from pmm.text.blocks import BULLET, BlockKind
from pmm.text.document import Document, Splice
from pmm.wording import count, shorten

_LABEL = (
    r"[ \t]*\S+[ \t]+[*_]{0,2}[^:：\n]{1,40}[:：][*_]{0,2}(?=\s)"  # `- Globex:` of a longer line
)
_STOPS = ".!?。！？"


def stays_and_is_marked(item: Item) -> bool:
    return item.kind is ItemKind.DECISION and not item.file.is_state


def has_a_place_for(old: Named, text: str) -> bool:
    """Whether this text can stand exactly where the old one does."""
    if old.item.form is BlockKind.ROW or old.item.file.kind in HISTORY:
        return False
    if _is_a_sentence(old) and "\n" in text:
        return False
    return not stays_and_is_marked(old.item)


def retire(
    editor: Editor,
    old: list[Named],
    successor: str = "",
    in_place: dict[Named, str] | None = None,
) -> Iterator[str]:
    """A decision stays and is marked. Anything else goes to the archive.

    `successor` is what the record calls the new text. `in_place` has it for those that it follows.
    """
    for named in sorted(old, key=lambda named: -named.item.line):
        item = named.item
        said = shorten(named.title if named.span else masked(item).title, 100)
        if stays_and_is_marked(item):
            supersede(editor, item, successor or "nothing; it was withdrawn")
            yield f"Marked as superseded in {item.path}: {said}"
            continue
        document = editable(editor, item.path)
        if named.span:
            leaving = textwrap.dedent(named.written)
        else:
            leaving = item.standing_alone
        archive_retired(editor, item, leaving, successor)
        new = (in_place or {}).get(named, "")
        editor.splice(document, _splice(document, item, _what_stays(editor, named, new)))
        yield f"Retired from {item.path} to the archive: {said}"
        if named.span and item.parts:
            yield f"Kept the {count(len(item.parts), 'line')} below it"


def _is_a_sentence(named: Named) -> bool:
    return named.span is not None and named.item.form is BlockKind.PARAGRAPH


def _splice(document: Document, item: Item, text: str) -> Splice:
    if text:
        return Splice(item.line, len(item.lines), [text])
    around = (document.line(item.line - 1), document.line(item.lines.stop))
    is_set_apart = item.lines.stop <= len(document.lines) and not "".join(around).strip()
    return Splice(item.line, len(item.lines) + is_set_apart)


def _what_stays(editor: Editor, old: Named, new: str) -> str:
    """The item's lines as they will be, with the new text in the old one's place."""
    item = old.item
    if old.span and _is_a_sentence(old):
        return _with_sentence(item.written, old.span, free_text(editor, item.path).inline(new))
    rest = ""
    if old.span:
        rest = item.written[old.span.stop :]
    if new:
        return _marked_like(item, as_bullet(editor, item.path, new)) + rest
    if not rest:
        return ""
    # Without its subject, `Pays net 30` would say nothing.
    if label := re.match(_LABEL, old.written):
        return label[0] + rest
    return textwrap.indent(textwrap.dedent(rest.strip("\n")), _indent(item.written))


def _with_sentence(paragraph: str, span: range, new: str) -> str:
    before, after = paragraph[: span.start], paragraph[span.stop :]
    if not new:
        if after:
            return before + after.lstrip()
        return before.rstrip()
    stop = paragraph[span.stop - 1]
    if stop in _STOPS and new[-1] not in _STOPS:
        new += stop
    return before + new + after


def _marked_like(old: Item, bullet: str) -> str:
    """A step keeps its number, and any item its depth."""
    marker = BULLET.match(old.written)
    if not marker:
        return textwrap.indent(bullet, _indent(old.written))
    first, line_break, rest = bullet.removeprefix("- ").partition("\n")
    hanging = textwrap.indent(textwrap.dedent(rest), re.sub(r"\S", " ", marker[0]))
    return f"{marker[0]}{first}{line_break}{hanging}"


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]
