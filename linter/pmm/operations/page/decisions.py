"""The decisions, newest first. A superseded one is struck through, and leads to its successor."""

from collections import defaultdict
from datetime import date

from pmm.analysis.history import archived_items
from pmm.analysis.workspaces import workspaces
from pmm.formats.decisions import format_supersession
from pmm.formats.layout import FileKind
from pmm.formats.reading import without_comments
from pmm.markdown.blocks import BlockKind
from pmm.markdown.compare import words_of
from pmm.operations.page import markup
from pmm.operations.page.parts import IN_SIGHT, Card, Group, Section, Tag, anchor_of, spell
from pmm.project.items import Item, ItemKind
from pmm.project.project import Project
from pmm.recall.excerpts import shown_whole
from pmm.secrets import mask


def decisions(project: Project) -> Section:
    found = _all_decisions(project)
    by_title = defaultdict(list)
    for decision in found:
        by_title[words_of(decision.title)].append(decision)
    names = workspaces(project)
    cards = []
    for decision in reversed(found):
        folder = decision.path.rpartition("/")[0].removeprefix("memory/")
        tags = [Tag(mask(folder))] if folder in names else []
        tags += map(Tag, decision.context if decision.path == decision.home else ())
        cards.append(_decision_card(decision, _successor(decision, by_title))._replace(tags=tags))
    groups = [Group(cards[:IN_SIGHT]), Group(cards[IN_SIGHT:], "Earlier", folded=True)]
    standing = sum(not decision.ending for decision in found)
    return Section("decisions", "Decisions", groups, current=standing)


def _all_decisions(project: Project) -> list[Item]:
    """Oldest first. The state holds only those that stand, and the others have been retired."""
    items = list(archived_items(project, FileKind.RETIRED))
    for file in filter(None, map(project.file, project.paths_holding(ItemKind.DECISION))):
        items += file.items
    found = (item for item in items if item.kind is ItemKind.DECISION)
    return sorted(found, key=lambda decision: decision.day or date.min)


def _successor(decision: Item, by_title: dict[str, list[Item]]) -> Item | None:
    """The decision that this one names as its successor: of namesakes, the one made that day."""
    if not decision.ending:
        return None
    day, successor = decision.ending
    named = [other for other in by_title.get(words_of(successor), []) if other is not decision]
    return max(reversed(named), key=lambda other: other.day == day, default=None)


def _decision_card(decision: Item, successor: Item | None) -> Card:
    lines, note = without_comments(decision.body).split("\n"), ""
    if decision.reason:
        lines.insert(0, f"Why: {decision.reason}")
    if decision.ending:
        day, named = decision.ending
        note = f"Superseded on {spell(day)}" if day else "Superseded"
        if successor:
            note += f' by <a href="#{anchor_of(successor)}">{markup.inline(named)}</a>'
        elif named:
            note += f" by: {markup.inline(named)}"
        note = f'<p class="note">{note}</p>\n'
        if day:  # the note says as much
            lines = [line for line in lines if line.strip() != format_supersession(day, named)]
    return Card(
        decision.path,
        decision.line,
        shown_title(decision),
        markup.block("\n".join(lines).strip()) + note,
        decision.day,
        retired=bool(decision.ending),
        anchor=anchor_of(decision),
    )


def shown_title(item: Item) -> str:
    return shown_whole(item) if item.form is BlockKind.ROW else item.title
