"""A lesson in a file that the user keeps in their own way: as entries, rows, a list or an index."""

import re
from textwrap import dedent

from pmm.commands import option
from pmm.edit.editor import Editor, free_text
from pmm.edit.facts import as_bullet, heading_named
from pmm.edit.indexed_notes import add_note, is_an_index
from pmm.edit.their_entries import add_entry, add_row, as_prose, title_for
from pmm.edit.their_places import leave_to_the_caller, require_their_fields
from pmm.memory.formats.cues import format_cues
from pmm.memory.formats.entries import (
    LATEST,
    Entries,
    entries_in,
    fields_in,
    in_order,
    is_a_heading,
    latest_texts,
    share_of,
    usual_fields,
    without_number,
)
from pmm.memory.formats.holding import read_holding
from pmm.memory.formats.lessons import FOR_ANY_LESSON
from pmm.memory.formats.names import plain_name
from pmm.memory.formats.next_steps import sections
from pmm.memory.formats.sections import label_of
from pmm.text.blocks import BULLET, BlockKind, headings_above, read_blocks, without_bullet
from pmm.text.compare import has_words
from pmm.text.dates import read_date
from pmm.text.document import Document, Heading
from pmm.text.secrets.scan import mask
from pmm.text.tables import read_tables
from pmm.wording import shorten, some_of

_IN_USE = r"^\W*(?:active?|aktiv|actif|activ[oa]s?|current|recent) *(?:$|[^\w\s])"  # and no subject
# "Leçons vives" or "Key learnings", but not "Lessons from the move", which has a subject.
_OF_LESSONS = r"""(?ix) ^(?!.*(?:archiv|\bold|retired|deprecated|promoted|format|template))
    \W* (?:[\w-]+\ )?
    (?: lessons | learnings | leçons | lecciones | lições | lezioni | lektionen | lessen | уроки
      | 教[訓训] | 교훈 ) (?:\ \w+)? \W*$"""
_SAYS_NOTHING = r"^\W*(?:\w+ )?20\d\d[\d\W]*$|^\W*(?:(?:entries|entradas)\W*$|log\W*$|format\b)"
_AN_ID = r"\W{0,3}([A-Z]{1,6})-?\d+\b"
_A_MARK = r"^(?:\*\*|\[(?![\d ]|[^]]*\]\())"  # a bold title or a tag, but no date, box or link
_WORDS_IN_A_LESSON = 3
_A_HABIT = 3  # bullets
_TEXT = (BlockKind.BULLET, BlockKind.PARAGRAPH, BlockKind.CODE)
_INTRODUCTION = 3  # paragraphs
_MOST = 1 / 3  # of a file, beside its introduction and its archive


def section_in_use(document: Document) -> Heading | None:
    below_the_title = [heading for heading in document.headings if heading.level > 1]
    patterns = (FOR_ANY_LESSON, f"(?i){_IN_USE}", _OF_LESSONS)
    return next((h for each in patterns for h in below_the_title if re.search(each, h.title)), None)


def add_like_the_others(editor: Editor, document: Document, text: str) -> str:
    """As a note, a row or an entry, if the others are such. Returns what it did, if anything."""
    if is_an_index(document):
        return add_note(editor, document, text)
    entries, is_one_line = _entries(editor, document), "\n" not in text
    is_headed = entries and document.line(entries.spans[-1].start).startswith("#")
    if plain_name(document.path) == "memory" and (is_headed or not entries):  # by subject
        return _leave_to_a_bullet(editor, document, text)
    tables = (table for table in document.cached(read_tables) if table.rows)
    tables = (table for table in tables if _takes_any_lesson(document, table.line))
    table = max(tables, key=lambda each: len(each.rows), default=None)
    if table and is_one_line and share_of(document, [table.lines]) > _MOST:
        add_row(editor, document, table, text)
    elif entries and is_headed:
        title, body = title_for(text), as_prose(editor, document.path, text)
        if any(read_holding(text)):  # a title would outlive it
            title, body = "Lesson", as_bullet(editor, document.path, text)
        add_entry(editor, document, entries, title, body)
    elif entries and is_one_line:
        add_entry(editor, document, entries, text)
    else:
        return _leave_to_a_bullet(editor, document, text)
    return f"Added a lesson to {document.path}"


def _leave_to_a_bullet(editor: Editor, document: Document, text: str) -> str:
    """Unless their protocols hold, and the file has some other form that we don't know."""
    texts = [b.text for b in read_blocks(document) if b.kind in _TEXT and not b.depth]
    bullets = sum(text.startswith(("- ", "* ", "+ ")) for text in texts)
    is_a_list = bullets >= len(texts) - bullets - _INTRODUCTION
    is_a_list = is_a_list and not _has_headlines(document)
    path, titles = document.path, [each.title for each in document.headings if each.level == 2]
    if not is_a_list:
        instead = "Read it, and add this there like the others"
        if document.headings[1:]:
            instead += ", or give it again with its heading as the first line, # marks and all"
        leave_to_the_caller(editor, f"{path} has a form of its own", instead)
    if titles and not section_in_use(document):
        options = f"{option('file')} {path} and {option('section')}"
        instead = f"Add {options} with one of them, or a new one: {some_of(titles, 12)}"
        leave_to_the_caller(editor, f"{path} has sections, and none for any lesson", instead)
    require_their_opening(editor, document, "", text)
    return ""


def _has_headlines(document: Document) -> bool:
    """Whether the last bullets belong to a line above them, of which a new one would seem part."""
    heading = section_in_use(document)
    lines = range(heading.line, heading.end + 1) if heading else None
    blocks = [b for b in read_blocks(document, lines) if b.kind in _TEXT and not b.depth]
    shape = "".join("-" if re.match(r"[-*+] ", block.text) else "p" for block in blocks)
    return bool(re.search(r"-p+-+$", shape))


def add_in_their_form(editor: Editor, document: Document, typed: str, cues: str) -> str:
    """If their entries all have the same fields, or this one is typed as an entry."""
    entries = _entries(editor, document)
    earlier = latest_texts(document, entries) if entries else []
    fields = usual_fields(earlier).keys()
    first, _, rest = dedent(typed).strip().partition("\n")
    title, body, labels = first.lstrip("# "), rest.strip("\n"), fields_in(first)
    is_a_title = re.match(r"[#\[]|.* \| ", first) or read_date(first) == editor.today
    if is_a_heading(first) and body and fields.isdisjoint(labels):
        if not fields and (taken := heading_named(document, title)) and not read_date(title):
            _refuse_a_second_section(editor, document, taken, body)
        title, entries = first, entries or Entries([], newest_on_top=False, share=0)
    elif not entries or not (fields or is_a_title or len(fields_in(rest)) > 1):
        return ""
    else:
        if labels and (first[0] in "-*" or not fields.isdisjoint(labels)):
            said = f"{first.removeprefix(next(iter(labels.values())))} {rest}"
            title, body = title_for(said.strip()), f"{first}\n{rest}".rstrip()
        require_their_fields(editor, document.path, earlier, typed)
    if not body or (earlier and not earlier[-1].startswith("#")):
        return ""
    body = free_text(editor, document.path).block(body)
    texts = (document.between(span.start, span[-1]) for span in entries.spans)
    if any(body in text and has_words(text, without_number(title.lstrip("# "))) for text in texts):
        return f"{document.path} has that already"
    if cues.strip():  # its fields may be items of their own, which no title would find
        body += f"\n{format_cues(cues)}"
    add_entry(editor, document, entries, title, body)
    return f"Added an entry to {document.path}"


def _refuse_a_second_section(editor: Editor, document: Document, taken: Heading, body: str) -> None:
    if not has_words(document.between(taken.line, taken.end), body):  # or it is only sent twice
        options = f"{option('file')} {document.path} and {option('section')}"
        instead = f"To add to that, give the text alone, with {options}"
        leave_to_the_caller(editor, f"{document.path} has a section '{taken.title}'", instead)


def require_their_opening(editor: Editor, document: Document, section: str, text: str) -> None:
    """Where the latest bullets all open alike, as with `L-024` or a bold title, so must this."""
    heading = heading_named(document, section) if section else section_in_use(document)
    lines = document.prose_lines[heading.line : heading.end] if heading else document.prose_lines
    bullets = [without_bullet(line) for line in lines if re.match(r"[-*+] ", line)][-LATEST:]
    theirs = set(map(_opening, bullets))
    if len(bullets) >= _A_HABIT and len(theirs) == 1 and theirs.isdisjoint({"", _opening(text)}):
        instead = f"Read how, and give this again like the last: {shorten(mask(bullets[-1]), 300)}"
        leave_to_the_caller(editor, f"the bullets in {document.path} have a form", instead)


def _opening(text: str) -> str:
    text = without_bullet(text)
    numbered = re.match(_AN_ID, text)
    return numbered[1] if numbered else "".join(re.findall(_A_MARK, text))


def refuse_days_in_a_form(editor: Editor, document: Document) -> None:
    """Only a bullet of ours can start or end on a day."""
    entries = _entries(editor, document)
    if entries and usual_fields(latest_texts(document, entries)):
        cause = f"the entries in {document.path} have a form, with no first or last day"
        leave_to_the_caller(editor, cause, "Say the days in the text instead")


def _entries(editor: Editor, document: Document) -> Entries | None:
    """If each lesson has a date, a number or a heading of its own."""
    written = editor.activity.of_lines(document.path)
    runs = [entries_in(document, written, label="")]
    if len(headed := _headed(document)) > 1:
        runs.append(in_order(document, headed, written))
    # Dated lines may stand inside headed lessons, as afterthoughts.
    entries = max(runs, key=lambda run: round(run.share, 1))
    fitting = {span for span in entries.spans if _takes_any_lesson(document, span.start)}
    if not fitting or entries.share <= _MOST:
        return None
    newest_last = in_order(document, sorted(fitting, key=lambda span: span.start), written)
    others = [span for span in entries.spans if span not in fitting]  # their numbers are taken
    return newest_last._replace(spans=others + newest_last.spans)


def _takes_any_lesson(document: Document, line: int) -> bool:
    """Not so below `Deprecated` or `What worked`, which would change what it says."""
    above = (h.title for h in headings_above(document, line) if h.level > 1 and h.line < line)
    return all(
        re.search(f"(?i){_IN_USE}|{_SAYS_NOTHING}", t) or re.search(_OF_LESSONS, t) for t in above
    )


def _headed(document: Document) -> list[range]:
    """The sections whose title says something, and doesn't only name the subject of a list."""
    found = []
    for heading in sections(document):
        body = document.between(heading.line + 1, heading.end).lstrip()
        is_one_thing = label_of(body) or not (BULLET.match(body) or body.startswith("#"))
        if is_one_thing and len(heading.title.split()) >= _WORDS_IN_A_LESSON:
            found.append(range(heading.line, heading.end + 1))
    return found
