"""The kinds of file. A layout is only a set of these, each with a path."""

from enum import Enum
from typing import NamedTuple


class FileKind(Enum):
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
    INDEX = "a workspace's index"
    DIARY = "diary"
    OLD_LOG = "archived log entries"
    OLD_THREADS = "archived threads"
    OLD_HANDOFFS = "archived handoffs"
    OLD_WORDING = "wording that a command replaced"
    RETIRED = "retired lessons and facts"
    OLD_NOTE = "anything else in an archive, such as a removed route's files"

    __hash__ = object.__hash__  # Enum's own is written in Python, and each path needs one


ARCHIVED = (
    FileKind.OLD_LOG,
    FileKind.OLD_THREADS,
    FileKind.OLD_HANDOFFS,
    FileKind.OLD_WORDING,
    FileKind.RETIRED,
    FileKind.OLD_NOTE,
)
# History can't be corrected, so most rules leave it alone.
HISTORY = (*ARCHIVED, FileKind.DIARY)

LOCAL_SETTINGS = ".claude/settings.local.json"
SESSIONS = "memory/sessions"
ARCHIVE = f"{SESSIONS}/archive"
SHARED_ARCHIVE = "memory/archive"  # what must stay in git where the sessions are private
DIARY = "memory/diary"
TOPICS = "memory/topics"
BRANCH_NOTES = "memory/new"
OLDER_LESSONS = f"{TOPICS}/older-lessons.md"
PLANS = "planning"
DRAFTS = f"{PLANS}/drafts"
PROFILE = "memory/project-profile.md"
STATE = "current-state.md"
DECISIONS = "decisions.md"
GENERAL_DECISIONS = f"{SESSIONS}/{DECISIONS}"  # for those that belong to no workspace
WORKSPACE_INDEX = "CONTEXT.md"
BEGIN, END = "<!-- pmm:begin -->", "<!-- pmm:end -->"  # around our part of the instructions
# Each protocol's title, and how it is known in anyone's instructions.
PROTOCOLS = {"Startup Protocol": "start.?up protocol", "Capture Protocol": "capture protocol"}
TODAY = "YYYY-MM-DD"  # in a path of the layout `own`, for those who keep a note a day
PRIORITIES = ("high", "medium", "low")  # of a thread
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
    files: dict[FileKind, str]
    log: LogForm | None = None
    has_workspaces: bool = False  # and the routing table that leads to them
    has_diary: bool = False
    state_has_sections: bool = False  # the handoff also carries decisions and open questions
    is_own: bool = False  # the files are the user's, so they have no set form or budget

    @property
    def has_threads(self) -> bool:
        return FileKind.THREADS in self.files

    @property
    def has_lessons(self) -> bool:
        return FileKind.LESSONS in self.files

    @property
    def has_plans(self) -> bool:
        return FileKind.PLAN_INDEX in self.files

    @property
    def private_paths(self) -> list[str]:
        """What `sharing = "private"` keeps out of git."""
        kinds = (FileKind.HANDOFF, FileKind.PROFILE, FileKind.LOG)
        paths = [self.files[kind] for kind in kinds if kind in self.files and not self.is_own]
        return [path for path in paths if not path.startswith(SESSIONS)] + [f"{SESSIONS}/"]

    @property
    def ignore_rules(self) -> list[str]:
        """For a .gitignore: the private paths, and what sync services call their copies."""
        rules = [f"/{path}" for path in self.private_paths]
        return rules + [copy for rule in rules for copy in patterns_for_copies(rule)]


def patterns_for_copies(pattern: str) -> list[str]:
    """Git has no alternatives, so these are the marks of `sync_copies.py` one by one."""
    if not pattern.lower().endswith(".md"):
        return []
    marks = (" [0-9]", " (*)", "*conflict-[0-9]*", "-*DESKTOP*", "-*LAPTOP*", "-*-PC", "-*MacBook*")
    return [pattern[:-3] + mark + pattern[-3:] for mark in marks]


FULL = Layout(
    "full",
    {
        FileKind.INSTRUCTIONS: "CLAUDE.md",
        FileKind.HANDOFF: "NOW.md",
        FileKind.LESSONS: "MEMORY.md",
        FileKind.PROFILE: PROFILE,
        FileKind.LOG: f"{SESSIONS}/session-log.md",
        FileKind.THREADS: f"{SESSIONS}/open-threads.md",
        FileKind.PLAN_INDEX: f"{PLANS}/README.md",
    },
    ROLLING_LOG,
    has_workspaces=True,
    has_diary=True,
)
HANDOFF = Layout(
    "handoff",
    {FileKind.INSTRUCTIONS: "CLAUDE.md", FileKind.HANDOFF: "NOW.md", FileKind.LESSONS: "MEMORY.md"},
)
TWO_FILE = Layout(
    "two-file",
    {FileKind.INSTRUCTIONS: "CLAUDE.md", FileKind.HANDOFF: STATE, FileKind.LOG: "session-log.md"},
    GROWING_LOG,
    state_has_sections=True,
)
LAYOUTS = {layout.name: layout for layout in (FULL, HANDOFF, TWO_FILE)}
OWN = HANDOFF._replace(name="own", is_own=True)  # only `init` chooses it, and names its files
NO_LAYOUT = Layout("", {})  # someone else's memory, which only `lint` works on
