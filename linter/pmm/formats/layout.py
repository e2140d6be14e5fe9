"""The parts that files play. A layout is only a set of these roles, each with a path."""

import re
from enum import Enum


class Role(Enum):
    INSTRUCTIONS = "instructions"
    HANDOFF = "handoff"
    LESSONS = "lessons"
    PROFILE = "profile"
    LOG = "log"
    THREADS = "threads"
    PLAN_INDEX = "plan index"
    DECISIONS = "decisions"
    PLAN = "plan"
    NOTE = "note"
    ARCHIVE = "archive"
    DIARY = "diary"


# History can't be corrected, so most rules leave it alone.
HISTORY = (Role.ARCHIVE, Role.DIARY)

CONFIG = "pmm.toml"
SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
SESSIONS = "memory/sessions"
ARCHIVE = f"{SESSIONS}/archive"
DIARY = "memory/diary"
TOPICS = "memory/topics"
PLANS = "planning"
DRAFTS = f"{PLANS}/drafts"
PROFILE = "memory/project-profile.md"
STATE = "current-state.md"
WORKSPACE_INDEX = "CONTEXT.md"
RESERVED_FOLDERS = ("sessions", "topics", "diary", "archive", "archives", "archived")

LAYOUTS: dict[str, dict[Role, str]] = {
    "full": {
        Role.INSTRUCTIONS: "CLAUDE.md",
        Role.HANDOFF: "NOW.md",
        Role.LESSONS: "MEMORY.md",
        Role.PROFILE: PROFILE,
        Role.LOG: f"{SESSIONS}/session-log.md",
        Role.THREADS: f"{SESSIONS}/open-threads.md",
        Role.PLAN_INDEX: f"{PLANS}/README.md",
    },
    "handoff": {Role.INSTRUCTIONS: "CLAUDE.md", Role.HANDOFF: "NOW.md", Role.LESSONS: "MEMORY.md"},
    "two-file": {Role.INSTRUCTIONS: "CLAUDE.md", Role.HANDOFF: STATE, Role.LOG: "session-log.md"},
}

_USUAL_NAMES = {
    "claude.md": Role.INSTRUCTIONS,
    "claude.local.md": Role.INSTRUCTIONS,
    "agents.md": Role.INSTRUCTIONS,
    "now.md": Role.HANDOFF,
    STATE: Role.HANDOFF,
    "memory.md": Role.LESSONS,
    "session-log.md": Role.LOG,
    "sessions-log.md": Role.LOG,
    "sessionlog.md": Role.LOG,
    "open-threads.md": Role.THREADS,
    "decisions.md": Role.DECISIONS,
    "decision-log.md": Role.DECISIONS,
    "decisions-log.md": Role.DECISIONS,
    "handoff.md": Role.NOTE,
}
_COMMON_WORDS = (Role.INSTRUCTIONS, Role.LESSONS, Role.HANDOFF)
_MEMORY_FOLDER = re.compile(r"(?:^|/)(?:\.?memory|memory-bank)/")


def usual_role(path: str) -> Role | None:
    """The role that a path suggests in anyone's repository, in any letter case."""
    lower = path.lower()
    if not lower.endswith(".md"):
        return None
    folder, _, name = path.rpartition("/")
    role = _USUAL_NAMES.get(name.lower().replace("_", "-"))
    # Further down, `agents.md`, `memory.md` and `now.md` are as likely to be ordinary pages.
    if role in _COMMON_WORDS and not name[:3].isupper() and folder not in ("", ".claude"):
        role = role if role is not Role.INSTRUCTIONS and folder.endswith("memory") else None
    if ".claude/rules/" in lower:
        return Role.INSTRUCTIONS
    if not role and not _MEMORY_FOLDER.search(lower):
        return None
    if "archive" in lower and re.search(r"(?:^|/)_?archive[sd]?/", lower):
        return Role.ARCHIVE
    if "memory/diary/" in lower:
        return Role.DIARY
    return role or Role.NOTE


def private_paths(layout: str) -> list[str]:
    """What `sharing = "private"` keeps out of git."""
    files = LAYOUTS[layout]
    paths = [files[role] for role in (Role.HANDOFF, Role.PROFILE, Role.LOG) if role in files]
    return [path for path in paths if not path.startswith(SESSIONS)] + [f"{SESSIONS}/"]
