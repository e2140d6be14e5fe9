"""Facts that start or end on a day. Until one starts, the line that it replaces stays beside it."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import pairwise

from pmm.edit.branch_notes import must_wait
from pmm.edit.editor import Editor, editable
from pmm.edit.extent import Named, holds, word_starts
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

_DAY = timedelta(1)
_MAY_END = re.compile(r"(?i)\(holds\s[^()]*until")


def hand_over(
    editor: Editor, old: Named, days: Holding, successor: str = "", saved: Item | None = None
) -> Iterator[str]:
    """The old text makes way for those days, and the new text or row goes directly below it.

    One that is `saved` already is moved there.
    """
    item, start = old.item, max(days.start or editor.today, editor.today)
    if old.is_own_line:
        raise RefusedError(
            f"{old.place} has lines below it, which would end with it. Give the new text with "
            "all of them that stay true. Nothing was written"
        )
    holding = read_holding(old.title)
    if holding.start and holding.start > start:
        raise RefusedError(
            f"{old.place} only starts on {holding.start}. Name the line that holds before then, "
            "or forget this one first. Nothing was written"
        )
    lines = [what_stays(editor, old, ""), ""] if old.span else []
    done = []

    def keep(holding: Holding) -> None:
        if old.span:  # a sentence can only end by itself if it stands by itself
            lines.append(as_bullet(editor, item.path, with_holding(old.text, holding)))
        else:
            lines.append(_with_days(item, holding))
        done.append(_told(old, holding))

    if start > max(editor.today, holding.start or date.min):
        keep(holding._replace(until=min(start - _DAY, holding.until or date.max)))
    if successor:
        if item.form is not BlockKind.ROW:
            successor = as_bullet(editor, item.path, successor)
            successor = successor if old.span else marked_like(item, successor)
        lines.append(successor)
        done.append(f"Added what holds from {start} to {item.path}")
    moves = []
    if saved and not old.span and saved.form is item.form is BlockKind.BULLET:
        lines.append(saved.written)
        moves.append(Splice(saved.line, len(saved.lines)))
    if days.until and days.until < (holding.until or date.max):
        if lines and not old.span and item.form not in (BlockKind.BULLET, BlockKind.ROW):
            lines.append("")
        keep(Holding(days.until + _DAY, holding.until, again=True))
    editor.splice(editable(editor, item.path), Splice(item.line, len(item.lines), lines), *moves)
    yield from done


def _told(old: Named, holding: Holding) -> str:
    days = with_holding("", holding).strip(" ()").capitalize() or "Holds with no last day"
    return f"{days} in {old.item.path}: {shorten(without_holding(old.title), 100)}"


def without_a_gap(
    editor: Editor, old: list[Named], days: Holding | None, change: Iterator[str]
) -> Iterator[str]:
    """Makes a `change` that gives a line other days, or forgets it. Its neighbours' days follow."""
    if len(old) != 1 or old[0].span:
        yield from change
        return
    item = old[0].item
    own, (before, after) = item.holding, _neighbours(item)
    last_day = own.until
    # From the bottom up, so that no edit moves a line that is still to be edited.
    if after and days and days.until:
        yield from _redate(editor, after, after.holding._replace(start=days.until + _DAY))
    elif after and not days and after.holding.again:
        if before and without_holding(before.text) == without_holding(after.text):
            last_day = after.holding.until
            editor.splice(editable(editor, after.path), Splice(after.line, len(after.lines)))
        else:
            start = own.start if own.start and own.start > editor.today else None
            yield from _redate(editor, after, Holding(start, after.holding.until))
            before = None
    yield from change
    if days:
        last_day = (days.start or editor.today) - _DAY
    if before and (days or not own.again):
        yield from _redate(editor, before, before.holding._replace(until=last_day))


def _neighbours(item: Item) -> tuple[Item | None, Item | None]:
    """The line that hands over to this one, and the one to which this hands over."""
    if not any(item.holding):
        return None, None
    pairs = [pair for pair in pairwise(item.siblings) if item in pair and _hands_over(*pair)]
    before = next((one for one, other in pairs if other is item), None)
    return before, next((other for one, other in pairs if one is item), None)


def _hands_over(one: Item, other: Item) -> bool:
    """The days of two unrelated lines may meet by chance, so they must share a word too."""
    if one.ending or not one.holding.until or one.holding.until + _DAY != other.holding.start:
        return False
    words = [word_starts(without_holding(each.title)) - {"the", "and"} for each in (one, other)]
    return other.holding.again or bool(words[0] & words[1])


def is_an_interlude(item: Item, words: str) -> bool:
    """Whether a line with those words holds again after it."""
    after = _neighbours(item)[1]
    return after is not None and after.holding.again and holds(after, words)


def _redate(editor: Editor, item: Item, holding: Holding) -> Iterator[str]:
    if holding == item.holding:
        return
    if (holding.start or date.min) > (holding.until or date.max):
        raise RefusedError(
            f"{Named(item).place} would then never hold. Forget it first. Nothing was written"
        )
    lines = [_with_days(item, holding)]
    editor.splice(editable(editor, item.path), Splice(item.line, len(item.lines), lines))
    yield _told(Named(item), holding)


def _with_days(item: Item, holding: Holding) -> str:
    if item.form is BlockKind.ROW:
        name, *cells = split_row(item.written)
        return format_row([with_holding(without_holding(name), holding), *cells])
    own = without_holding(item.blocks[0].text)
    rest = item.written[len(item.blocks[0].text) :]
    # The words go before the day of saving, which ends the first line or else the last.
    end = len(own.partition("\n")[0])
    if item.form is not BlockKind.HEADING and not split_day(own[:end])[1]:
        end = len(own.partition("\n<!--")[0])
    end = len(split_day(own[:end])[0])
    return own[:end] + with_holding("", holding) + own[end:] + rest


def archive_expired(editor: Editor) -> None:
    """Part of each save by a command. A file that can't be edited waits, and stops no other."""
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
