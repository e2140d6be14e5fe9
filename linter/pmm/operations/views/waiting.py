"""Brings a session what waits in branch notes for the files that it has loaded."""

from collections.abc import Iterator

from pmm.commands import how_to
from pmm.memory.excerpts import masked, shown_whole
from pmm.memory.formats.layout import BRANCH_NOTES
from pmm.memory.formats.reading import statement_keys
from pmm.memory.items import Item
from pmm.memory.memory import Memory
from pmm.memory.recall.changed import hashes_of
from pmm.memory.startup import loaded_at_start
from pmm.memory.waiting import can_wait_for, news_for
from pmm.operations.views.fitting import BriefingPart
from pmm.system.cache import short_hash
from pmm.system.loaded import Loaded
from pmm.system.notes import SessionNotes

_MANY_NOTES = 10
_ROOM_FOR_NEWS = 4_000  # characters


def news_at_start(memory: Memory) -> list[Item]:
    """What would have loaded by now, and what is for a file that isn't there yet to be read."""
    homes = {piece.home for piece in memory.waiting()}
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    unstarted = (h for h in homes if not memory.tree.exists(h) and can_wait_for(memory, h))
    return news_for(memory, homes.intersection(loaded).union(unstarted))


def waiting_parts(memory: Memory) -> Iterator[BriefingPart]:
    yield _news_part(
        f"Also in memory, and waiting in {BRANCH_NOTES}/:", memory.cached(news_at_start)
    )
    if (number := len(memory.branch_notes())) >= _MANY_NOTES:
        advice = f"Suggest `{how_to('gather')}`, in a change of its own."
        yield BriefingPart("", [f"{number:,} branch notes are waiting. {advice}"], "")


def tell_news(notes: SessionNotes, title: str, news: list[Item]) -> str:
    text = _news_part(title, news).within(_ROOM_FOR_NEWS)
    note_as_told(notes, news, text)
    return text


def _news_part(title: str, news: list[Item]) -> BriefingPart:
    return BriefingPart(title, list(dict.fromkeys(map(_line, news))), f"read {BRANCH_NOTES}/")


def _line(item: Item) -> str:
    item = masked(item)
    said = shown_whole(item).removeprefix("- ").removeprefix("## ")
    return f"- [{' › '.join(item.context)}] {said}".replace("- [] ", "- ", 1)


def note_as_told(notes: SessionNotes, news: list[Item], text: str) -> None:
    """So that recall doesn't repeat those that `text` had room for, and tells if they change."""
    for item in news:
        if _line(item) in text:
            notes.recalled.add(" ".join(["0", *map(short_hash, statement_keys(item.in_one_line))]))
            Loaded(notes).add(item.path, hashes_of([item]))
