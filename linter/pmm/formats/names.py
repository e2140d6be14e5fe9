"""The role that a file's name and folder suggest, in anyone's repository."""

import re

from pmm.formats.layout import Role

# Names are compared in lower case, without `.md` and without separators.
_ROLE_OF_NAME = {
    name: role
    for role, names in {
        Role.INSTRUCTIONS: "claude claude.local agents agents.override gemini copilotinstructions",
        Role.HANDOFF: "now currentstate handoff handover sessionhandoff activecontext",
        Role.LESSONS: "memory learnings lessonslearned",
        Role.LOG: "sessionlog sessionslog",
        Role.THREADS: "openthreads",
        Role.DECISIONS: "decisions decisionlog decisionslog",
        Role.NOTE: "projectbrief productcontext systempatterns techcontext",  # a memory bank
    }.items()
    for name in names.split()
}
# In lower case and in an ordinary subfolder, these are as likely to be pages of a manual.
_COMMON_WORDS = ("claude", "claude.local", "agents", "gemini", "now", "currentstate", "memory")

_RULES_FILES = (".cursorrules", ".clinerules", ".windsurfrules", ".roorules")
_RULES_FOLDER = re.compile(
    r"/\.(?:(?:claude|cursor|windsurf|roo|kilocode|augment)/rules|clinerules|github/instructions)/"
)
_MEMORY_FOLDER = re.compile(r"/(?:\.?memory|memory[-_]bank|\.serena/memories)/")
_ARCHIVE_FOLDER = re.compile(r"/_?archive[sd]?/")


def plain_name(path: str) -> str:
    """`docs/Active_Context.md` gives `activecontext`."""
    name = path.rpartition("/")[2].lower().removesuffix(".md")
    return name.replace("-", "").replace("_", "")


def usual_role(path: str) -> Role | None:
    """None for a file that is no memory. Letter case rarely matters."""
    lower = f"/{path.lower()}"
    if not lower.endswith(".md"):
        is_cursor_rule = lower.endswith(".mdc") and "/.cursor/rules/" in lower
        return Role.INSTRUCTIONS if is_cursor_rule or lower.endswith(_RULES_FILES) else None
    if "/." in lower and _RULES_FOLDER.search(lower):
        return Role.INSTRUCTIONS
    role = _role_of_name(path)
    if not role and not _MEMORY_FOLDER.search(lower):
        return None
    if "archive" in lower and _ARCHIVE_FOLDER.search(lower):
        return Role.ARCHIVE
    if "memory/diary/" in lower:
        return Role.DIARY
    return role or Role.NOTE


def _role_of_name(path: str) -> Role | None:
    name = plain_name(path)
    if name == "lessons":  # anywhere else, as likely a course
        return Role.LESSONS if path.lower().startswith(("tasks/", ".claude/")) else None
    role = _ROLE_OF_NAME.get(name)
    if name not in _COMMON_WORDS:
        return role
    folder, _, spelling = path.rpartition("/")
    if spelling[:3].isupper() or folder in ("", ".claude"):
        return role
    return role if role is not Role.INSTRUCTIONS and folder.endswith("memory") else None
