"""`reflect`: the raw material for finding preferences that recur."""

import re

from pmm.memory.formats import diary
from pmm.memory.formats.layout import FileKind
from pmm.memory.history import diary_days
from pmm.memory.items import File
from pmm.memory.memory import Memory, open_memory
from pmm.memory.replaced import Replaced, warning
from pmm.operations.call import Call, Result, result_of
from pmm.operations.views.selection import read_selection
from pmm.text.document import Document
from pmm.wording import count

_SECTIONS = ("User Preferences Observed", "Design Decisions")


def reflect(call: Call, period: str = "") -> Result:
    memory = open_memory(call.root, others=False)
    selection = read_selection(period, memory.today)
    days = diary_days(memory)
    paths = selection.among(list(days), days.get)
    entries = [entry for path in paths if (entry := memory.document(path))]
    blocks = [f"Read {count(len(entries), 'diary entry')}."]
    if entries:
        blocks += [_section(memory, name, entries) for name in _SECTIONS]
    if profile := memory.layout_document(FileKind.PROFILE):
        blocks += [f"## Already in {profile.path}", re.sub("\n{3,}", "\n\n", profile.loaded_text)]
    return result_of(memory, "\n\n".join(blocks))


def _section(memory: Memory, name: str, entries: list[Document]) -> str:
    said = []
    for entry in entries:
        text = entry.cached(diary.read_sections).get(diary.section_key(name))
        if text and text != diary.EMPTY_SECTION:
            section = File(Document(entry.path, text), FileKind.DIARY).items[0]
            warnings = map(warning, memory.cached(Replaced).repeated_in(section))
            said.append("\n".join([f"From {entry.path}:", text, *warnings]))
    return "\n\n".join([f"## {name}", *(said or [diary.EMPTY_SECTION])])
