"""The foot of the page: how full each file is, and what `lint` found."""

from html import escape

from pmm.lint.engine import Finding
from pmm.lint.rule import ERROR
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.operations.page import chart, markup
from pmm.operations.page.parts import Card, Group, Section, Tag
from pmm.operations.views import gauges
from pmm.operations.views.gauges import Gauge

_FINDINGS_IN_SIGHT = 20
_NAMES = {
    FileKind.INSTRUCTIONS: "Claude's instructions",
    FileKind.HANDOFF: "Where we are",
    FileKind.LESSONS: "Lessons",
    FileKind.LOG: "Recent sessions",
    FileKind.THREADS: "Recently closed threads",
}


def budgets(memory: Memory) -> Section:
    names = {path: _NAMES.get(kind, path) for kind, path in memory.layout_files.items()}
    cards = [
        _gauge_card(path, names[path], gauges.fullest(found))
        for path, found in gauges.file_gauges(memory).items()
    ]
    instructions = memory.layout_files[FileKind.INSTRUCTIONS]
    total = gauges.startup_gauge(memory)
    cards.append(_gauge_card(instructions, "All that is read at the start", total))
    return Section("budgets", "Budgets", [Group(cards)], is_counted=False, is_their_place=False)


def _gauge_card(path: str, title: str, gauge: Gauge) -> Card:
    tags = []
    if gauge.is_over:
        tags = [Tag("over", "late")]
    note = ""
    if gauge.makes_room and gauge.share >= 1:
        note = ". Older ones are kept elsewhere"
    body = f'{chart.gauge(gauge.share)}<p class="quiet">{gauge}{note}</p>\n'
    return Card(path, 1, title, body, tags=tags)


def findings(found: list[Finding]) -> Section:
    cards = [_finding_card(f) for f in sorted(found, key=lambda f: f.severity != ERROR)]
    groups = [
        Group(cards[:_FINDINGS_IN_SIGHT]),
        Group(cards[_FINDINGS_IN_SIGHT:], "More", folded=True),
    ]
    if_empty = "The checks found nothing wrong."
    return Section("findings", "Findings", groups, if_empty, is_their_place=False)


def _finding_card(finding: Finding) -> Card:
    tags = [Tag(finding.severity, "late" if finding.severity == ERROR else "soon")]
    body = f'<p>{escape(finding.message)}</p>\n<p class="quiet">{markup.inline(finding.help)}</p>\n'
    title = finding.rule.replace("-", " ").capitalize()
    return Card(finding.path, finding.line, title, body, tags=tags)
