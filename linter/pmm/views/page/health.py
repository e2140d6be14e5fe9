"""The foot of the page: how full each file is, and what `lint` found."""

from html import escape

from pmm.formats.layout import Role
from pmm.lint.engine import Finding
from pmm.project.project import Project
from pmm.rules.rule import ERROR
from pmm.views import gauges
from pmm.views.gauges import Gauge
from pmm.views.page import chart, markup
from pmm.views.page.parts import Group, Item, Section, Tag

_FINDINGS_IN_SIGHT = 20
_NAMES = {
    Role.INSTRUCTIONS: "Claude's instructions",
    Role.HANDOFF: "Where we are",
    Role.LESSONS: "Lessons",
    Role.LOG: "Recent sessions",
    Role.THREADS: "Recently closed threads",
}


def budgets(project: Project) -> Section:
    names = {path: _NAMES.get(role, path) for role, path in project.core.items()}
    items = [
        _gauge_item(path, names[path], gauges.fullest(found))
        for path, found in gauges.file_gauges(project).items()
    ]
    instructions = project.core[Role.INSTRUCTIONS]
    total = gauges.startup_gauge(project)
    items.append(_gauge_item(instructions, "All that is read at the start", total))
    return Section("budgets", "Budgets", [Group(items)])


def _gauge_item(path: str, title: str, gauge: Gauge) -> Item:
    tags = [Tag("over", "late")] if gauge.is_over else []
    note = ". Older ones are kept elsewhere" if gauge.makes_room and gauge.share >= 1 else ""
    body = f'{chart.gauge(gauge.share)}<p class="quiet">{gauge}{note}</p>\n'
    return Item(path, 1, title, body, tags=tags)


def findings(found: list[Finding]) -> Section:
    items = [_finding_item(f) for f in sorted(found, key=lambda f: f.severity != ERROR)]
    groups = [
        Group(items[:_FINDINGS_IN_SIGHT]),
        Group(items[_FINDINGS_IN_SIGHT:], "More", folded=True),
    ]
    return Section("findings", "Findings", groups, "The checks found nothing wrong.", len(items))


def _finding_item(finding: Finding) -> Item:
    tags = [Tag(finding.severity, "late" if finding.severity == ERROR else "soon")]
    body = f'<p>{escape(finding.message)}</p>\n<p class="quiet">{markup.inline(finding.help)}</p>\n'
    title = finding.rule.replace("-", " ").capitalize()
    return Item(finding.path, finding.line, title, body, tags=tags)
