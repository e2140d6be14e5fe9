"""Facts that start or end on a day. Until one starts, the line that it replaces stays beside it."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from pmm.edit.branch_notes import must_wait
from pmm.edit.editor import Editor, editable
from pmm.edit.extent import Named
from pmm.edit.facts import as_bullet
from pmm.edit.retiring import marked_like, retire, what_stays
from pmm.errors import RefusedError
from pmm.memory.formats.branch_notes import THE_ARCHIVE
from pmm.memory.formats.holding import Holding, read_holding, with_holding, without_holding
from pmm.memory.formats.lessons import split_day
from pmm.memory.items import KNOWLEDGE, Item
from pmm.text.blocks import BlockKind
from pmm.text.document import Splice
from pmm.text.tables import format_row, split_row
from pmm.wording import shorten

_MAY_END = re.compile(r"(?i)\(holds\s[^()]*until")


def hand_over(editor: Editor, old: Named, start: date, successor: str = "") -> str:
    """Ends the old text on the eve of `start`, and puts the new text or row directly below it."""
    item = old.item
    if old.is_own_line:
        raise RefusedError(
            f"{old.place} has lines below it, which would end with it. Give the new text with "
            "all of them that stay true. Nothing was written"
        )
    holding = read_holding(old.title)
    holding = holding._replace(until=min(start - timedelta(1), holding.until or date.max))
    if holding.start and holding.start >= start:
        raise RefusedError(
            f"{old.place} only starts on {holding.start}. Name the line that holds before then, "
            "or forget this one first. Nothing was written"
        )
    if old.span:  # a sentence can only end by itself if it stands by itself
        ended = as_bullet(editor, item.path, with_holding(old.text, holding))
        lines = [what_stays(editor, old, ""), "", ended]
    else:
        lines = [_with_days(item, holding)]
    if successor and item.form is BlockKind.ROW:
        lines.append(successor)
    elif successor and old.span:
        lines.append(as_bullet(editor, item.path, successor))
    elif successor:
        lines.append(marked_like(item, as_bullet(editor, item.path, successor)))
    editor.splice(editable(editor, item.path), Splice(item.line, len(item.lines), lines))
    return f"Holds until {holding.until} in {item.path}: {shorten(without_holding(old.title), 100)}"


def _with_days(item: Item, holding: Holding) -> str:
    if item.form is BlockKind.ROW:
        name, *cells = split_row(item.written)
        return format_row([with_holding(name, holding), *cells])
    own = without_holding(item.blocks[0].text)
    rest = item.written[len(item.blocks[0].text) :]
    # The words go before the day of saving, which ends the first line or else the last.
    end = len(own.partition("\n")[0])
    if item.form is not BlockKind.HEADING and not split_day(own[:end])[1]:
        end = len(own.partition("\n<!--")[0])
    end = len(split_day(own[:end])[0])
    return own[:end] + with_holding("", holding) + own[end:] + rest


def archive_expired(editor: Editor) -> None:
    """Part of every save. A file that can't be edited waits, and stops no other edit."""
    if must_wait(editor, THE_ARCHIVE):  # or every branch would change the same lines
        return
    for path in editor.paths_holding(*KNOWLEDGE):
        if path not in editor.named_files or not _MAY_END.search(editor.text_of(path)):
            continue
        if (file := editor.file(path)) and os.access(editor.tree.real_path(path), os.W_OK):
            with contextlib.suppress(RefusedError):
                for item in reversed(list(_expired(file.items_of(*KNOWLEDGE)))):
                    assert item.expiry
                    done = retire(editor, [Named(item)], item.expiry.successor)
                    editor.remarks.append(f"Its last day has passed. {next(done)}")


def _expired(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if item.expiry and item.ending is item.expiry:
            yield item
        elif not item.ending and _MAY_END.search(item.written):
            yield from _expired(item.parts)
