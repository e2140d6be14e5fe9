"""PostToolUse on a memory file: its lint errors, while the model can still mend them."""

from pmm.analysis.seen_handoffs import note_writing
from pmm.errors import CannotRunError
from pmm.formats.layout import CONFIG, Role
from pmm.lint.engine import errors
from pmm.lint.report import describe
from pmm.project.project import open_project
from pmm.system import notes
from pmm.wording import count

_SHOWN = 8


def feedback(root: str, session: str, path: str) -> str:
    try:
        project = open_project(root, "HEAD")
        paths = {p for p in project.core.values() if project.tree.target(p) == path} | {path}
        if path.lower().endswith(".md") and not paths & project.files.keys():
            return ""
        # Only these files can lose entries, so the others needn't wait for git.
        if project.files.get(path) not in (Role.LOG, Role.THREADS, Role.DECISIONS, Role.ARCHIVE):
            project.base = None
        found = [finding for finding in errors(project, paths) if finding.path in paths]
    except CannotRunError as error:
        return str(error) if path == CONFIG else ""
    if project.core.get(Role.HANDOFF) in paths:  # a wrap-up by hand
        note_writing(project, session)
        notes.edited_files(root).take(session)
    if not found:
        return ""
    heading = f"The memory linter finds {count(len(found), 'error')} in {path} after this edit:"
    return "\n".join([heading, *map(describe, found[:_SHOWN])])
