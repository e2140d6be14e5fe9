"""`log`: the sessions of a period, as text and as JSON."""

import textwrap
from typing import Any

from click import style

from pmm.analysis.decisions import Decision
from pmm.analysis.sessions import Session
from pmm.secrets import mask
from pmm.views.selection import Selection
from pmm.wording import count, some_of


def log_text(sessions: list[Session], selection: Selection) -> str:
    chosen = selection.among(sessions, lambda session: session.day)
    return "\n\n".join([*map(_session_text, chosen), _summary(sessions, chosen, selection)])


def _session_text(session: Session) -> str:
    heading = style(mask(f"{session.day or 'Undated'}  {session.title}"), bold=True)
    place = style(f"({session.path}:{session.line})", dim=True)
    lines = [session.opening] if session.opening else []
    lines += [f"{label}: {text}" for label, text in session.fields]
    lines += [style(decision.warning, fg="yellow") for decision in session.superseded]
    return "\n".join([f"{heading}  {place}", *(textwrap.indent(line, "  ") for line in lines)])


def _summary(sessions: list[Session], chosen: list[Session], selection: Selection) -> str:
    """Says what was shown, and accounts for what wasn't."""
    if not sessions:
        return "No session has been wrapped up yet."
    if selection.period is None:
        if len(chosen) == len(sessions):
            return f"{count(len(sessions), 'session')} in all."
        shown = f"The last {len(chosen):,} of {count(len(sessions), 'session')}"
        return f"{shown}. For a month: `log YYYY-MM`."
    first, last = selection.period
    span = f"on {first}" if first == last else f"from {first} to {last}"
    summary = f"{count(len(chosen), 'session')} {span}."
    days = [session.day for session in sessions if session.day]
    if days and not chosen:
        summary = f"No sessions {span}. The record runs from {days[0]} to {days[-1]}."
    if undated := [f"{s.path}:{s.line}" for s in sessions if not s.day]:
        summary += f" Left out, for want of a clear date: {some_of(undated)}."
    return summary


def log_data(sessions: list[Session], selection: Selection) -> dict[str, Any]:
    chosen = selection.among(sessions, lambda session: session.day)
    return {
        "total": len(sessions),
        "undated": sum(session.day is None for session in sessions),
        "sessions": [_session_data(session) for session in chosen],
    }


def _session_data(session: Session) -> dict[str, Any]:
    return {
        "date": session.day and str(session.day),
        "title": session.title,
        "path": session.path,
        "line": session.line,
        "text": session.text,
        "fields": dict(session.fields),
        "superseded": [_superseded_data(decision) for decision in session.superseded],
    }


def _superseded_data(decision: Decision) -> dict[str, Any]:
    assert decision.supersession
    day, successor = decision.supersession
    return {
        "decision": decision.title,
        "date": day and str(day),
        "by": successor,
        "path": decision.path,
        "line": decision.line,
    }
