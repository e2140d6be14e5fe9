"""The decisions, newest first. A superseded one is struck through, and leads to its successor."""

from collections import defaultdict
from zlib import crc32

from pmm.analysis.decisions import Decision, all_decisions
from pmm.analysis.workspaces import workspaces
from pmm.formats.decisions import format_supersession
from pmm.formats.items import gist
from pmm.project.project import Project
from pmm.secrets import mask
from pmm.views.page import markup
from pmm.views.page.parts import IN_SIGHT, Group, Item, Section, Tag, spell


def decisions(project: Project) -> Section:
    found = project.derive(all_decisions)
    by_title = defaultdict(list)
    for decision in found:
        by_title[gist(decision.title)].append(decision)
    names = workspaces(project)
    items = []
    for decision in reversed(found):
        folder = decision.path.rpartition("/")[0].removeprefix("memory/")
        tags = [Tag(mask(folder))] if folder in names else []
        items.append(_decision_item(decision, _successor(decision, by_title))._replace(tags=tags))
    groups = [Group(items[:IN_SIGHT]), Group(items[IN_SIGHT:], "Earlier", folded=True)]
    standing = sum(not decision.supersession for decision in found)
    return Section("decisions", "Decisions", groups, current=standing)


def decision_anchor(decision: Decision) -> str:
    return f"decision-{crc32(ascii(decision.path).encode()):x}-{decision.line}"


def _successor(decision: Decision, by_title: dict[str, list[Decision]]) -> Decision | None:
    """The decision that this one names as its successor: of namesakes, the one made that day."""
    if not decision.supersession:
        return None
    day, successor = decision.supersession
    named = [other for other in by_title.get(gist(successor), []) if other != decision]
    return max(reversed(named), key=lambda other: other.day == day, default=None)


def _decision_item(decision: Decision, successor: Decision | None) -> Item:
    body = markup.block(decision.detail)
    if decision.supersession:
        day, named = decision.supersession
        note = f"Superseded on {spell(day)}" if day else "Superseded"
        if successor:
            note += f' by <a href="#{decision_anchor(successor)}">{markup.inline(named)}</a>'
        elif named:
            note += f" by: {markup.inline(named)}"
        mark = format_supersession(day, named) if day else None  # the note says as much
        kept = [line for line in decision.detail.split("\n") if line.strip() != mark]
        body = markup.block("\n".join(kept).strip()) + f'<p class="note">{note}</p>\n'
    return Item(
        decision.path,
        decision.line,
        decision.title.strip("| "),
        body,
        decision.day,
        retired=bool(decision.supersession),
        anchor=decision_anchor(decision),
    )
