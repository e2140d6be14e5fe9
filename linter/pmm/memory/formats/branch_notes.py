"""A branch's note: under each title `For PATH`, what that file is still to get, in its own form."""

import re
from datetime import date

from pmm.memory.formats.layout import BRANCH_NOTES
from pmm.text.document import Document, Heading

THE_ARCHIVE = "the archive"  # in place of a path, for what the branch has retired
_LONGEST_NAME = 40
_TITLE = r"(?i)[*_]*for:?\s+[`*_]*(?:\./)?(?P<home>the archive|[^`]+?\.md)[`*_:\s]*(?:, from .*)?"


def may_be_a_note(path: str) -> bool:
    folder, _, name = path.lower().rpartition("/")
    return folder == BRANCH_NOTES and name.endswith(".md")


def name_in_a_note(branch: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", branch.lower()))[:_LONGEST_NAME] or "branch"


def note_path(day: date, branch: str, mark: str) -> str:
    return f"{BRANCH_NOTES}/{day}-{branch}-{mark}.md"


def format_opening(path: str) -> str:
    """With most lines in common, git would take a new note for a gathered one that was renamed.

    So this and each title are the note's own.
    """
    mark = path.removesuffix(".md").rpartition("-")[2]
    return f"<!-- Branch note {mark}. After the merge, pmm files it. -->\n"


def format_title(home: str, branch: str) -> str:
    if home != THE_ARCHIVE:
        home = f"`{home}`"
    return f"# For {home}, from {name_in_a_note(branch)}"


def format_old_name(folder: str) -> str:
    """For a renamed workspace's index, since a branch's note may still have the old name."""
    return f"<!-- pmm files here what branches have saved for the route {folder.lower()} -->"


def read_titles(note: Document) -> dict[Heading, str]:
    """Each title with the file that it names, or with nothing."""
    return {heading: _home(heading.title) for heading in note.headings if heading.level == 1}


def _home(title: str) -> str:
    found = re.fullmatch(_TITLE, " ".join(title.split()))
    if not found:
        return ""
    if found["home"].lower() == THE_ARCHIVE:
        return THE_ARCHIVE
    return found["home"].replace("\\", "/")
