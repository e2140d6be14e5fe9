"""Finds the one thing that some words name, for `replaces` and `forget`, or says why not."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pmm.commands import in_short
from pmm.edit.extent import Named, holds, narrowed, says_more, without_marks, word_starts
from pmm.errors import RefusedError
from pmm.memory.excerpts import excerpt, masked
from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.layout import HISTORY
from pmm.memory.formats.lessons import split_reason
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import central_paths
from pmm.text.compare import bare, has_words, same_letters, same_words, words_of
from pmm.text.document import Document
from pmm.wording import shorten

_NAMED = 4
_SAMPLE = 12  # letters, which a file must have to be worth reading
_ONLY_ONE = "Give words that only one of them has"
_FILES_READ = 40


class Request(NamedTuple):
    """What is asked: the words, and the new text with the place that it is meant for, if any."""

    words: str
    successor: str = ""
    path: str = ""
    section: str = ""
    own_texts: Sequence[str] = ()  # all that the same command saves, none of which is meant


def find_one(memory: Memory, request: Request) -> list[Named]:
    """Every copy of the one thing that is named, or none if this has been done already."""
    words, successor = request.words, request.successor
    holders = list(items_with(memory.files(), words))
    found = _named_in([item for item in holders if _can_be_retired(item)], request)
    others = [each for each in found if not _is_new(each, request)]
    past = [item for item in holders if item.ending]
    exact = [each for each in others if same_words(each.title, words)]
    if not exact and (done := _already_done(memory, request, past)):
        if unfinished := [each for each in others if _is_copy_of_any(each, done)]:
            return unfinished
        memory.remarks += (_still_standing(each) for each in others[:_NAMED])
        return []
    if not others and (_has_successor(found, request) or _has_left(past, successor)):
        return []
    chosen = _live_before_archived(exact or others)
    if not chosen:
        raise RefusedError(_why_none(memory, words, holders))
    if not _are_copies(chosen):
        raise RefusedError(
            _listed(f"{_quoted(words)} is in {len(chosen)} items", _ONLY_ONE, chosen)
        )
    chosen = _in_one_place(chosen, request)
    for each in chosen:
        _refuse_what_is_not_ours(memory, each)
        _refuse_to_drop_the_rest(each, request)
    return chosen


def items_with(files: Iterable[File], words: str) -> Iterator[Item]:
    said = without_marks(words)
    # A row is shown with the names of its columns, which its line lacks.
    sample = bare(said.rpartition(": ")[2]).rstrip(".")[-_SAMPLE:]
    for file in files:
        if sample not in file.document.cached(_bare_text):
            continue
        for item in file.items:
            if sample in bare(item.written) and not item.is_form and holds(item, words):
                yield item


def _bare_text(document: Document) -> str:
    return bare(document.text)


def _can_be_retired(item: Item) -> bool:
    return item.kind in KNOWLEDGE and not item.ending


def _named_in(items: Iterable[Item], request: Request) -> list[Named]:
    return [named for item in items for named in narrowed(item, request.words, request.successor)]


def _is_new(named: Named, request: Request) -> bool:
    return any(is_the_text(named, text) for text in (request.successor, *request.own_texts))


def is_the_text(named: Named, text: str) -> bool:
    """Letter for letter, since a correction may be one of case. A reason counts if one is given."""
    (title, why), steps = split_reason(text), text.partition("\n")[2]
    if not text or not same_letters(_plain(named.title), _plain(title)):
        return bool(steps) and same_letters(named.text, text)
    if why and not has_words(named.text, why):
        return False
    return not steps or same_letters(named.text.partition("\n")[2].partition("\nWhy: ")[0], steps)


def _plain(title: str) -> str:
    """Without the box and the full stop that a new text takes over from the old one."""
    return re.sub(r"^\[[ xX]\] |[.。]$", "", title)


def _has_successor(found: list[Named], request: Request) -> bool:
    return any(is_the_text(each, request.successor) for each in found)


def _has_left(past: list[Item], successor: str) -> bool:
    """A command that was killed may have retired the old text, and not yet saved the new."""
    return bool(_replaced_by(past, successor) if successor else past)


def _replaced_by(past: list[Item], successor: str) -> list[Item]:
    title = split_reason(successor)[0]
    named = {old: old.ending.successor.strip("|") for old in past if old.ending}
    # A correction may have taken over the old line's days.
    return [
        old
        for old, name in named.items()
        if same_words(name, title) or same_words(without_holding(name), title)
    ]


def _already_done(memory: Memory, request: Request, past: list[Item]) -> list[Item]:
    """What this very request has retired. It must not go on to another item with the words."""
    if not request.successor:
        return [old for old in past if same_words(old.title, request.words)]
    if not (replaced := _replaced_by(past, request.successor)):
        return []
    homes = {copy.item.home for copy in standing_copies(memory, request.successor)}
    if request.path:
        is_saved = request.path in homes
    else:
        is_saved = bool(homes)
    if not is_saved:
        return []
    return replaced


def standing_copies(memory: Memory, text: str) -> list[Named]:
    """Where memory says just this, and it holds."""
    asked = Request(split_reason(text)[0], text)
    holders = filter(_can_be_retired, items_with(memory.knowledge_files(), asked.words))
    return [each for each in _named_in(holders, asked) if is_the_text(each, text)]


def _is_copy_of_any(named: Named, retired: list[Item]) -> bool:
    return any(
        same_letters(old.text, named.text)
        and (named.item.kind is ItemKind.LESSON or _place(old) == _place(named.item))
        for old in retired
    )


def _still_standing(named: Named) -> str:
    return (
        f"That was done before. {named.place} has those words too, and stays: "
        f"{_headline(named)}. If you mean that one, give more of its words."
    )


def _live_before_archived(found: list[Named]) -> list[Named]:
    return [each for each in found if each.item.file.kind not in HISTORY] or found


def _are_copies(found: list[Named]) -> bool:
    in_separate_items = len({each.item for each in found}) == len(found)
    return in_separate_items and all(same_words(each.text, found[0].text) for each in found)


def _place(item: Item) -> tuple[str, tuple[str, ...]]:
    return item.home, tuple(map(words_of, item.context))


def _in_one_place(equal: list[Named], request: Request) -> list[Named]:
    """The same words in another file, or under another heading, are another fact."""
    places: dict[tuple[str, tuple[str, ...]], list[Named]] = {}
    for each in equal:
        if each.item.kind is ItemKind.FACT or each.item.parent:
            places.setdefault(_place(each.item), []).append(each)
    if len(places) < 2:
        return equal
    meant = [
        copies
        for (path, context), copies in places.items()
        if path == request.path and words_of(request.section) in ("", *context)
    ]
    if len(meant) == 1:
        return meant[0]
    raise RefusedError(
        f"that fact stands in {len(places)} places ({', '.join(each.place for each in equal)}), "
        "so nothing was written. Give the new fact with its file and section, or edit the file"
    )


def _refuse_what_is_not_ours(memory: Memory, named: Named) -> None:
    """A file that is only imported may be instructions or a manual."""
    if named.item.path not in memory.named_files:
        raise RefusedError(_not_ours(named))


def _not_ours(named: Named) -> str:
    advice = {
        ItemKind.THREAD: (
            f"It is a thread: use `{in_short('thread edit')}` or `{in_short('thread close')}`"
        ),
        ItemKind.HANDOFF: "A handoff is replaced by the next wrap-up",
        ItemKind.SESSION: "It tells what happened then. If it is wrong, edit it there",
        ItemKind.DIARY: "It tells what happened then. If it is wrong, edit it there",
    }.get(named.item.kind, "pmm doesn't change that; edit it there, if the user agrees")
    return f"{named.place} says: {_headline(named)}\n{advice}. Nothing was written"


def _refuse_to_drop_the_rest(old: Named, request: Request) -> None:
    if request.successor and says_more(old, request.words, request.successor):
        raise RefusedError(
            f"{old.place} says more than the new text covers, so nothing was written:\n"
            f"{shorten(masked(old.item).standing_alone, 2_000)}\n"
            "Give the whole new line, with all that is still true. "
            f"If none of it is, `{in_short('forget')}` it"
        )


def files_about(memory: Memory, text: str) -> list[File]:
    """The files with most of the text's words, since parsing thousands would take seconds."""
    starts, paths = word_starts(text), memory.paths_holding(*KNOWLEDGE)
    central = central_paths(memory, paths)

    def relevance(path: str) -> tuple[bool, int]:
        folded = memory.text_of(path).lower()
        shared = sum(start in folded for start in starts)
        return path in central and shared > 0, shared

    return list(filter(None, map(memory.file, heapq.nlargest(_FILES_READ, paths, key=relevance))))


def _why_none(memory: Memory, words: str, holders: list[Item]) -> str:
    elsewhere = [item for item in holders if not item.ending and item.kind not in KNOWLEDGE]
    if elsewhere:
        item = min(elsewhere, key=lambda item: item.file.kind in HISTORY)
        part = next((part for part in item.parts if holds(part, words)), item)
        return f"no lesson, fact or decision has {_quoted(words)}, but {_not_ours(Named(part))}"
    wanted = word_starts(words)
    items = (item for file in files_about(memory, words) for item in file.items)
    scores = {item: len(wanted & word_starts(item.text)) for item in filter(_can_be_retired, items)}
    nearest = heapq.nlargest(_NAMED - 1, filter(scores.get, scores), key=scores.__getitem__)
    advice = "Copy a few words of the one you mean"
    return _listed(f"no live item has {_quoted(words)}", advice, list(map(Named, nearest)))


def _listed(fault: str, advice: str, found: list[Named]) -> str:
    lines = [f"{fault}, so nothing was written. {advice}"]
    if found:
        lines[0] += ":"
    lines += (f"  {each.place}: {_headline(each)}" for each in found[:_NAMED])
    if len(found) > _NAMED:
        lines.append(f"  and {len(found) - _NAMED} more")
    return "\n".join(lines)


def _headline(named: Named) -> str:
    if named.span:
        return shorten(named.title, 160)
    return shorten(masked(named.item).title, 160) or excerpt(named.item, [], 160)


def _quoted(words: str) -> str:
    return f"'{shorten(words, 80)}'"
