"""Picks out the one live item that some words name, for `replaces` and `forget`."""

import heapq
import re
from collections.abc import Iterator

from pmm.analysis.knowledge import (
    Known,
    Sort,
    knowledge_documents,
    known_in,
    retired_knowledge,
    sort_of,
)
from pmm.analysis.startup import all_routes, route_documents
from pmm.errors import RefusedError
from pmm.formats.decisions import read_decisions, read_supersession
from pmm.formats.items import BULLET, gist
from pmm.formats.layout import Role
from pmm.formats.lessons import read_lesson, wording_key
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.wording import shorten

_NAMED = 4
_FILES_READ = 40
_LETTER = r"[a-zß-öø-ԯ]"  # Latin, Greek and Cyrillic, whose words stand apart


def _bare(text: str) -> str:
    """Without case, spacing, and the marks that saving may have added."""
    unspaced = "".join(text.casefold().split())
    return unspaced.replace("`", "").replace("*", "").replace("\\", "")


def _bare_text(document: Document) -> str:
    return _bare(document.text)


def has_words(text: str, words: str) -> bool:
    """Whatever the case and spacing. Only whole: 900 is not in 9000, nor Ann in planning."""
    wanted = _bare(words).rstrip(".")
    if not wanted or wanted not in _bare(text):
        return False
    before = r"(?<!\d)(?<!\d[.,])" if wanted[0].isdigit() else ""
    after = r"(?![.,]?\d)" if wanted[-1].isdigit() else ""
    if re.match(_LETTER, wanted[0]):
        before = f"(?<!{_LETTER})"
    if re.match(_LETTER, wanted[-1]):
        after = f"(?!{_LETTER})"
    loosely = r"[\s`*\\]*".join(map(re.escape, wanted))
    return bool(re.search(before + loosely + after, text.casefold()))


def same_words(one: str, other: str) -> bool:
    return wording_key(one.replace("\\", "")) == wording_key(other.replace("\\", ""))


def headline(text: str) -> str:
    """The first line of a lesson, fact or decision, without its reason."""
    return text.partition("\n")[0].partition(" (Why: ")[0].strip()


def items_with(project: Project, words: str) -> list[Known]:
    wanted = _bare(words).rstrip(".")
    documents = (d for d in knowledge_documents(project) if wanted in d.read_as(_bare_text))
    known = (each for document in documents for each in known_in(project, document))
    found = (each for each in known if has_words(each.item.text, words))
    return [each for each in found if not each.day or not has_words(str(each.day), words)]


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in gist(text).split() if len(word) > 2}


def files_about(project: Project, text: str) -> list[Document]:
    """The files with most of the text's words, since parsing thousands would take seconds."""
    starts, routed = _word_starts(text), set(route_documents(project, all_routes(project)))

    def promise(document: Document) -> tuple[bool, int]:
        is_central = document in routed or sort_of(project, document.path) is not Sort.FACT
        folded = document.text.lower()
        shared = sum(start in folded for start in starts)
        return is_central and shared > 0, shared

    return heapq.nlargest(_FILES_READ, knowledge_documents(project), key=promise)


def _past_items(project: Project) -> Iterator[tuple[str, str]]:
    """The text of each retired or superseded item, and what replaced it."""
    for retired in retired_knowledge(project):
        yield retired.text, retired.successor
    for document in project.documents(Role.DECISIONS):
        for item in document.read_as(read_decisions):
            if supersession := read_supersession(item):
                yield (
                    item.text.rpartition(supersession.successor or "\0")[0],
                    supersession.successor,
                )


def pick(
    project: Project, words: str, successor: str = "", path: str = "", section: str = ""
) -> list[Known]:
    """Every copy of the one item that `words` name, or none if this has been done already.

    Of equal facts, the one in `path` and `section` is meant.
    """
    found = items_with(project, words)
    others = [each for each in found if not _is_successor(each, successor)]
    whole = [each for each in others if same_words(headline(each.text), words)]
    past = [(text, said) for text, said in _past_items(project) if has_words(text, words)]
    if not whole and _is_done(project, words, successor, past):
        return []
    if not others and (found or (past and not successor)):
        return []
    chosen = whole or others
    if not chosen or not all(same_words(each.text, chosen[0].text) for each in chosen):
        raise RefusedError(_why_not(project, words, chosen))
    chosen = _in_one_place(project, chosen, path, section)
    _refuse_a_part(chosen[0], words, successor)
    return chosen


def _is_successor(known: Known, successor: str) -> bool:
    """An item may keep its first words, and change its reason or its steps."""
    first, _, steps = successor.partition("\n")
    why = first.partition(" (Why: ")[2].removesuffix(")")
    if why and wording_key(why) not in wording_key(known.text.replace("\\", "")):
        return False
    has = known.text.partition("\n")[2].partition("\nWhy: ")[0]
    return same_words(headline(known.text), headline(successor)) and (
        not steps or same_words(has, steps)
    )


def _in_one_place(project: Project, equal: list[Known], path: str, section: str) -> list[Known]:
    """The same words in another file, or under another heading, are another fact."""
    places: dict[tuple[str, str], list[Known]] = {}
    for fact in (each for each in equal if each.sort is Sort.FACT):
        document = project.document(fact.path)
        above = [h.title for h in document.headings if h.line < fact.line] if document else []
        places.setdefault((fact.path, gist(above[-1]) if above else ""), []).append(fact)
    if len(places) < 2:
        return equal
    meant = [place for place in places if place[0] == path and gist(section) in ("", place[1])]
    if len(meant) == 1:
        return places[meant[0]]
    lines = ", ".join(f"{each.path}:{each.line}" for each in equal)
    raise RefusedError(
        f"that fact stands in {len(places)} places ({lines}), so nothing was written. "
        "Give the new fact with its file and section"
    )


def _refuse_a_part(known: Known, words: str, successor: str) -> None:
    """One line in the place of a whole list would take the list's other lines with it."""
    first, *rest = known.item.text.split("\n")
    parts = [line for line in rest if BULLET.match(line.strip())]
    if len(parts) > 1 and "\n" not in successor and not has_words(first, words):
        raise RefusedError(
            f"'{shorten(words, 80)}' is one line of the list at {known.path}:{known.line}, so "
            "nothing was written. Give the whole new list, or words from its first line"
        )


def _is_done(project: Project, words: str, successor: str, past: list[tuple[str, str]]) -> bool:
    """A repeated command must not go on to another item that happens to have the words too."""
    if successor:
        was_replaced = any(same_words(said, headline(successor)) for _, said in past)
        standing = items_with(project, headline(successor)) if was_replaced else []
        return any("\n" not in successor or _is_successor(k, successor) for k in standing)
    return any(same_words(headline(read_lesson(text).text), words) for text, _ in past)


def _why_not(project: Project, words: str, found: list[Known]) -> str:
    said = f"'{shorten(words, 80)}'"
    if found:
        fault, advice = f"{said} is in {len(found)} items", "Give words that only one of them has"
    else:
        fault, advice = f"no live item has {said}", "Copy a few words of the one you mean"
        found = _nearest(project, words)
    lines = [f"  {each.path}:{each.line}: {shorten(headline(each.text), 160)}" for each in found]
    rest = [f"  and {len(lines) - _NAMED} more"] * (len(lines) > _NAMED)
    return "\n".join(
        [f"{fault}, so nothing was written. {advice}{':' if lines else ''}", *lines[:_NAMED], *rest]
    )


def _nearest(project: Project, words: str) -> list[Known]:
    """The items that share most beginnings of words."""
    wanted = _word_starts(words)
    scored = [
        (len(wanted & _word_starts(each.text)), each)
        for document in files_about(project, words)
        for each in known_in(project, document)
    ]
    scored.sort(key=lambda pair: -pair[0])
    return [each for score, each in scored[: _NAMED - 1] if score]
