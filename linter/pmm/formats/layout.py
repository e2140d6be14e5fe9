"""The parts that files play. A layout is only a set of these roles, each with a path."""

from enum import Enum
from typing import NamedTuple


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
SHARED_ARCHIVE = "memory/archive"  # what must stay in git where the sessions are private
DIARY = "memory/diary"
TOPICS = "memory/topics"
OLDER_LESSONS = f"{TOPICS}/older-lessons.md"
PLANS = "planning"
DRAFTS = f"{PLANS}/drafts"
PROFILE = "memory/project-profile.md"
STATE = "current-state.md"
DECISIONS = "decisions.md"
GENERAL_DECISIONS = f"{SESSIONS}/{DECISIONS}"  # for those that belong to no workspace
WORKSPACE_INDEX = "CONTEXT.md"
BEGIN, END = "<!-- pmm:begin -->", "<!-- pmm:end -->"  # around our part of the instructions
RESERVED_FOLDERS = ("sessions", "topics", "diary", "archive", "archives", "archived")


class LogForm(NamedTuple):
    """How a layout keeps its log."""

    heading: str
    fields: tuple[str, ...]
    # A rolling log runs newest first under `## Session History`. Any other only grows at the end.
    is_rolling: bool
    briefed_entries: int
    briefed_characters: int

    @property
    def newest_first(self) -> bool:
        return self.is_rolling


ROLLING_LOG = LogForm(
    "### {day} | {title}",
    (
        "Worked on",
        "Decisions",
        "Files created",
        "Contacts",
        "Open threads created",
        "Threads closed",
    ),
    is_rolling=True,
    briefed_entries=3,
    briefed_characters=300,
)
GROWING_LOG = LogForm(
    "## {day} — {title}",
    ("What happened", "What changed", "What's next"),
    is_rolling=False,
    briefed_entries=2,
    briefed_characters=700,
)


class Layout(NamedTuple):
    """The files that a project keeps, and what it can therefore do. Nothing asks for its name."""

    name: str
    files: dict[Role, str]
    log: LogForm | None = None
    has_workspaces: bool = False  # and the routing table that leads to them
    has_diary: bool = False
    state_has_sections: bool = False  # the handoff also carries decisions and open questions

    @property
    def has_threads(self) -> bool:
        return Role.THREADS in self.files

    @property
    def has_lessons(self) -> bool:
        return Role.LESSONS in self.files

    @property
    def has_plans(self) -> bool:
        return Role.PLAN_INDEX in self.files

    @property
    def private_paths(self) -> list[str]:
        """What `sharing = "private"` keeps out of git."""
        roles = (Role.HANDOFF, Role.PROFILE, Role.LOG)
        paths = [self.files[role] for role in roles if role in self.files]
        return [path for path in paths if not path.startswith(SESSIONS)] + [f"{SESSIONS}/"]


FULL = Layout(
    "full",
    {
        Role.INSTRUCTIONS: "CLAUDE.md",
        Role.HANDOFF: "NOW.md",
        Role.LESSONS: "MEMORY.md",
        Role.PROFILE: PROFILE,
        Role.LOG: f"{SESSIONS}/session-log.md",
        Role.THREADS: f"{SESSIONS}/open-threads.md",
        Role.PLAN_INDEX: f"{PLANS}/README.md",
    },
    ROLLING_LOG,
    has_workspaces=True,
    has_diary=True,
)
HANDOFF = Layout(
    "handoff", {Role.INSTRUCTIONS: "CLAUDE.md", Role.HANDOFF: "NOW.md", Role.LESSONS: "MEMORY.md"}
)
TWO_FILE = Layout(
    "two-file",
    {Role.INSTRUCTIONS: "CLAUDE.md", Role.HANDOFF: STATE, Role.LOG: "session-log.md"},
    GROWING_LOG,
    state_has_sections=True,
)
LAYOUTS = {layout.name: layout for layout in (FULL, HANDOFF, TWO_FILE)}
NO_LAYOUT = Layout("", {})  # someone else's memory, which only `lint` works on
