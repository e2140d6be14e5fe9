"""`status`: what is due, what is open, and how full each file is."""

import math
from typing import Any

from click import style

from pmm.commands import in_short, names_tools
from pmm.memory.history import session_number
from pmm.memory.memory import Memory, open_memory
from pmm.operations.call import Call, Result, result_of
from pmm.operations.views import gauges
from pmm.operations.views.gauges import Gauge, Load
from pmm.operations.views.threads import (
    Deadline,
    deadline_of,
    deadlines,
    open_threads,
    thread_data,
    thread_line,
)
from pmm.text.secrets.scan import mask
from pmm.wording import count, shorten

_BAR = 16
_ROWS_SHOWN = 15
_WIDTH = 100


def status(call: Call) -> Result:
    memory = open_memory(call.root, others=False)
    return result_of(memory, _text(memory), data=lambda: _data(memory))


def _text(memory: Memory) -> str:
    threads = open_threads(memory)
    due = deadlines(memory)
    others = [f"  {thread_line(t, _WIDTH - 2)}" for t in threads if not deadline_of(t)]
    routes = gauges.route_loads(memory)
    in_full = in_short("route list") if names_tools.get() else "--format json"
    sections = {
        "Due": _first(_due_rows(due), f"`{in_short('thread list --due')}` shows them"),
        count(len(others), "other open thread" if due else "open thread"): _first(
            others, f"`{in_short('thread list')}` shows them"
        ),
        "Budgets, and what loads at start": _file_rows(memory),
        "Added by each route": _first(_route_rows(routes), f"`{in_full}` shows them"),
    }
    blocks = []
    if not memory.layout.is_own:  # nobody has counted their earlier sessions
        blocks.append(style(f"Session {memory.cached(session_number):,}", bold=True))
    blocks += [
        "\n".join([style(title, bold=True), *rows]) for title, rows in sections.items() if rows
    ]
    return "\n\n".join(blocks)


def _first(rows: list[str], advice: str) -> list[str]:
    if len(rows) <= _ROWS_SHOWN:
        return rows
    return [*rows[:_ROWS_SHOWN], f"  and {len(rows) - _ROWS_SHOWN:,} more: {advice}"]


def _due_rows(due: list[Deadline]) -> list[str]:
    whens = [shorten(str(deadline), 30) for deadline in due]
    width = max(map(len, whens), default=0)
    rows = []
    for deadline, when in zip(due, whens, strict=True):
        thread = deadline.thread
        what = f"{thread.id} {thread.title}".strip()
        if thread.cell("next action"):
            what += f" — next: {thread.cell('next action')}"
        when = style(when.ljust(width), fg=_deadline_colour(deadline))
        rows.append(f"  {when}  {shorten(what, _WIDTH - width - 4)}")
    return rows


def _deadline_colour(deadline: Deadline) -> str | None:
    if deadline.is_past:
        return "red"
    if not deadline.is_near:
        return None
    return "yellow"


def _file_rows(memory: Memory) -> list[str]:
    """One row for each file that has a budget or loads at start, and one for their total."""
    total = gauges.startup_total(memory)
    bars = {path: gauges.fullest(found) for path, found in gauges.file_gauges(memory).items()}
    loads = {load.name: load for load in gauges.startup_loads(memory)}
    rows = [(_short(memory, path), bars.get(path), loads.get(path)) for path in loads | bars]
    rows.append((total.name, gauges.startup_gauge(memory), total))
    name_width = max(len(name) for name, _, _ in rows)
    figure_width = max(len(_figure(gauge)) for _, gauge, _ in rows)
    return [
        f"  {name:<{name_width}}  {_bar(gauge)}  {_figure(gauge):<{figure_width}}  "
        f"{_tokens(load)}".rstrip()
        for name, gauge, load in rows
    ]


def _short(memory: Memory, path: str) -> str:
    if path in memory.layout_files.values():
        return path.rpartition("/")[2]
    return mask(path)


def _bar(gauge: Gauge | None) -> str:
    if gauge is None:
        return " " * _BAR
    filled = min(_BAR, math.ceil(gauge.share * _BAR))
    return style("█" * filled, fg=_gauge_colour(gauge)) + style("░" * (_BAR - filled), dim=True)


def _gauge_colour(gauge: Gauge) -> str:
    if gauge.is_over:
        return "red"
    if not gauge.is_tight:
        return "green"
    return "yellow"


def _figure(gauge: Gauge | None) -> str:
    if gauge is None:
        return ""
    if gauge.is_over:
        return f"{gauge}: over"
    return str(gauge)


def _tokens(load: Load | None) -> str:
    if not load:
        return ""
    return style(f"~{count(load.estimated_tokens, 'token')}", dim=True)


def _route_rows(routes: list[Load]) -> list[str]:
    names = [shorten(route.name, 40) for route in routes]
    width = max(map(len, names), default=0)
    return [f"  {name:<{width}}  {_tokens(r)}" for name, r in zip(names, routes, strict=True)]


def _data(memory: Memory) -> dict[str, Any]:
    total = gauges.startup_total(memory)
    budgets = [
        (path.rpartition("/")[2], gauge)
        for path, found in gauges.file_gauges(memory).items()
        for gauge in found
    ]
    budgets.append((total.name, gauges.startup_gauge(memory)))
    return {
        "session": memory.cached(session_number),
        "budgets": [
            {"name": name, "unit": gauge.unit, "used": gauge.used, "limit": gauge.limit}
            for name, gauge in budgets
        ],
        "startup": {
            "characters": total.characters,
            "estimated_tokens": total.estimated_tokens,
            "files": [load._asdict() for load in gauges.startup_loads(memory)],
        },
        "routes": [load._asdict() for load in gauges.route_loads(memory)],
        "threads": [thread_data(memory, thread) for thread in open_threads(memory)],
    }
