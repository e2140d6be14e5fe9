"""Compaction gives the model no turn, so the diary travels inside the summary."""

import re

from pmm.formats.diary import SECTIONS

DIARY_REQUEST = (
    "End the summary with a short <diary></diary> block about this session, in plain text and "
    "without secrets. Give it these `## ` headings, a line or two under each: "
    f"{', '.join(SECTIONS)}."
)


def save_diary(root: str, reply: str) -> str:
    from pmm.analysis.history import session_number
    from pmm.edit.diary import add_diary_entry
    from pmm.edit.transaction import editing
    from pmm.project.project import open_project

    sections = _sections(reply)
    if not any(sections.values()) or not open_project(root).layout.has_diary:
        return ""
    _, path = editing(root, lambda p: add_diary_entry(p, session_number(p), sections))
    return f"Diary saved: {path}"


def _sections(reply: str) -> dict[str, str]:
    from pmm.formats.diary import read_sections, text_before_sections
    from pmm.markdown.damage import HIDDEN_CHARACTERS
    from pmm.markdown.document import Document
    from pmm.secrets import mask

    reply = mask(re.sub(f"[\0\ud800-\udfff]|{HIDDEN_CHARACTERS}", "", reply))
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
