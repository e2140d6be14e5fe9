"""`log`: the sessions of a period, as text and as JSON."""

import textwrap
from itertools import starmap
from typing import Any

from click import style

from pmm.commands import in_short
from pmm.memory.excerpts import masked
from pmm.memory.formats.log import read_fields
from pmm.memory.history import all_sessions
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import open_memory
from pmm.memory.replaced import Replaced, warning
from pmm.operations.call import Call, Result, result_of
from pmm.operations.views.selection import Selection, read_selection
from pmm.text.secrets.scan import mask
from pmm.wording import count, some_of


def log(call: Call, period: str = "") -> Result:
    memory = open_memory(call.root, others=False)
    selection, sessions = read_selection(period, memory.today), all_sessions(memory)
    chosen = selection.among(sessions, lambda session: session.saved)
    untrue = Replaced(memory).in_sessions(chosen).items()
    text = "\n\n".join([*starmap(_session_text, untrue), _summary(sessions, chosen, selection)])
    data = {
        "total": len(sessions),
        "undated": sum(session.saved is None for session in sessions),
        "sessions": list(starmap(_session_data, untrue)),
    }
    return result_of(memory, text, data=data)


def _session_text(session: Item, untrue: list[Item]) -> str:
    heading = style(mask(f"{session.saved or 'Undated'}  {session.title}"), bold=True)
    place = style(f"({session.path}:{session.line})", dim=True)
    opening, fields = read_fields(session.title, session.body)
    lines = [opening] if opening else []
    lines += [f"{label}: {text}" for label, text in fields]
    lines += [style(warning(masked(old)), fg="yellow") for old in untrue]
    return "\n".join([f"{heading}  {place}", *(textwrap.indent(line, "  ") for line in lines)])


def _summary(sessions: list[Item], chosen: list[Item], selection: Selection) -> str:
    """Says what was shown, and accounts for what wasn't."""
    if not sessions:
        return "No session has been wrapped up yet."
    if selection.period is None:
        if len(chosen) == len(sessions):
            return f"{count(len(sessions), 'session')} in all."
        shown = f"The last {len(chosen):,} of {count(len(sessions), 'session')}"
        return f"{shown}. For a month: `{in_short('log', words='YYYY-MM')}`."
    first, last = selection.period
    if first == last:
        span = f"on {first}"
    else:
        span = f"from {first} to {last}"
    summary = f"{count(len(chosen), 'session')} {span}."
    days = [session.saved for session in sessions if session.saved]
    if days and not chosen:
        summary = f"No sessions {span}. The record runs from {days[0]} to {days[-1]}."
    if undated := [f"{s.path}:{s.line}" for s in sessions if not s.saved]:
        summary += f" Left out, for want of a clear date: {some_of(undated)}."
    return summary


def _session_data(session: Item, untrue: list[Item]) -> dict[str, Any]:
    return {
        "date": session.saved and str(session.saved),
        "title": session.title,
        "path": session.path,
        "line": session.line,
        "text": session.body,
        "fields": dict(read_fields(session.title, session.body)[1]),
        "superseded": [_ended(old, "decision") for old in untrue if old.kind is ItemKind.DECISION],
        "retired": [_ended(old, "text") for old in untrue if old.kind is not ItemKind.DECISION],
    }


def _ended(old: Item, key: str) -> dict[str, Any]:
    assert old.ending
    day, successor = old.ending
    return {
        key: masked(old).title,
        "date": day and str(day),
        "by": successor,
        "path": old.path,
        "line": old.line,
    }
