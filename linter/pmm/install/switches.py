"""What `agents_md` and `sharing` add to files that belong to the user."""

from pmm.edit.editable import Editor, editable
from pmm.install.instructions import add_block, add_pointer
from pmm.install.outcome import Outcome


def add_switched_on(project: Editor, generated: dict[str, str]) -> Outcome:
    outcome = add_pointer(project, generated["AGENTS.md"]) if "AGENTS.md" in generated else {}
    if ".gitignore" in generated:
        outcome[".gitignore"] = _extend_gitignore(project, generated[".gitignore"])
    return outcome


def _extend_gitignore(project: Editor, ours: str) -> str:
    theirs = editable(project, ".gitignore", "")
    comment, *patterns = ours.splitlines()
    if not (missing := [pattern for pattern in patterns if pattern not in theirs.lines]):
        return "kept"
    add_block(project, theirs, "\n".join([comment, *missing]))
    return "extended" if theirs.text else "created"
