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
from pmm.formats.items import gist
from pmm.formats.layout import Role
from pmm.formats.lessons import read_lesson, wording_key
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.wording import shorten

_NAMED = 4
_FILES_READ = 40


def _bare(text: str) -> str:
    """Without case, spacing, and the marks that saving may have added."""
    unspaced = "".join(text.casefold().split())
    return unspaced.replace("`", "").replace("*", "").replace("\\", "")


def _bare_text(document: Document) -> str:
    return _bare(document.text)


def has_words(text: str, words: str) -> bool:
    """Whatever the case and spacing. A number only matches whole: 900 is not in 9000."""
    wanted = _bare(words).rstrip(".")
    if not wanted or wanted not in _bare(text):
        return False
    before = r"(?<!\d)(?<!\d[.,])" if wanted[0].isdigit() else ""
    after = r"(?![.,]?\d)" if wanted[-1].isdigit() else ""
    if not before and not after:
        return True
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
    return [each for each in known if has_words(each.item.text, words)]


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


def pick(project: Project, words: str, successor: str = "") -> list[Known]:
    """Every copy of the one item that `words` name, or none if this has been done already."""
    found = items_with(project, words)
    others = [each for each in found if not same_words(headline(each.text), successor)]
    whole = [each for each in others if same_words(headline(each.text), words)]
    past = [(text, said) for text, said in _past_items(project) if has_words(text, words)]
    if not whole and _is_done(project, words, successor, past):
        return []
    if not others and (found or (past and not successor)):
        return []
    chosen = whole or others
    if chosen and all(same_words(each.text, chosen[0].text) for each in chosen):
        return chosen
    raise RefusedError(_why_not(project, words, chosen))


def _is_done(project: Project, words: str, successor: str, past: list[tuple[str, str]]) -> bool:
    """A repeated command must not go on to another item that happens to have the words too."""
    if successor:
        was_replaced = any(same_words(said, successor) for _, said in past)
        return was_replaced and bool(items_with(project, successor))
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
