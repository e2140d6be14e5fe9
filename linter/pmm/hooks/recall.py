"""Recall: a few lines from memory, added to a prompt or to a file that Claude has read.

Most prompts and reads get nothing, so the project is loaded, and its modules imported, only once
there may be something to say.
"""

from pmm.claude.events import Event
from pmm.hooks.recall_sources import forget_sources, may_be_named
from pmm.system.notes import Notes


def given_notes(root: str) -> Notes:
    """What each session has been told since its last compaction, as hashes with their lengths."""
    return Notes(root, "recalled")


def read_notes(root: str) -> Notes:
    """The Markdown files that each session has read since its last compaction."""
    return Notes(root, "read")


def on_prompt(event: Event) -> str:
    from pmm.recall.request import request_terms

    if not request_terms(event.prompt):
        return ""
    from pmm.hooks.recall_lines import for_prompt

    return for_prompt(event)


def on_read(event: Event) -> str:
    # A subagent has a context of its own, and would use up what its parent hasn't been told.
    if event.is_from_subagent or not (file := event.file):
        return ""
    if event.reads_whole_file and file.lower().endswith(".md"):
        read_notes(event.root).add(event.session, file)
    if not may_be_named(event.root, file):
        return ""
    from pmm.hooks.recall_lines import for_file

    return for_file(event, file)


def forget_given(event: Event) -> None:
    """After a compaction, what was said is gone from the context, and may be said again."""
    given_notes(event.root).take(event.session)
    read_notes(event.root).take(event.session)
    forget_sources(event.root)
