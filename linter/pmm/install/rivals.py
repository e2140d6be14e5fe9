"""The user's own protocol lines, which ours would replace. They become comments in place."""

import posixpath
import re

from pmm.edit.editor import Editor, editable
from pmm.install.choices import record_choices
from pmm.install.inherited import is_kept_by_pmm
from pmm.install.manifest import Outcome
from pmm.install.own_layout import orders_to_keep_up
from pmm.install.own_places import places_for_our_protocols
from pmm.memory.formats.layout import TODAY, FileKind
from pmm.memory.formats.orders import Mention
from pmm.memory.memory import Memory
from pmm.text.document import Splice

_OPENING, _CLOSING = "<!-- Replaced by pmm: ", " -->"
_BULLET = r"\s*(?:(?:[-*+]|\d+[.)])\s+)?"


def rival_orders(memory: Memory) -> list[Mention]:
    """In our layouts they write to a second memory. In their own, they do a wrap-up's work."""
    if not memory.layout.is_own:
        return orders_to_keep_up(memory, lambda path: not is_kept_by_pmm(memory, path))
    orders = orders_about_our_places(memory)
    # One that names several files, or a whole folder, is needed for the others.
    return [order for order in orders if len(order.paths) == 1 and order.paths[0][-1] != "/"]


def orders_about_our_places(memory: Memory) -> list[Mention]:
    handoff, log, lessons, _ = memory.cached(places_for_our_protocols)
    places = (log or handoff, lessons)
    daily = [posixpath.dirname(place) for place in places if TODAY in place]
    return orders_to_keep_up(memory, lambda p: p in places or posixpath.dirname(p) in daily)


def replace_rivals(editor: Editor) -> Outcome:
    outcome = Outcome()
    orders = rival_orders(editor)
    if editor.layout.is_own:
        places = editor.cached(places_for_our_protocols)._asdict()
        record_choices(editor, {key: path for key, path in places.items() if path})
    for order in orders:
        document = editable(editor, order.source)
        count = order.text.count("\n") + 1
        line = document.between(order.line, order.line + count - 1)
        if order.text not in line or "-->" in order.text or "|" in order.text:
            continue  # a comment would break the row, or end too early
        # Claude Code only leaves out a comment that starts its line.
        old = line if re.fullmatch(_BULLET + re.escape(order.text), line) else order.text
        new = line.replace(old, f"{_OPENING}{old}{_CLOSING}", 1)
        text = document.spliced([Splice(order.line, count, [new])])
        # `uninstall` gives back the very bytes, so a last line gains no line break.
        editor.write(document.path, text if document.raw.endswith("\n") else text.rstrip("\r\n"))
        outcome[order.source] = "updated"
    return outcome


def bring_rivals_back(editor: Editor) -> Outcome:
    outcome = Outcome()
    for document in list(editor.documents(FileKind.INSTRUCTIONS, FileKind.NOTE)):
        if _OPENING in document.text:
            editor.write(
                document.path, re.sub(f"(?s){_OPENING}(.*?){_CLOSING}", r"\1", document.raw)
            )
            outcome[document.path] = "updated, with your own protocols again"
    return outcome
