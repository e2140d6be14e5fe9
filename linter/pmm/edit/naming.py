"""Finds what some words name, for `replaces` and `forget`: one item, or no more of it than that."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.memory.excerpts import excerpt, masked, shown_whole
from pmm.memory.formats.layout import HISTORY
from pmm.memory.formats.lessons import split_day, split_reason
from pmm.memory.formats.reading import statement
from pmm.memory.formats.sections import is_an_aspect
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import all_routes, route_documents
from pmm.text.blocks import BlockKind, leads_in, sentences, without_bullet
from pmm.text.compare import bare, has_words, same_letters, same_words, words_of
from pmm.text.dates import find_date
from pmm.text.document import Document
from pmm.wording import shorten

_NAMED = 4
_ONLY_ONE = "Give words that only one of them has"
_FILES_READ = 40
_WORDS_IN_A_LABEL = 3
_DAY_OF_SAVING = r"(?m) \(\d{4}-\d\d-\d\d\)$"
_BETWEEN_CLAUSES = r"[,;] |[，；、]| \| | · "
# A clause that starts so only gives the reason for another, or says when that holds.
_DEPENDENT_CLAUSE = r"""(?ix) \W* (?:
    because | since | so | as | which | but | not | or | then | else | otherwise | why | e\.g | i\.e
    | if | when | whenever | unless | before | after | until | while | for | on | in | at | with
) \b"""


class Named(NamedTuple):
    """An item or one of its parts, or only the `span` of it that is a sentence or its own line."""

    item: Item
    span: range | None = None

    @property
    def written(self) -> str:
        if not self.span:
            return self.item.written
        return self.item.written[self.span.start : self.span.stop]

    @property
    def text(self) -> str:
        if not self.span:
            return self.item.text
        return split_day(" ".join(without_bullet(self.written).split()))[0]

    @property
    def title(self) -> str:
        return split_reason(self.text)[0]

    @property
    def place(self) -> str:
        above = 0
        if self.span:
            above = self.item.written.count("\n", 0, self.span.start)
        return f"{self.item.path}:{self.item.line + above}"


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
    """An item's date is not among its words, unless these hold a whole date."""
    said = _without_marks(words)
    # A row is shown with the names of its columns, which its line lacks.
    sample = bare(said.rpartition(": ")[2]).rstrip(".")
    for file in files:
        if sample not in file.document.cached(_bare_text):
            continue
        for item in file.items:
            if sample in bare(item.written) and not item.is_form and _has(item, words):
                yield item


def _bare_text(document: Document) -> str:
    return bare(document.text)


def _without_marks(words: str) -> str:
    return without_bullet(words.strip()) or words


def _has(item: Item, words: str) -> bool:
    if find_date(words) and has_words(item.written, words):
        return True
    text = re.sub(_DAY_OF_SAVING, "", item.text)
    if item.ending and item.ending.successor:
        text = text.rpartition(item.ending.successor)[0] or text
    return has_words(text, _without_marks(words)) or _is_all_of(item, words)


def _is_all_of(item: Item, words: str) -> bool:
    """Whether the words are the whole item, in any of the ways that it is shown."""
    wanted = bare(_without_marks(words)).rstrip(".")
    forms = (item.text, without_bullet(item.written), without_bullet(shown_whole(item)))
    return any(bare(form).rstrip(".") == wanted for form in forms)


def _can_be_retired(item: Item) -> bool:
    return item.kind in KNOWLEDGE and not item.ending


def _named_in(items: Iterable[Item], request: Request) -> list[Named]:
    return [named for item in items for named in _narrowed(item, request)]


def _narrowed(item: Item, request: Request) -> list[Named]:
    """The least of an item that holds the words and means something by itself."""
    words, whole = _without_marks(request.words), [Named(item)]
    is_a_new_list = "\n" in request.successor and item.form is BlockKind.BULLET
    if item.kind is ItemKind.DECISION or is_a_new_list or _is_all_of(item, request.words):
        return whole
    own = item.blocks[0].text
    if not has_words(re.sub(_DAY_OF_SAVING, "", own), words) and not _spans_the_date(own, words):
        holders = [part for part in item.parts if _has(part, request.words)]
        if holders and not any(map(_explains_its_parent, holders)):
            return _named_in(holders, request)
        return whole
    if item.form is BlockKind.PARAGRAPH and len(item.blocks) == 1:
        return _sentences_with(item, words) or whole
    if item.form is BlockKind.BULLET and _parts_can_stay(item, request.successor):
        return [Named(item, range(len(own)))]
    return whole


def _spans_the_date(text: str, words: str) -> bool:
    return bool(find_date(words)) and has_words(text, words)


def _sentences_with(paragraph: Item, words: str) -> list[Named]:
    """Each shortest run of sentences that has the words. None if that is all of them."""
    spans, text = sentences(paragraph.written), paragraph.written
    found = [span for span in spans if has_words(text[span.start : span.stop], words)]
    if not found:
        start = max(s.start for s in spans if s is spans[0] or has_words(text[s.start :], words))
        stop = min(
            s.stop for s in spans if s is spans[-1] or has_words(text[start : s.stop], words)
        )
        found = [range(start, stop)]
    if found == [range(spans[0].start, spans[-1].stop)]:
        return []
    return [Named(paragraph, span) for span in found]


def _explains_its_parent(part: Item) -> bool:
    """True of a reason, a heading or a code block, which is nothing by itself."""
    if part.kind is ItemKind.OTHER or is_an_aspect(part.written):
        return True
    in_a_list = part.parent is not None and part.parent.form is BlockKind.BULLET
    return part.form is BlockKind.CODE or (in_a_list and part.form is BlockKind.PARAGRAPH)


def _own_statements(item: Item) -> list[Item]:
    """The parts that may be true whatever becomes of the line above them. Steps are not."""
    parts = (part for part in item.parts if not _explains_its_parent(part))
    return [part for part in parts if not part.written.lstrip()[0].isdigit()]


def _parts_can_stay(parent: Item, successor: str) -> bool:
    if not _own_statements(parent):
        return False
    if leads_in(parent.title):
        return leads_in(successor)
    only_names_them = ":" not in parent.title and len(parent.title.split()) <= _WORDS_IN_A_LABEL
    return bool(successor) or not only_names_them


def _is_new(named: Named, request: Request) -> bool:
    return any(is_the_text(named, text) for text in (request.successor, *request.own_texts))


def is_the_text(named: Named, text: str) -> bool:
    """Letter for letter, since a correction may be one of case. A reason counts if one is given."""
    (title, why), steps = split_reason(text), text.partition("\n")[2]
    if not text or not same_letters(named.title.rstrip(".。"), title.rstrip(".。")):
        return bool(steps) and same_letters(named.text, text)
    if why and not has_words(named.text, why):
        return False
    return not steps or same_letters(named.text.partition("\n")[2].partition("\nWhy: ")[0], steps)


def _has_successor(found: list[Named], request: Request) -> bool:
    return any(is_the_text(each, request.successor) for each in found)


def _has_left(past: list[Item], successor: str) -> bool:
    """A command that was killed may have retired the old text, and not yet saved the new."""
    return bool(_replaced_by(past, successor) if successor else past)


def _replaced_by(past: list[Item], successor: str) -> list[Item]:
    title = split_reason(successor)[0]
    return [old for old in past if old.ending and same_words(old.ending.successor, title)]


def _already_done(memory: Memory, request: Request, past: list[Item]) -> list[Item]:
    """What this very request has retired. It must not go on to another item with the words."""
    if not request.successor:
        return [old for old in past if same_words(old.title, request.words)]
    if not (replaced := _replaced_by(past, request.successor)):
        return []
    homes = {copy.item.path for copy in standing_copies(memory, request.successor)}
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
        ItemKind.THREAD: "It is a thread: use `thread edit` or `thread close`",
        ItemKind.HANDOFF: "A handoff is replaced by the next wrap-up",
        ItemKind.SESSION: "It tells what happened then. If it is wrong, edit it there",
        ItemKind.DIARY: "It tells what happened then. If it is wrong, edit it there",
    }.get(named.item.kind, "pmm doesn't change that; edit it there, if the user agrees")
    return f"{named.place} says: {_headline(named)}\n{advice}. Nothing was written"


def _refuse_to_drop_the_rest(old: Named, request: Request) -> None:
    """What the new text doesn't speak of would be called untrue along with what it corrects."""
    new = request.successor
    if not new or _is_all_of(old.item, request.words):
        return
    if "\n" in new and not _own_statements(old.item):  # a process, written out anew
        return
    said = old.text
    if old.item.kind is ItemKind.DECISION:  # all else, in a row too, is its date or its reason
        said = next((cell for cell in old.title.split(" | ") if has_words(cell, request.words)), "")
    clauses = _clauses(said)
    if len(clauses) <= len(_clauses(new)):
        return
    if not all(_is_covered(clause, request) for clause in clauses):
        raise RefusedError(
            f"{old.place} says more than the new text covers, so nothing was written:\n"
            f"{shorten(masked(old.item).standing_alone, 2_000)}\n"
            "Give the whole new line, with all that is still true. If none of it is, `forget` it"
        )


def _clauses(text: str) -> list[str]:
    found = []
    for line in text.split("\n"):
        line = statement(line)
        for span in sentences(line):
            found += re.split(_BETWEEN_CLAUSES, line[span.start : span.stop])
    said = (clause for clause in found if re.search(r"[^\W_]", clause))
    return [clause for clause in said if not re.match(_DEPENDENT_CLAUSE, clause)]


def _is_covered(clause: str, request: Request) -> bool:
    if has_words(clause, request.words) or has_words(request.words, clause):
        return True
    starts = _word_starts(clause)
    return 2 * len(starts & _word_starts(f"{request.successor} {request.words}")) > len(starts)


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in words_of(text).split() if len(word) > 2}


def files_about(memory: Memory, text: str) -> list[File]:
    """The files with most of the text's words, since parsing thousands would take seconds."""
    starts, routed = _word_starts(text), set(route_documents(memory, all_routes(memory)))

    def relevance(file: File) -> tuple[bool, int]:
        is_central = file.document in routed or file.holds is not ItemKind.FACT
        folded = file.document.text.lower()
        shared = sum(start in folded for start in starts)
        return is_central and shared > 0, shared

    return heapq.nlargest(_FILES_READ, memory.knowledge_files(), key=relevance)


def current_items(file: File) -> list[Item]:
    """Its lessons, facts and decisions that hold."""
    return list(filter(_can_be_retired, file.items))


def _why_none(memory: Memory, words: str, holders: list[Item]) -> str:
    elsewhere = [item for item in holders if not item.ending and item.kind not in KNOWLEDGE]
    if elsewhere:
        item = min(elsewhere, key=lambda item: item.file.kind in HISTORY)
        part = next((part for part in item.parts if _has(part, words)), item)
        return f"no lesson, fact or decision has {_quoted(words)}, but {_not_ours(Named(part))}"
    wanted = _word_starts(words)
    live = (item for file in files_about(memory, words) for item in current_items(file))
    scores = {item: len(wanted & _word_starts(item.text)) for item in live}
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
