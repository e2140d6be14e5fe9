"""`adopt`: a reader settles which of a project's own notes brief a session, and take saves."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pmm import CONFIG
from pmm.edit.editor import Editor, open_editor
from pmm.errors import RefusedError
from pmm.install import maintain
from pmm.install.choices import Choices, record_choices
from pmm.memory.chosen import chosen_files
from pmm.memory.config import layout_named
from pmm.memory.formats.layout import OWN, TODAY
from pmm.memory.formats.next_steps import is_generated, sections
from pmm.memory.formats.quotes import read_quote
from pmm.memory.formats.toml_input import InvalidInputError
from pmm.memory.memory import Memory
from pmm.memory.startup import loaded_at_start
from pmm.operations.call import Call, Result
from pmm.operations.views.briefing import briefing
from pmm.operations.views.survey import survey, where_saves_go
from pmm.wording import shorten, some_of

NONE = "none"


def adopt(call: Call, quotes: Sequence[str], places: Mapping[str, str], dry_run: bool) -> Result:
    editor = open_editor(call.root)
    if not editor.layout.is_own:
        raise RefusedError(
            f"this project has the layout {editor.layout.name}, whose files are known. "
            "`adopt` is for the layout own. Nothing was changed"
        )
    if not quotes and not places:
        return Result(survey(editor), asides=editor.left_out())
    choices: Choices = {}
    if "log" in places and places.get("protocols", editor.config.own.get("protocols")) == "theirs":
        choices["handoff"] = ""  # or `close` would fall back on a guess
    if "protocols" in places:
        choices |= {"handoff": "", "lessons": "", "protocols": places["protocols"]}
    choices |= {key: _place(editor, path) for key, path in places.items() if key != "protocols"}
    if quotes:
        choices["briefing"] = [quote for quote in quotes if quote != NONE]
    memory = _tried_out(editor, choices)
    said = ["Beside its instructions and their imports, a session starts with this:"]
    said += [briefing(memory, hook=True), "---", *_left_out(memory), where_saves_go(memory)]
    if "protocols" in choices:
        said.append("This takes our protocols out of CLAUDE.md, and removes our skills.")
    if dry_run:
        said.append("Nothing was changed: run it without --dry-run to record this.")
    else:
        maintain.choose(call.root, choices)
        said.append(f"Recorded in {CONFIG}.")
    return Result("\n\n".join(said))


def _tried_out(editor: Editor, choices: Choices) -> Memory:
    """The memory as it would be. Whatever doesn't lead anywhere is refused."""
    try:
        for quote in choices.get("briefing", ()):
            read_quote(quote)
        layout_named(OWN.name, {key: path for key, path in choices.items() if key != "briefing"})
    except InvalidInputError as error:
        raise RefusedError(f"{error}. Nothing was changed") from None
    record_choices(editor, choices)
    memory = Memory(editor.tree, base=None, others=False)
    chosen, faults = chosen_files(memory)
    if faults and "briefing" in choices:
        for each in (each for each in chosen if each.lost_headings):
            titles = [f"'{shorten(heading.title, 50)}'" for heading in sections(each.document)]
            faults.append(f"{each.path} has {some_of(list(dict.fromkeys(titles)), 25) or 'none'}")
        raise RefusedError(f"{'; '.join(faults)}. Nothing was changed")
    return memory


def _left_out(memory: Memory) -> Iterator[str]:
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    quoted = (each.path for each in chosen_files(memory)[0] if each.quotes)
    if paths := [path for path in quoted if path in loaded]:
        yield f"Not repeated, since every session loads it whole: {some_of(paths)}."


def _place(editor: Editor, typed: str) -> str:
    """A typo must not start a second file beside theirs, unless git keeps that from us."""
    path = editor.tree.in_disk_case(typed.strip().replace("\\", "/").removeprefix("./"))
    if typed == NONE:
        return ""
    if not path.lower().endswith(".md"):
        raise RefusedError(f"'{typed}' must be a whole Markdown file. Nothing was changed")
    if (document := editor.document(path)) and is_generated(document):
        raise RefusedError(f"{path} says that it isn't to be edited. Nothing was changed")
    needed = re.sub(f"[^/]*{TODAY}.*", "", path).rstrip("/")  # for a note a day, its folder
    is_named = path in editor.their_files or path in editor.config.own.values()
    if needed and not is_named and editor.missing([needed]):
        raise RefusedError(f"there is no {needed}. Nothing was changed")
    return path
