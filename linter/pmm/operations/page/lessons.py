"""The lessons, newest first. And the lessons and facts that are no longer true."""

from datetime import date

from pmm.analysis.history import archived_items
from pmm.formats.layout import OLDER_LESSONS, FileKind
from pmm.formats.reading import without_comments
from pmm.markdown.blocks import BlockKind
from pmm.operations.page import markup
from pmm.operations.page.notes import folder_title
from pmm.operations.page.parts import IN_SIGHT, Card, Group, Section, Tag, anchor_of, fields
from pmm.project.items import Item, ItemKind
from pmm.project.project import Project


def lessons(project: Project) -> Section:
    main = project.core.get(FileKind.LESSONS)
    paths = project.paths_holding(ItemKind.LESSON)
    paths.sort(key=lambda path: (path != main, path == OLDER_LESSONS))
    groups, current = [], 0
    for file in filter(None, map(project.file, paths)):
        cards = [_lesson_card(item) for item in reversed(file.items_of(ItemKind.LESSON))]
        groups.append(
            Group(cards, _lessons_title(project, file.path), folded=len(cards) > IN_SIGHT)
        )
        current += sum(not card.retired for card in cards)
    if_empty = "None yet." if project.layout.has_lessons else ""
    return Section("lessons", "Lessons", groups, if_empty, current)


def _lesson_card(item: Item) -> Card:
    """It is tagged with what it stands under, such as "Never forget"."""
    title, text = "", item.text
    if item.is_section:
        title, text = item.title, item.body
    elif item.form is BlockKind.ROW:
        text = item.standing_alone
    tags = [Tag(above) for above in dict.fromkeys([*item.headings, *item.context])]
    body = markup.block(without_comments(text))
    return Card(item.path, item.line, title, body, item.saved, tags, retired=bool(item.ending))


def _lessons_title(project: Project, path: str) -> str:
    if path == project.core.get(FileKind.LESSONS):
        return "Read in every session"
    if path == OLDER_LESSONS:
        return "Older, and looked up when needed"
    return folder_title(path.rpartition("/")[0])


def retired(project: Project) -> Section:
    """What has left the state is among the decisions."""
    found = archived_items(project, FileKind.RETIRED)
    cards = [_retired_card(item) for item in found if item.kind is not ItemKind.DECISION]
    cards.sort(key=lambda card: card.day or date.min)
    group = Group(cards[::-1], "Replaced or forgotten", folded=True)
    return Section("retired", "No longer true", [group], current=len(cards))


def _retired_card(item: Item) -> Card:
    assert item.ending
    title, _, rest = item.text.partition("\n")
    body = f"<del>{markup.block(rest)}</del>" if rest else ""
    place = " › ".join([item.home, *item.context])
    body += fields([("Replaced by", item.ending.successor), ("Stood in", place)])
    card = Card(item.path, item.line, title, body, item.ending.day, retired=True, dated="Retired")
    return card._replace(anchor=anchor_of(item))
