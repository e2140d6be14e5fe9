"""How full each budget is, and how much text loads when."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pmm.memory.budgets import budget_for, closed_window_of, log_window_of
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.log import read_entries
from pmm.memory.formats.threads import read_threads
from pmm.memory.memory import Memory
from pmm.memory.startup import route_documents, startup_documents, task_routes
from pmm.text.document import Document, client_length

_BYTES_PER_TOKEN = 4  # a rule of thumb


class Gauge(NamedTuple):
    unit: str
    used: int
    limit: int  # the most that passes
    makes_room: bool = False  # a wrap-up moves the oldest part out, so full is no worry

    @property
    def share(self) -> float:
        return self.used / max(1, self.limit)

    @property
    def is_over(self) -> bool:
        return self.used > self.limit

    @property
    def is_tight(self) -> bool:
        return self.share >= 0.9 and not self.makes_room

    def __str__(self) -> str:
        return f"{self.used:,} of {self.limit:,} {self.unit}"


class Load(NamedTuple):
    name: str
    characters: int
    estimated_tokens: int


def file_gauges(memory: Memory) -> dict[str, list[Gauge]]:
    """By path, for each of the layout's files that has any."""
    gauges = {}
    for kind, path in memory.layout_files.items():
        document = memory.document(path)
        if document and (found := list(_gauges(memory, document, kind))):
            gauges[path] = found
    return gauges


def _gauges(memory: Memory, document: Document, kind: FileKind) -> Iterator[Gauge]:
    if budget := budget_for(memory.config, document.path, kind):
        makes_room = kind is FileKind.LESSONS
        yield Gauge("lines", len(document.loaded), budget.lines - 1, makes_room)
        if budget.characters:
            yield Gauge("characters", document.size, budget.characters, makes_room)
    if kind is FileKind.LOG and (window := log_window_of(memory, document)):
        yield Gauge("entries", len(document.cached(read_entries)), window, makes_room=True)
    if kind is FileKind.THREADS and (window := closed_window_of(memory, document)):
        closed = sum(not thread.is_open for thread in document.cached(read_threads))
        yield Gauge("closed threads", closed, window, makes_room=True)


def fullest(gauges: Iterable[Gauge]) -> Gauge:
    return max(gauges, key=lambda gauge: gauge.share)


def startup_gauge(memory: Memory) -> Gauge:
    used = startup_total(memory).characters
    return Gauge("characters", used, memory.config.budgets["startup_characters"])


def startup_total(memory: Memory) -> Load:
    return _load("At start", memory.cached(startup_documents))


def startup_loads(memory: Memory) -> list[Load]:
    return [_load(document.path, [document]) for document in memory.cached(startup_documents)]


def route_loads(memory: Memory) -> list[Load]:
    routes = task_routes(memory)
    return [_load(r.workspace or r.task, route_documents(memory, [r])) for r in routes]


def _load(name: str, documents: Iterable[Document]) -> Load:
    text = "".join(document.loaded_text for document in documents)
    return Load(name, client_length(text), round(len(text.encode()) / _BYTES_PER_TOKEN))
