"""The top of the page: where we are, what is due, and the threads."""

from datetime import date

from pmm.analysis.earlier_handoff import earlier_handoff
from pmm.analysis.series import all_threads
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import Role
from pmm.formats.threads import Thread
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.views.deadlines import Deadline, deadline_of, deadlines
from pmm.views.handoffs import parallel_handoffs
from pmm.views.page.outline import section_items
from pmm.views.page.parts import Group, Item, Section, Tag, fields
from pmm.views.thread_list import open_threads

_DEADLINES_IN_SIGHT = 3  # and any more that are near
# These cells go in an item's heading. Any others, a user's own included, go below it.
_IN_THE_HEADING = ("id", "thread", "priority", "opened", "closed", "due")
_PRIORITY_TAGS = {"high": Tag("high priority", "strong"), "low": Tag("low priority")}


def handoff(project: Project) -> Section:
    earlier = earlier_handoff(project)
    document = earlier.document if earlier else project.core_document(Role.HANDOFF)
    parallel = [item for other in parallel_handoffs(project) for item in _archived(project, other)]
    groups = [
        Group(_handoff_items(document) if document else []),
        Group(parallel, "From sessions that ran at the same time"),
    ]
    path = project.core[Role.HANDOFF]
    if_empty = f"{path} {project.unreadable.get(path, 'has nothing to say yet')}."
    return Section("now", "Where we are", groups, if_empty)


def _handoff_items(document: Document) -> list[Item]:
    items, stamp = list(section_items(document)), read_handoff(document.text)
    if items and stamp.written:
        items[0] = items[0]._replace(title=items[0].title or stamp.title, day=stamp.written.date())
    return items


def _archived(project: Project, handoff: Document) -> list[Item]:
    """The items of a handoff that is only part of its file, with their lines in the whole."""
    whole = project.document(handoff.path) or handoff
    above = whole.line_at(whole.text.rindex(handoff.text)) - 1
    return [item._replace(line=item.line + above) for item in _handoff_items(handoff)]


def due(project: Project) -> Section:
    found = deadlines(open_threads(project))
    in_sight = max(_DEADLINES_IN_SIGHT, sum(deadline.is_near for deadline in found))
    items = [_deadline_item(deadline) for deadline in found]
    groups = [Group(items[:in_sight]), Group(items[in_sight:], "Later", folded=True)]
    if_empty = "Nothing has a deadline." if project.layout.has_threads else ""
    return Section("due", "Due", groups, if_empty, len(items))


def _deadline_item(deadline: Deadline) -> Item:
    thread = deadline.thread
    return Item(thread.path, thread.line, thread.title, "", thread.due, [_deadline_tag(deadline)])


def _deadline_tag(deadline: Deadline) -> Tag:
    if deadline.is_past:
        return Tag(str(deadline), "late")
    return Tag(str(deadline), "soon" if deadline.is_near else "plain")


def threads(project: Project) -> Section:
    active = [_open_item(thread) for thread in open_threads(project)]
    closed = [_closed_item(thread) for thread in all_threads(project) if not thread.is_open]
    closed.sort(key=lambda item: item.day or date.min, reverse=True)
    groups = [Group(active), Group(closed, "Closed", folded=True)]
    if_empty = "Nothing is open." if project.layout.has_threads else ""
    return Section("threads", "Open threads", groups, if_empty, len(active))


def _open_item(thread: Thread) -> Item:
    tags = [Tag(thread.id)] if thread.id else []
    if thread.priority in _PRIORITY_TAGS:
        tags.append(_PRIORITY_TAGS[thread.priority])
    if deadline := deadline_of(thread):
        tags.append(_deadline_tag(deadline))
    return Item(
        thread.path, thread.line, thread.title, _cells(thread), thread.opened, tags, dated="Opened"
    )


def _closed_item(thread: Thread) -> Item:
    tags = [Tag(thread.id)] if thread.id else []
    return Item(
        thread.path, thread.line, thread.title, _cells(thread), thread.closed, tags, dated="Closed"
    )


def _cells(thread: Thread) -> str:
    cells = thread.cells.items()
    return fields((name.capitalize(), text) for name, text in cells if name not in _IN_THE_HEADING)
