"""`status`: how full each budget is, what loads when, and what is open."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pmm.analysis.budgets import budget_for
from pmm.analysis.history import session_number
from pmm.analysis.startup import all_routes, route_documents, startup_documents
from pmm.analysis.windows import closed_window_of, log_window_of
from pmm.formats.layout import Role
from pmm.formats.log import read_entries
from pmm.formats.threads import read_threads
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.views.thread_list import open_threads, thread_data, thread_line
from pmm.wording import count

_BAR = 20
_THREADS_SHOWN = 15


class Gauge(NamedTuple):
    name: str
    unit: str
    used: int
    limit: int  # the most that passes

    def __str__(self) -> str:
        filled = min(_BAR, -(-self.used * _BAR // max(1, self.limit)))
        over = "  over" if self.used > self.limit else ""
        bar = "█" * filled + "░" * (_BAR - filled)
        return f"  {self.name:<17} {bar} {self.used:,} of {self.limit:,} {self.unit}{over}"


class Load(NamedTuple):
    name: str
    characters: int
    estimated_tokens: int

    def __str__(self) -> str:
        size = f"{self.characters:>8,} characters, about {self.estimated_tokens:,} tokens"
        return f"  {self.name:<34}{size}"


def _load(name: str, documents: Iterable[Document]) -> Load:
    text = "".join(document.loaded_text for document in documents)
    # A rule of thumb: four bytes of UTF-8 to a token.
    return Load(name, len(text), round(len(text.encode()) / 4))


def _gauges(project: Project) -> Iterator[Gauge]:
    for role, path in project.core.items():
        if not (document := project.document(path)):
            continue
        name = path.rpartition("/")[2]
        if budget := budget_for(project.config, path, role):
            yield Gauge(name, "lines", len(document.loaded), budget.lines - 1)
            if budget.characters:
                yield Gauge(name, "characters", len(document.loaded_text), budget.characters)
        if role is Role.LOG and (window := log_window_of(project, document)):
            yield Gauge(name, "entries", len(document.read_as(read_entries)), window)
        if role is Role.THREADS and (window := closed_window_of(project, document)):
            closed = sum(not thread.is_open for thread in document.read_as(read_threads))
            yield Gauge(name, "closed threads", closed, window)
    at_start = _load("", startup_documents(project)).characters
    yield Gauge("At start", "characters", at_start, project.config.budgets["startup_characters"])


def _startup_loads(project: Project) -> list[Load]:
    documents = startup_documents(project)
    return [*(_load(d.path, [d]) for d in documents), _load("In all", documents)]


def _route_loads(project: Project) -> list[Load]:
    routes = (route for route in all_routes(project) if not route.is_universal)
    return [_load(r.workspace or r.task, route_documents(project, [r])) for r in routes]


def status_text(project: Project) -> str:
    threads = open_threads(project)
    lines = [f"  {thread_line(thread, 120)}" for thread in threads[:_THREADS_SHOWN]]
    if len(threads) > len(lines):
        lines.append(f"  and {len(threads) - len(lines):,} more: `thread list` shows them")
    sections: dict[str, Iterable[object]] = {
        "Budgets": list(_gauges(project)),
        "Loaded at start": _startup_loads(project),
        "Added by each route": _route_loads(project),
        count(len(threads), "open thread"): lines,
    }
    blocks = ["\n".join([title, *map(str, rows)]) for title, rows in sections.items() if rows]
    return "\n\n".join([f"Session {session_number(project)}", *blocks])


def status_data(project: Project) -> dict[str, Any]:
    *files, total = _startup_loads(project)
    return {
        "session": session_number(project),
        "budgets": [gauge._asdict() for gauge in _gauges(project)],
        "startup": {
            "characters": total.characters,
            "estimated_tokens": total.estimated_tokens,
            "files": [load._asdict() for load in files],
        },
        "routes": [load._asdict() for load in _route_loads(project)],
        "threads": [thread_data(thread) for thread in open_threads(project)],
    }
