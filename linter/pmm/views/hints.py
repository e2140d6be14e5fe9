"""After a save: what the new text may have outdated. The program points, and the model judges."""

import re
from collections.abc import Iterator
from datetime import date

from pmm import COMMAND
from pmm.analysis.knowledge import (
    Known,
    Sort,
    known_in,
)
from pmm.analysis.picking import files_about, has_words, headline, items_with, same_words
from pmm.edit.knowledge import Statement
from pmm.formats.items import gist
from pmm.markdown.tables import format_row, read_tables
from pmm.project.project import Project
from pmm.system import notes
from pmm.system.tree import Tree
from pmm.wording import shorten

_MOST = 5
_FEWEST_WORDS = 5


def hints(
    saved: Project, statements: list[Statement], contacts: list[str], session: str = ""
) -> str:
    """Usually nothing. At a wrap-up, what its `session` has saved before is passed over."""
    if not statements and not contacts:
        return ""
    project = Project(Tree(saved.tree.root), base=None)
    lines = list(_outdated(project, statements, session))
    if lines:
        lines.insert(0, "These may be untrue now. Only where one is, run the command under it:")
    return "\n".join([*lines, *_unknown_contacts(project, statements, contacts)])


def _outdated(project: Project, statements: list[Statement], session: str) -> Iterator[str]:
    if not statements:
        return
    from pmm.recall.outdated import may_be_outdated

    documents = dict.fromkeys(d for new in statements for d in files_about(project, new.headline))
    live = (known for document in documents for known in known_in(project, document))
    # A session knows what it has saved itself, and its wrap-up often says that in other words.
    own = [Statement(Sort.FACT, text) for text in notes.remembered(project.tree.root).read(session)]
    older = [known for known in live if not _is_just_saved(known, statements + own)]
    found: dict[str, tuple[Known, Statement]] = {}
    for new in statements:
        # A new row is about something else than the rows beside it, or it would have updated one.
        rivals = [known for known in older if not _is_row(known)] if new.is_row else older
        for old in may_be_outdated([new.headline], rivals):
            found.setdefault(gist(old.text), (old, new))
    for old, new in list(found.values())[:_MOST]:
        yield f"- {old.path}:{old.line}: {shorten(headline(old.text), 200)}"
        yield f"  {_command(project, old, new)}"
    if len(found) > _MOST:
        yield f"({len(found) - _MOST} more left out: `{COMMAND} search` finds them)"


def _is_row(known: Known) -> bool:
    return known.sort is Sort.FACT and known.item.is_row


def _is_just_saved(known: Known, statements: list[Statement]) -> bool:
    may_be = known.day == date.today() or _is_row(known)  # only a table's rows have no date
    return may_be and any(_is_itself(known, new) for new in statements)


def _is_itself(known: Known, new: Statement) -> bool:
    if new.is_row:
        cells = new.row.values() if new.row else new.text.split("|")
        return _is_row(known) and all(has_words(known.text, c) for c in cells if c.strip())
    return same_words(headline(known.text), new.headline)


def _command(project: Project, old: Known, new: Statement) -> str:
    place = f" --in {_quoted(old.path.partition('/')[2])}" if old.sort is Sort.FACT else ""
    if _is_row(old):
        row = _quoted(old.item.text.strip())
        return f"{COMMAND} remember {row}{place}  # correct the cells first"
    words = _quoted(_naming(project, old))
    return f"{COMMAND} remember {_quoted(new.headline)}{place} --replaces {words}"


def _naming(project: Project, old: Known) -> str:
    """The fewest words from the start of a line that no other line has."""
    words = headline(old.text).split()
    alike = items_with(project, " ".join(words[:_FEWEST_WORDS]))
    rivals = [known for known in alike if not same_words(known.text, old.text)]
    for number in range(_FEWEST_WORDS, len(words)):
        start = " ".join(words[:number])
        if has_words(old.item.text, start) and not any(
            has_words(r.item.text, start) for r in rivals
        ):
            return start
    return " ".join(words)


def _quoted(text: str) -> str:
    """One argument, for a POSIX shell and, unless it has both kinds of quote, for PowerShell."""
    text = f" {text}" if text.startswith("-") else text  # or it would be taken for an option
    if re.fullmatch(r"[\w./-]+", text):
        return text
    if "'" in text and not re.search(r'["$`\\!]', text):
        return f'"{text}"'
    return "'" + text.replace("'", "'\\''") + "'"


def _unknown_contacts(
    project: Project, statements: list[Statement], contacts: list[str]
) -> Iterator[str]:
    columns = _contact_tables(project) if contacts else {}
    if not columns:
        return
    named = " ".join(f"/{new.workspace}/ /{new.file}" for new in statements).lower()
    path = max(columns, key=lambda path: f"/{path.split('/')[1].lower()}/" in named)
    for contact in contacts:
        name = re.split(r"\s*[(,:]| [-–—] | (?:at|from|of) ", contact.strip())[0]
        # Someone may as well be listed as a supplier, or in any other table of a workspace.
        if gist(name) in ("", "none") or any(map(_is_row, items_with(project, name))):
            continue
        row = _quoted(format_row([name, *[""] * (len(columns[path]) - 1)]))
        yield (
            f"{name} isn't in {path}. Add what you know ({', '.join(columns[path])}): "
            f"{COMMAND} remember {row} --in {_quoted(path.partition('/')[2])}"
        )


def _contact_tables(project: Project) -> dict[str, list[str]]:
    """The columns of each workspace's contacts.md."""
    paths = (p for p in project.files if re.fullmatch(r"(?i)memory/[^/]+/contacts\.md", p))
    return {
        document.path: table.header.cells
        for document in filter(None, map(project.document, paths))
        for table in read_tables(document)[:1]
        if table.header
    }
