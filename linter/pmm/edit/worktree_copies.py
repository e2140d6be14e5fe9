"""Takes in private files that were written by hand in a linked worktree, which may soon be gone."""

from pmm.commands import in_short
from pmm.edit.archiving import archive_handoff
from pmm.edit.diary import free_name
from pmm.edit.editor import Editor
from pmm.memory.formats.layout import ARCHIVE, DIARY, FileKind
from pmm.memory.memory import Memory
from pmm.system.store import Write
from pmm.system.tree import Tree, UnreadableError
from pmm.text.document import Document
from pmm.text.secrets.scan import mask


def take_in_worktree_copies(editor: Editor) -> list[Write]:
    """Returns the removals of the worktree's own copies, which come after everything is saved."""
    private, removals = editor.private, []
    if not private.state.is_linked:
        return []
    here = Tree(editor.tree.root)
    for path in private.files_in(here):
        try:
            own = Document(path, here.read(path))
        except UnreadableError as error:
            editor.unreadable[path] = error
            continue
        _take_in(editor, own)
        removals.append(Write(path, here.root, here.on_disk(path), None, here.as_read[path]))
    return removals


def _take_in(editor: Editor, own: Document) -> None:
    path, tree = own.path, editor.tree
    if tree.real_path(path) == tree.on_disk(path):  # the clone has no other file of that name
        tree.change(path, own.raw.encode())
        return
    shared = editor.document(path)
    if shared and not _says_more(editor, own):
        return
    if path.lower().startswith(f"{DIARY}/"):
        editor.write(free_name(editor, path), own.raw)
    elif shared and path == editor.layout_files[FileKind.HANDOFF]:
        archive_handoff(editor, shared.text, parallel=True)
        editor.write(path, own.raw)
    else:
        name = f"{ARCHIVE}/worktrees/{editor.today}-{path.rpartition('/')[2]}"
        editor.write(kept_in := free_name(editor, name), mask(own.raw))
        editor.remarks.append(
            f"This worktree had a {path} of its own, which is now {kept_in}. Whatever in it is "
            f"still open needs saving with `close` or `{in_short('thread add')}`."
        )


def _says_more(memory: Memory, own: Document) -> bool:
    """False for a mere copy, such as one that `.worktreeinclude` made."""
    paths = {own.path, *(path for path in memory.kinds if path.lower().startswith(ARCHIVE))}
    known = {
        line for document in filter(None, map(memory.document, paths)) for line in document.lines
    }
    return any(line not in known and "last updated" not in line.lower() for line in own.lines)
