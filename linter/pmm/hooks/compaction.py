"""Compaction gives the model no turn, so the diary travels inside the summary."""

import re

from pmm.formats.diary import SECTIONS, read_sections, text_before_sections
from pmm.markdown.document import Document

DIARY_REQUEST = (
    "End the summary with a short <diary></diary> block about this session, in plain text and "
    "without secrets. Give it these `## ` headings, a line or two under each: "
    f"{', '.join(SECTIONS)}."
)


def save_diary(root: str, reply: str) -> str:
    from pmm.hooks.saving import save_to_diary

    sections = _sections(reply)
    return f"Diary saved: {save_to_diary(root, sections)}" if any(sections.values()) else ""


def _sections(reply: str) -> dict[str, str]:
    reply = reply.partition("</analysis>")[2].strip() or reply
    entry = Document("", _inside("diary", reply).strip())
    sections = read_sections(entry)
    if not any(sections.values()):
        summary = re.sub("</?summary>", "", reply)
        return {"task_summary": summary.strip()}
    extra = "\n".join([text_before_sections(entry), sections.get("task_summary", "")])
    return sections | {"task_summary": extra.strip()}


def _inside(tag: str, text: str) -> str:
    _, found, rest = text.rpartition(f"<{tag}>")
    return rest.partition(f"</{tag}>")[0].partition("</summary>")[0] if found else ""
