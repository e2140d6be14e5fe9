"""`lint --diff`: a project's unsaved edits."""

from difflib import unified_diff

from pmm.project.project import Project
from pmm.secrets import mask


def unsaved_changes(project: Project) -> str:
    lines: list[str] = []
    for path in sorted(project.tree.changes):
        document = project.document(path)
        before, after = (
            mask(t).splitlines()
            for t in (project.saved_text(path), document.text if document else "")
        )
        lines += unified_diff(before, after, f"a/{path}", f"b/{path}", lineterm="")
    return "\n".join(lines)
