"""Finds the workspace's file that a fact is for, and adds the fact as a line or as a row."""

import re
from collections.abc import Sequence
from datetime import date

from pmm.commands import option
from pmm.edit.archiving import archive_retired
from pmm.edit.branch_notes import left_in_note, must_wait, receiving
from pmm.edit.editor import Editor, append, editable, free_text, refuse_open_fence
from pmm.errors import RefusedError, suggestion
from pmm.memory.excerpts import masked
from pmm.memory.formats.answers import slugify
from pmm.memory.formats.cues import format_cues, read_cues, without_cues
from pmm.memory.formats.holding import Holding, read_holding, with_holding, without_holding
from pmm.memory.formats.layout import DECISIONS, WORKSPACE_INDEX
from pmm.memory.formats.lessons import format_lesson
from pmm.memory.formats.log import title_of
from pmm.memory.formats.reading import leading_date
from pmm.memory.formats.starters import workspace_starter
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind, item_of
from pmm.memory.memory import Memory
from pmm.memory.startup import routed_workspaces, workspaces
from pmm.text.blocks import BlockKind, headings_above
from pmm.text.compare import key_of, same_letters, same_words, words_of
from pmm.text.document import Document, Heading, Splice
from pmm.text.tables import Table, format_header, format_row, read_tables, split_row
from pmm.wording import shorten, some_of

_RULE = r" {0,3}([-*_])(?: *\1){2,} *"
_PRICE = r"""(?ix) [$€£¥] \s? \d | \d \s? (?: [$€£] | eur | usd | gbp | dollars | pounds )
    | (?: (?: : | \b (?: pays | costs? | is ) ) \ ) \d [\d.,]* \ (?: an? | per | each ) \b
    | :\  \d+ \. \d\d (?: $ | [,;] | \ (?: retail | wholesale | net | gross ) )"""
_FORBIDS = r"(?i)\b(?:never|not?)\b|n['’]t\b"
_MAY_LEAD_IN = r"(?m)[:：][*_ ]*$"
# An index or instructions would change what Claude loads, and these commands run unasked.
_NOT_FOR_FACTS = (WORKSPACE_INDEX.lower(), DECISIONS, "claude.md", "claude.local.md", "agents.md")


def workspace_folder(memory: Memory, typed: str) -> str:
    """Such as `memory/sales`, or nothing if nothing was typed."""
    if not typed.strip():
        return ""
    routed = routed_workspaces(memory)
    indexes = {slugify(n): index for n, index in workspaces(memory).items() if n.lower() in routed}
    if slugify(typed) not in indexes:
        advice = "leave it out"
        if indexes:
            advice = suggestion(typed, indexes)
        raise RefusedError(f"no route has the workspace '{typed}'; {advice}. Nothing was written")
    return indexes[slugify(typed)].rpartition("/")[0]


def fact_file(editor: Editor, typed: str) -> str:
    """The path of `sales/terms.md`, however that is typed. A new file is started and indexed."""
    if editor.layout.is_own:
        from pmm.edit.their_places import their_note

        return their_note(editor, typed)
    if not editor.layout.has_workspaces:
        raise RefusedError(f"the {editor.layout.name} layout has no workspaces; save a lesson")
    parts = [
        part for part in typed.strip(" `").replace("\\", "/").split("/") if part not in ("", ".")
    ]
    if len(parts) > 2 and parts[0].lower() == "memory":
        parts = parts[1:]
    if len(parts) < 2 or any(part.startswith(".") for part in parts):
        raise _not_for_facts(typed)
    folder = workspace_folder(editor, parts[0])
    inside = "/".join(parts[1:])
    if "." not in parts[-1]:
        inside += ".md"
    path = editor.tree.in_disk_case(f"{folder}/{inside}")
    name = path.rpartition("/")[2].lower()
    if name in _NOT_FOR_FACTS or not name.endswith(".md") or editor.tree.is_link(path):
        raise _not_for_facts(typed)
    if not editor.tree.exists(path):
        if not editor.waiting(path):
            _check_new_name(editor, folder, path)
        if not must_wait(editor, path):
            start_file(editor, path)
    return path


def _not_for_facts(typed: str) -> RefusedError:
    return RefusedError(
        f"facts don't go in '{typed}'; name a plain note in a workspace, such as sales/terms.md. "
        "Nothing was written"
    )


def _check_new_name(editor: Editor, folder: str, path: str) -> None:
    from difflib import get_close_matches

    name = path.removeprefix(f"{folder}/")
    others = [other[:-3] for other in editor.tree.listing(folder) if other.endswith(".md")]
    if alike := get_close_matches(name[:-3].lower(), others, n=1, cutoff=0.85):
        raise RefusedError(f"there is no {path}; did you mean '{alike[0]}.md'? Nothing was written")
    if name != f"{slugify(name[:-3])}.md":
        raise RefusedError(f"there is no {path}; name a new file like {slugify(name[:-3])}.md")


def start_file(editor: Editor, path: str) -> None:
    top, workspace, name = path.split("/", 2)
    editor.write(path, workspace_starter(name))
    if index_path := editor.tree.existing_path(f"{top}/{workspace}/{WORKSPACE_INDEX}"):
        index = editable(editor, index_path)
        section = index.section("when needed")
        append(editor, index, f"- [{name}]({name})", section.end if section else None)


def add_fact(editor: Editor, path: str, section: str, text: str) -> str:
    document = receiving(editor, path)
    written = as_bullet(editor, path, text)
    heading = heading_named(document, section)
    title = _title_in_a_note(heading, section)
    if heading and editor.layout.is_own:
        _refuse_namesakes(document, heading)
    # The same words under another heading are another fact.
    for twin in twins_of(editor, document, written):
        if not section or _is_in(heading_named(twin.file.document, title), twin.line):
            return has_it_already(twin, written, "that")
    if not section and (heading := _obvious_heading(document, text)):
        section = title = heading.title
    others = [each.title for each in document.headings if each.level == 2]
    if not section and len(others) > 1 and editor.layout.is_own:  # or it would stand above them all
        raise RefusedError(
            f"{path} has sections; add {option('section')} and one of them, or a new one: "
            f"{some_of(others, 12)}. Nothing was written"
        )
    if not left_in_note(editor, path, written, title):
        add_under(editor, document, section, written)
    kind = editor.contents_of(path)
    done = f"Added a {kind.value if kind in KNOWLEDGE else 'line'} to {path}"
    if section and not heading:
        done += f", under the new heading '{section}'"
    return done


def _refuse_namesakes(document: Document, heading: Heading) -> None:
    """As when each entry has a `Lessons`, and the first is in a blank form."""
    alike = (h for h in document.headings if (h.level, h.title) == (heading.level, heading.title))
    if len(lines := [str(each.line) for each in alike]) > 1:
        raise RefusedError(
            f"{document.path} has several sections '{heading.title}', at lines "
            f"{some_of(lines, 6)}. Edit the one that this belongs in. Nothing was written"
        )


def _obvious_heading(document: Document, text: str) -> Heading | None:
    """A price goes under Prices, and "Payment is…" under Payment. Any other would be a guess."""
    names = words_of(text).split()[:1]
    if re.search(_PRICE, text) and not re.search(_FORBIDS, text):
        names += ("prices", "rates")
    found = (heading_named(document, name) for name in names)
    return next((heading for heading in found if heading and heading.level > 1), None)


def _title_in_a_note(heading: Heading | None, section: str) -> str:
    """As the file spells it, so that a fact stands under one heading in both."""
    if heading and heading.level > 1:
        return heading.title
    return section


def as_bullet(editor: Editor, path: str, text: str) -> str:
    return free_text(editor, path).block(format_lesson(text, editor.today))


def twins_of(memory: Memory, document: Document, written: str) -> list[Item]:
    """The items of a file that hold, and that differ from this one only in form."""
    key, same = item_of(written).key, list[Item]()
    for file in memory.with_waiting(document):
        text = file.document.text.casefold()
        if all(word in text for word in key.split()):  # which spares reading a long file's items
            same += (item for item in file.items if item.key == key or is_put_so(item, key))
    return [item for item in same if not item.ending]


def is_put_so(item: Item, key: str) -> bool:
    """Whether it says just that, beside a title, a date, other cells or steps of its own."""
    if item.form is BlockKind.ROW:
        cells = [text for _, text in item.blocks[0].cells if item.kind is ItemKind.LESSON]
        return key in map(key_of, map(without_cues, cells))
    if item.is_section:
        return key_of(item.body) == key
    if leading_date(item.title):
        return key_of(title_of(item.title)) == key
    return item.form is BlockKind.BULLET and bool(item.parts) and key_of(item.title) == key


def has_it_already(twin: Item, written: str, name: str) -> str:
    said = f"{twin.path} has {name} already"
    if any(same_letters(text, item_of(written).text) for text in (twin.text, twin.body)):
        return said
    return f"{said}, as: {shorten(twin.title, 200)}. To correct that, name it with `replaces`"


def heading_named(document: Document, section: str) -> Heading | None:
    """The heading of that name or, failing that, the only one that is nearly so."""
    if not section:
        return None
    found = [h for h in document.headings if words_of(h.title) == words_of(section)]
    if not found:
        found = [h for h in document.headings if _subject(h.title) == _subject(section)]
        # `Prices (Spain)` is not `Prices (Italy)`.
        if len(found) != 1 or re.search("[(（]", section) or found[0].level == 1:
            return None
    return min(found, key=lambda heading: heading.level == 1)


def _subject(title: str) -> list[str]:
    """A heading's words, in the singular and without an aside in brackets."""
    return [word.removesuffix("s") for word in words_of(re.sub(r"[(（].*[)）]", "", title)).split()]


def _is_in(heading: Heading | None, line: int) -> bool:
    return heading is not None and heading.line <= line <= heading.end


def add_under(editor: Editor, document: Document, section: str, block: str) -> None:
    """Never below a heading that wasn't asked for, which would change what it says."""
    refuse_open_fence(document)
    heading = heading_named(document, section)
    if section and not heading:
        append(
            editor, document, f"## {free_text(editor, document.path).inline(section)}\n\n{block}"
        )
        return
    start = heading.line if heading else 0
    add_on_its_own(editor, document, block, end_of_own_text(document, start))


def end_of_own_text(document: Document, start: int) -> int | None:
    """The last line below a heading before any subsection, and before a rule that closes it."""
    end = next((h.line - 1 for h in document.headings if h.line > start and h.level > 1), None)
    last = document.last_filled_line(0, end or start)
    # Right below text, dashes underline a heading.
    is_a_rule = re.fullmatch(_RULE, document.line(last)) and not document.line(last - 1).strip()
    return last - 1 if is_a_rule and last > start + 1 else end


def add_on_its_own(editor: Editor, document: Document, block: str, after: int | None) -> None:
    """Above any list such as "Never do these:" at that place, whose meaning it would take on."""
    line = document.last_filled_line(0, len(document.lines) if after is None else after)
    if re.search(_MAY_LEAD_IN, document.text):  # which spares reading a long file's items
        file = editor.as_file(document)
        while line and (item := _listed_at(file, line)).lead_in:
            while item.lead_in:
                item = _listed_at(file, document.last_filled_line(0, item.line - 1))
            line = document.last_filled_line(0, item.line - 1)
    append(editor, document, block, line)


def _listed_at(file: File, line: int) -> Item:
    """The item at a line, or its part if it is a whole section."""
    item = file.item_at(line)
    if item.is_section:
        return item.part_at(line)
    return item


def _tables(document: Document, section: str) -> list[Table]:
    heading = heading_named(document, section)
    tables = [table for table in document.cached(read_tables) if table.header]
    if section and not heading:  # a table under another heading is about something else
        others = [other for other in document.headings if other.level > 1]
        return [t for t in tables if not any(_is_in(other, t.line) for other in others)]
    return [table for table in tables if not heading or _is_in(heading, table.line)]


def _first_with_tables(editor: Editor, path: str, section: str) -> list[Table]:
    """The file's own or, where it has none yet, those that wait for it."""
    files = editor.with_waiting(receiving(editor, path))
    return next(filter(None, (_tables(file.document, section) for file in files)), [])


def typed_row(editor: Editor, path: str, section: str, text: str) -> dict[str, str]:
    """The cells by column, if `text` is a row such as `| a | b |`."""
    if not text.lstrip().startswith("|") or "\n" in text.strip():
        return {}
    cells, tables = split_row(text), _first_with_tables(editor, path, section)
    fitting = [t.header.cells for t in tables if t.header and len(t.header.cells) >= len(cells)]
    if len(fitting) != 1:
        raise RefusedError(f"{path} has no one table that this row fits. Nothing was written")
    return {column: cell for column, cell in zip(fitting[0], cells, strict=False) if cell}


def save_row(
    editor: Editor, path: str, section: str, given: dict[str, str], holding: Holding
) -> str:
    """Finds the row by its first column, and changes only the cells that are given."""
    document, as_cell = receiving(editor, path), free_text(editor, path).inline
    cells = {key_of(column): text for column, text in given.items()}
    names, columns = list(map(as_cell, given)), list(cells)
    if tables := _first_with_tables(editor, path, section):
        table = _table_for(path, tables, {key: as_cell(text) for key, text in cells.items()})
        assert table.header
        names, columns = table.header.cells, _columns(table)
    if row := find_row(editor, path, section, given, holding):
        return update_row(editor, row, [cells.get(column) for column in columns], holding)
    name, *rest = (as_cell(cells.get(column, "")) for column in columns)
    written = format_row([with_holding(name, holding), *rest])
    with_header, has_a_table = f"{format_header(names)}\n{written}", _tables(document, section)
    heading = heading_named(document, section)
    if has_a_table:  # a note must say which table it means
        heading = next(reversed(headings_above(document, table.line)), None)
    if not left_in_note(editor, path, with_header, _title_in_a_note(heading, section)):
        if has_a_table:
            editor.splice(document, Splice(table.end + 1, 0, [written]))
        else:
            add_under(editor, document, section, with_header)
    return f"Added a row to {path}"


def find_row(
    editor: Editor, path: str, section: str, given: dict[str, str], holding: Holding
) -> Item | None:
    """Of those with the name, the one that holds on the day when the new cells start to."""
    as_cell, day = free_text(editor, path).inline, max(editor.today, holding.start or editor.today)
    cells = {key_of(column): as_cell(text) for column, text in given.items()}
    own, *waiting = editor.with_waiting(receiving(editor, path))
    for piece in reversed(waiting):  # which will have the last word when it is gathered
        for table in _fitting(_tables(piece.document, section), cells):
            if row := _row_in(piece, table, cells, day):
                return row
    if not (tables := _tables(own.document, section)):
        return None
    return _row_in(own, _table_for(path, tables, cells), cells, day)


def _row_in(file: File, table: Table, cells: dict[str, str], day: date) -> Item | None:
    path, columns = file.path, _columns(table)
    if twice := [column for column in cells if columns.count(column) > 1]:
        raise RefusedError(f"{path} has two columns headed '{twice[0]}'. Nothing was written")
    named = (row for row in table.rows if is_named(row.cells, cells[columns[0]]))
    rows = [row for row in named if read_holding(row.cells[0]).covers(day)]
    if len(rows) > 1:
        lines = " and ".join(str(row.line) for row in rows)
        raise RefusedError(f"{path} has that row twice, on lines {lines}. Nothing was written")
    if not rows:
        return None
    return file.item_at(rows[0].line).part_at(rows[0].line)


def with_cells(editor: Editor, row: Item, cells: Sequence[str | None]) -> list[str]:
    """Its first cell stays, and so does each for which `cells` has None."""
    new = [without_cues(text) for _, text in row.blocks[0].cells]
    new += [""] * (len(cells) - len(new))
    for index, text in enumerate(cells[1:], 1):
        if text is not None:
            new[index] = free_text(editor, row.home).inline(text)
    return new


def update_row(editor: Editor, row: Item, cells: Sequence[str | None], holding: Holding) -> str:
    old, new = with_cells(editor, row, [None] * len(cells)), with_cells(editor, row, cells)
    new[0] = with_holding(new[0], holding)
    if new == old:
        return f"{row.path} has that row already"
    shown = [text for _, text in masked(row).blocks[0].cells]
    replaced = [
        f"'{said}' is now '{now}'"
        for was, said, now in zip(old, shown, new, strict=False)
        if was and was != now
    ]
    if replaced:
        archive_retired(editor, row, row.standing_alone, format_row(new))
    if cues := read_cues(row.written):
        new[-1] += f" {format_cues(', '.join(cues))}"
    editor.splice(editable(editor, row.path), Splice(row.line, 1, [format_row(new)]))
    # Said in full, since a namesake at another company would otherwise be overwritten unnoticed.
    return "; ".join([f"Updated the row for {old[0]} in {row.path}", *replaced])


def is_named(row: list[str], name: str) -> bool:
    """A name may be a link, such as to a mail address."""
    link = r"\[([^\]]*)\]\([^()]*\)"
    one, other = (without_holding(re.sub(link, r"\1", text)) for text in (row[0], name))
    return same_words(one, other)


def _columns(table: Table) -> list[str]:
    if not table.header:
        return []
    return [key_of(cell) for cell in table.header.cells]


def _fitting(tables: list[Table], cells: dict[str, str]) -> list[Table]:
    return [t for t in tables if cells.keys() <= set(_columns(t)) and cells.get(_columns(t)[0])]


def _table_for(path: str, tables: list[Table], cells: dict[str, str]) -> Table:
    fitting = _fitting(tables, cells)
    with_the_row = [
        table
        for table in fitting
        if any(is_named(row.cells, cells[_columns(table)[0]]) for row in table.rows)
    ]
    if len(with_the_row or fitting) == 1:
        return (with_the_row or fitting)[0]
    if fitting:
        raise RefusedError(f"that row fits several tables in {path}; give its section")
    columns = "; ".join(", ".join(table.header.cells) for table in tables if table.header)
    raise RefusedError(
        f"a row in {path} needs its first column, and takes only these: {columns}. "
        "Nothing was written"
    )
