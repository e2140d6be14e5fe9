"""Takes in private files that were written by hand in a linked worktree, which may soon be gone."""

from datetime import date

from pmm.edit.archiving import archive_handoff
from pmm.edit.diary import free_name
from pmm.edit.editor import Editor
from pmm.memory.formats.layout import ARCHIVE, DIARY, FileKind
from pmm.memory.memory import Project
from pmm.system.store import Write
from pmm.system.tree import Tree, UnreadableError
from pmm.text.document import Document
from pmm.text.secrets.scan import mask


def take_in_strays(project: Editor) -> list[Write]:
    """Returns the removals of the worktree's own copies, which come after everything is saved."""
    private, removals = project.private, []
    if not private.state.is_linked:
        return []
    here = Tree(project.tree.root)
    for path in private.files_in(here):
        try:
            stray = Document(path, here.read(path))
        except UnreadableError as error:
            project.unreadable[path] = error
            continue
        _take_in(project, stray)
        removals.append(Write(path, here.root, here.on_disk(path), None, here.as_read[path]))
    return removals


def _take_in(project: Editor, stray: Document) -> None:
    path, tree = stray.path, project.tree
    if tree.real_path(path) == tree.on_disk(path):  # the clone has no other file of that name
        tree.change(path, stray.raw.encode())
        return
    shared = project.document(path)
    if shared and not _says_more(project, stray):
        return
    if path.lower().startswith(f"{DIARY}/"):
        project.write(free_name(project, path), stray.raw)
    elif shared and path == project.core[FileKind.HANDOFF]:
        archive_handoff(project, shared.text, parallel=True)
        project.write(path, stray.raw)
    else:
        name = f"{ARCHIVE}/worktrees/{date.today()}-{path.rpartition('/')[2]}"
        project.write(kept_in := free_name(project, name), mask(stray.raw))
        project.remarks.append(
            f"This worktree had a {path} of its own, which is now {kept_in}. Whatever in it is "
            "still open needs saving with `close` or `thread add`."
        )


def _says_more(project: Project, stray: Document) -> bool:
    """False for a mere copy, such as one that `.worktreeinclude` made."""
    paths = {stray.path, *(path for path in project.kinds if path.lower().startswith(ARCHIVE))}
    known = {
        line for document in filter(None, map(project.document, paths)) for line in document.lines
    }
    return any(line not in known and "last updated" not in line.lower() for line in stray.lines)
