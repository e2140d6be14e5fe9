"""Files what waits in the branches' notes, and deletes them.

The result depends on no clock and no clone, so two who gather the same notes make the same change.
"""

from collections import Counter
from collections.abc import Iterator

from pmm.edit.archiving import archive_texts
from pmm.edit.branch_notes import receiving
from pmm.edit.cues import add_cues
from pmm.edit.decisions import supersede
from pmm.edit.editor import Editor, append, editable, editable_layout_file, refuse_open_fence
from pmm.edit.facts import add_under, find_row, save_row, start_file
from pmm.edit.lessons import put_lesson, room_made
from pmm.memory.branch_notes import BranchNote
from pmm.memory.formats.cues import read_cues, without_cues
from pmm.memory.formats.holding import read_holding
from pmm.memory.formats.layout import BRANCH_NOTES, FileKind
from pmm.memory.items import File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.waiting import can_wait_for, filed_twin, was_filed
from pmm.text.blocks import BlockKind
from pmm.text.document import Splice
from pmm.wording import count, some_of


def merged_notes(memory: Memory) -> list[BranchNote]:
    """All on the default branch. On another, those that the default branch has had."""
    notes, branches = memory.branch_notes(), memory.branches
    if not notes or branches.is_on_default or not branches.default:
        return notes
    merged = branches.ever_had(branches.default_refs, [note.path for note in notes])
    return [note for note in notes if note.path in merged]


def gather_notes(editor: Editor, notes: list[BranchNote]) -> list[str]:
    """Returns what it did."""
    notes = [note for note in notes if editor.is_shared(note.path)]
    pieces = [p for note in notes for p in note.pieces if can_wait_for(editor, p.home)]
    if not pieces:
        return []
    editor.is_gathering = True
    for note in notes:
        _take_out(editor, note, pieces)
    # Without a file that stays, git may take the folder for renamed, and stop the next merge.
    editor.write(f"{BRANCH_NOTES}/.gitkeep", "")
    filed: Counter[str] = Counter()
    # What a branch has retired comes last, or it would pass for the end of what it saved afresh.
    for piece in sorted(pieces, key=lambda piece: piece.kind is FileKind.RETIRED):
        filed[piece.home] += sum(_file(editor, items) for items in _inseparable(piece))
    done = [f"Gathered {count(len({piece.path for piece in pieces}), 'branch note')}"]
    if homes := [home for home in filed if filed[home]]:
        done[0] += f": {count(filed.total(), 'item')}, now in {some_of(homes)}"
    if filed[editor.layout_files.get(FileKind.LESSONS, "")]:
        done += room_made(editor)
    editor.is_gathering = False
    return done


def _take_out(editor: Editor, note: BranchNote, pieces: list[File]) -> None:
    """What can't be filed stays where it is."""
    document = editable(editor, note.path)
    leaving = [piece for piece in note.pieces if piece in pieces]
    if all(piece in leaving or all(item.is_form for item in piece.items) for piece in note.pieces):
        editor.remove(note.path)
        return
    spans = ((piece.items[0].line, len(piece.document.lines) + 1) for piece in leaving)
    editor.splice(document, *(Splice(first, stop - first) for first, stop in spans))


def _inseparable(piece: File) -> Iterator[list[Item]]:
    """Each item alone, but a list with the line that leads in to it."""
    group: list[Item] = []
    for item in piece.items:
        is_frame = item.form in (BlockKind.HEADING, BlockKind.TABLE_HEAD)
        if item.kind is ItemKind.OTHER and is_frame:
            continue
        if group and not item.lead_in:
            yield group
            group = []
        group.append(item)
    if group:
        yield group


def _file(editor: Editor, items: list[Item]) -> bool:
    """Returns whether they were new."""
    item, home = items[0], items[0].file.home
    text = item.file.document.between(item.line, items[-1].lines[-1])
    if item.file.kind is FileKind.RETIRED:
        day = item.ending and item.ending.day
        archive_texts(editor, FileKind.RETIRED, [(day or item.file.day, text)], item.path)
        return True
    if all(was_filed(editor, each) for each in items):
        if twin := filed_twin(editor, item):
            if item.ending and not twin.ending:  # on a branch, while another was gathering it
                supersede(editor, twin, item.ending.successor, item.ending.day)
            _pass_on_cues(editor, item, twin.path)
        return False
    if home == editor.layout_files.get(FileKind.LESSONS):
        editable_layout_file(editor, FileKind.LESSONS)
    elif not editor.tree.exists(home) and item.file.kind is FileKind.NOTE:
        start_file(editor, home)
    document, section = receiving(editor, home), " › ".join(item.headings)
    refuse_open_fence(document)
    if item.form is BlockKind.ROW:
        _file_row(editor, item, section)
    elif item.form is BlockKind.HEADING and not section:
        append(editor, document, text)
    elif item.kind is ItemKind.LESSON and not section:
        put_lesson(editor, document, text)
    else:
        add_under(editor, document, section, text)
    return True


def _file_row(editor: Editor, row: Item, section: str) -> None:
    """Two branches may each have added one of that name. The user hears what the later changes."""
    cells = {name: text for name, cell in row.blocks[0].cells if (text := without_cues(cell))}
    holding = read_holding(row.written)
    had_a_namesake = find_row(editor, row.home, section, cells, holding)
    done = save_row(editor, row.home, section, cells, holding)
    if had_a_namesake:
        editor.remarks.append(done)
    _pass_on_cues(editor, row, row.home)


def _pass_on_cues(editor: Editor, item: Item, path: str) -> None:
    if cues := read_cues(item.written):
        add_cues(editor, path, item.title, ", ".join(cues))
