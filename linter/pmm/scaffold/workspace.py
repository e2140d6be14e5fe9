"""The skeleton of a workspace folder, and its row in the routing table."""

from pmm.formats.free_text import FreeText
from pmm.formats.layout import WORKSPACE_INDEX
from pmm.formats.routes import format_route
from pmm.markdown.tables import format_header
from pmm.scaffold.answers import NewRoute

ALWAYS_READ = ("rules.md", "lessons.md")

# What belongs in each file, and the headings or the table that it starts with.
_SKELETON = {
    "rules.md": "Standing rules for this work. They override anything in the session's context",
    "lessons.md": "What failed, and what to do instead",
    "decisions.md": "What was decided, when and why. Add to the end, and mark what is superseded",
    "processes.md": "Steps that repeat, written so that they can be followed cold",
}
_STARTERS = {
    "architecture.md": (
        "The parts of the system and how they fit",
        "Parts; Data flow; Constraints",
    ),
    "environments.md": (
        "Where the code runs. No secrets",
        "Environment | Address | How to deploy | How to roll back",
    ),
    "contacts.md": ("Who is who", "Name | Organisation | Role | Last contact | Notes"),
    "terms.md": ("What you offer and on which terms", "Prices; Payment; Never agree to"),
    "audience.md": ("Who you are talking to", "Who they are; What they need; Where to reach them"),
    "voice.md": ("How the writing should sound", "Sounds like; Never sounds like; Samples"),
    "suppliers.md": ("Who you buy from", "Supplier | What for | Cost | Renews"),
    "outline.md": ("The shape of the whole piece", "Part | What it must do | Status"),
    "style-sheet.md": (
        "Choices to keep consistent",
        "Spelling and names; Numbers and dates; Habits to catch",
    ),
    "submissions.md": ("What was sent where", "Piece | Sent to | Date | Answer"),
    "sources.md": ("What has been read", "Source | Claim | How strong | Used in"),
    "datasets.md": (
        "The data and where it came from",
        "Dataset | Origin | Version | Known problems",
    ),
    "results.md": ("What was run, null results included", "Date | Question | Set-up | Result"),
}


def _own_files(route: NewRoute) -> list[str]:
    return [name for name in route.files if name != WORKSPACE_INDEX.lower()]


def route_row(route: NewRoute) -> str:
    paths = [f"memory/{route.name}/{name}" for name in (WORKSPACE_INDEX, *_own_files(route))]
    return format_route(FreeText().inline(route.tasks), route.name, paths)


def workspace_files(route: NewRoute) -> dict[str, str]:
    files = {name: workspace_starter(name) for name in (*_SKELETON, *_own_files(route))}
    always = [name for name in files if name in ALWAYS_READ or name in route.files]
    files[WORKSPACE_INDEX] = (
        f"# {_title(route.name)}\n\nFor: {FreeText().inline(route.tasks)}\n\n"
        "<!-- The map of this workspace. List every file in it below. -->\n\n"
        f"## Always read\n\n{_index(always)}\n"
        f"## Read when needed\n\n{_index([name for name in files if name not in always])}"
    )
    return {f"memory/{route.name}/{name}": text for name, text in files.items()}


def _title(name: str) -> str:
    return name.removesuffix(".md").replace("-", " ").capitalize()


def _purpose(name: str) -> str:
    return _SKELETON.get(name) or _STARTERS.get(name, ("Facts that every task here needs",))[0]


def _index(names: list[str]) -> str:
    return "".join(f"- [{name}]({name}): {_purpose(name).partition('.')[0]}\n" for name in names)


def workspace_starter(name: str) -> str:
    shape = _STARTERS.get(name, ("", ""))[1]
    parts = [f"# {_title(name)}", f"<!-- {_purpose(name)}. -->"]
    if "|" in shape:
        parts.append(format_header(shape.split(" | ")))
    elif shape:
        parts += [f"## {heading}" for heading in shape.split("; ")]
    return "\n\n".join(parts) + "\n"
