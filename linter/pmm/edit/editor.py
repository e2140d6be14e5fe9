"""The editor, and how a file is opened in it: by refusing, where an edit could do harm."""

import re

from pmm.commands import how_to, in_short
from pmm.errors import RefusedError
from pmm.memory.formats.free_text import FreeText
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.starters import starter
from pmm.memory.memory import Memory
from pmm.memory.series import other_series, thread_series
from pmm.system.gitignore import pattern_for
from pmm.system.tree import Tree
from pmm.text.damage import conflict_lines
from pmm.text.dates import read_date
from pmm.text.document import Document, Splice

_LONGEST_FOOTER = 10  # lines
_FOOTER = r"\n\n---\n+(?:(?:\*\S|[_>]).{0,100}(?:\n+|\Z)){1,5}\Z"


class Editor(Memory):
    """Memory with changes on top. They stay unsaved, and every reader sees them at once."""

    is_gathering = False  # while it is, nothing is left in a branch's note

    def write(self, path: str, text: str) -> None:
        folder, slash, name = path.rpartition("/")
        path = self.tree.in_disk_case(folder) + slash + name
        current = self.document(path)
        if current is None or current.raw != text:
            self.tree.change(path, text.encode())
            self._replace(path, Document(path, text))

    def remove(self, path: str) -> None:
        self.tree.change(path, None)
        self._replace(path, None)

    def _replace(self, path: str, document: Document | None) -> None:
        if not document or not self._documents.get(path):
            for listing in ("_listed_files", "_found_by_name", "their_files", "named_files"):
                self.__dict__.pop(listing, None)
        self._documents[path] = document
        self._derived.clear()
        self.__dict__.pop("imports", None)
        self.__dict__.pop("kinds", None)

    def splice(self, document: Document, *splices: Splice) -> None:
        self.write(document.path, document.spliced(splices))

    def note_ignored(self, path: str) -> None:
        """An unsaved edit has added an ignore rule for `path`."""
        self._ignored[path] = True


def open_editor(root: str, base: str | None = None, others: bool = True) -> Editor:
    editor = Editor(Tree(root), base, others)
    editor.require_layout()
    return editor


def editable(editor: Editor, path: str, blank: str | None = None) -> Document:
    """The document at `path`. If there is none, it starts as `blank`."""
    path = editor.tree.in_disk_case(path)
    if blank is not None and not editor.tree.exists(path):
        editor.write(path, blank)
    document = editor.document(path)
    if document is None:
        cause = str(editor.unreadable.get(path, ""))
        cause = cause or f"is missing; bring it back with `{editor.git.way_back(path)}`"
        raise RefusedError(f"{path} {cause}. Nothing was written")
    if lines := conflict_lines(document):
        raise RefusedError(
            f"{path}:{lines[0]} has conflict markers; run `{how_to('resolve')}` or settle them "
            "by hand. Nothing was written"
        )
    return document


def editable_layout_file(editor: Editor, kind: FileKind) -> Document:
    if kind not in editor.layout_files:
        raise RefusedError(f"the {editor.layout.name} layout has no {kind.value}")
    path = editor.layout_files[kind]
    if path in editor.private.vanished:
        raise RefusedError(
            f"{path} has gone missing, and pmm has a copy. With the user's consent, run "
            f"`{how_to('restore')}`, or `{in_short('restore --discard')}` to start afresh. "
            "Nothing was written"
        )
    # Starting a lost log or thread file afresh would reuse IDs and hide the loss.
    may_start = kind not in (FileKind.LOG, FileKind.THREADS) or not editor.missing([path])
    blank = "" if editor.layout.is_own else starter(kind, editor.layout, editor.config.log_window)
    document = editable(editor, path, blank if may_start else None)
    if kind in (FileKind.LOG, FileKind.THREADS):
        refuse_open_fence(document)
    return document


def place_to_save(editor: Editor, kind: FileKind) -> Document:
    """The layout's file for a wrap-up or a lesson, unless the user's own protocols rule it out."""
    if editor.layout.is_own:  # our own layouts spare the import
        from pmm.edit.their_places import refuse_a_second_place

        refuse_a_second_place(editor, kind)
    return editable_layout_file(editor, kind)


def refuse_open_fence(document: Document) -> None:
    if document.ends_in_code:
        raise RefusedError(f"{document.path} ends inside a code block; close it first")


def foreign_format(document: Document, cause: str) -> RefusedError:
    return RefusedError(
        f"{document.path} {cause}, so pmm can't write to it. Nothing was written; "
        "wrap up by hand, or give the file that form"
    )


def append(editor: Editor, document: Document, text: str, after: int | None = None) -> None:
    """Adds a block at the end, or below line `after`. An item joins the list that it follows."""
    line = document.last_filled_line(0, len(document.lines) if after is None else after)
    if editor.layout.is_own and not "".join(document.lines[line:]).strip():
        line = _above_the_footer(document, line)
    has_cues = document.line(line).startswith("<!-- when:")
    if text.startswith("- ") and document.line(line - has_cues).startswith("- "):
        editor.splice(document, Splice(line + 1, 0, [text]))
    else:
        editor.splice(document, document.paragraph_after(line, text))


def _above_the_footer(document: Document, last: int) -> int:
    """Some people end a file with a rule, and its version or the day of its last change."""
    start = max(last - _LONGEST_FOOTER, 1)
    footer = re.search(_FOOTER, document.between(start, last))
    if footer and read_date(footer[0]):
        return document.last_filled_line(0, last - footer[0].count("\n"))
    return last


def holds(document: Document, block: str) -> bool:
    return f"\n{block}\n" in f"\n{document.text}\n"


def free_text(memory: Memory, path: str) -> FreeText:
    series = []
    if FileKind.THREADS in memory.layout_files:
        series = [memory.cached(thread_series)]
    series += memory.cached(other_series)
    highest = {(each.prefix, each.hyphen): each.next_number - 1 for each in series}
    return FreeText(path, memory.tree.exists, highest)


def if_new(editor: Editor, path: str) -> str:
    """Words to follow the name of a file that we start among theirs."""
    if not editor.layout.is_own or editor.tree.was_saved(path):
        return ""
    if editor.is_ignored(path):
        return " (a new file that git ignores, so it stays on this computer)"
    return " (a new file)"


def keep_as_private(editor: Editor, source: str, target: str) -> None:
    """Text is about to move, and must be no easier to read in its new place, in git or on disk."""
    editor.tree.note_source(target, source)
    if editor.is_shared(source) or not editor.is_shared(target):
        return
    if editor.git.paths("ls-files", "--", f":(literal){target}"):
        raise RefusedError(
            f"git ignores {source} but tracks {target}, where its text would go; run "
            f"`git rm --cached {target}`. Nothing was written"
        )
    folder, _, name = target.rpartition("/")
    rules = editable(editor, f"{folder}/.gitignore", "")
    editor.splice(rules, Splice(len(rules.lines) + 1, 0, [pattern_for(name)]))
    editor.note_ignored(target)
