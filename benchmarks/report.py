"""One run's timings as ratios: a table against the targets, and a chart against the peers."""

import math
from typing import NamedTuple

from jobs import LARGEST_PROJECTS, PEERS

FLOOR = "import click, mistune"
COMMANDS = ("lint", "wake", "status", "search", "log", "view", "close")
# `view` has none, since its page holds all that the project says.
MEGABYTE_LIMITS = {command: 150 for command in COMMANDS if command != "view"}
FRESH, MANY_FILES, LONG_HISTORY = "fresh", "2,000 files", "1,000 wrap-ups"
MOST_FILES, LONGEST_HISTORY = LARGEST_PROJECTS
_EDITS = ("remember", "forget", "undo", "thread add")
_LISTS = ("log", "tidy", "reflect", "thread list", "route list")
_SELDOM = ("thread close", "route add", "explain", "gather", "resolve", "upgrade")
_RULE = "|---|---|--:|--:|---|"


class Ratio(NamedTuple):
    timed: str
    against: str
    target: float | None = None


def _to_peer(peer: str, target: float | None = None, project: str = MANY_FILES) -> Ratio:
    return Ratio(f"lint, {project}", f"{peer}, {project}", target)


def _to_fresh(job: str, project: str, target: float | None = None) -> Ratio:
    return Ratio(f"{job}, {project}", f"{job}, {FRESH}", target)


RATIOS = {
    "Against the peers": [
        _to_peer("memory-lint", 0.5),
        _to_peer("skillsaw", 0.1),
        _to_peer("agsync", 0.5),
        _to_peer("rumdl", 0.9),
        _to_peer("rumdl", 0.65),
        _to_peer("rumdl", 0.5),
        _to_peer("agnix"),
        *(_to_peer(peer, project="20 files") for peer in PEERS),
    ],
    "Commands": [
        *(Ratio(f"{name}, {FRESH}", FLOOR, 1.6) for name in ("lint", "wake", "status")),
        *(Ratio(f"{name}, {FRESH}", FLOOR) for name in (*_LISTS, *_EDITS, *_SELDOM)),
        Ratio(f"close, {FRESH}", f"{FLOOR}, jsonschema", 1.5),
        *(
            Ratio(f"search, {project}", f"0.1.0's search, {project}", 1.5)
            for project in (FRESH, MANY_FILES, LONG_HISTORY)
        ),
        Ratio(f"search, {LONG_HISTORY}", f"lint, {FRESH}", 3),
        Ratio(f"view, {LONG_HISTORY}", f"lint, {LONG_HISTORY}", 5),
        Ratio(f"view, {MANY_FILES}", f"lint, {MANY_FILES}"),
        Ratio("run.py lint", f"lint, {FRESH}", 1.1),
        Ratio(".pmm/run lint", f"lint, {FRESH}", 1.1),
        Ratio("cookiecutter", "import cookiecutter.cli"),
        Ratio("init", "import cookiecutter.cli"),
    ],
    "Hooks": [
        Ratio(f"SessionStart, {FRESH}", FLOOR, 1.6),
        Ratio(f"prompt hook, {FRESH}", FLOOR, 1.3),
        Ratio(f"prompt hook, {LONG_HISTORY}", FLOOR, 2.5),
        Ratio(f"prompt hook, {MANY_FILES}", FLOOR),
        *(Ratio(f"Read hook, {p}", "python", 3) for p in (FRESH, MANY_FILES, LONG_HISTORY)),
        Ratio(f"Edit hook, other file, {FRESH}", "python", 3),
        Ratio(f"Edit hook, memory, {FRESH}", FLOOR, 1.6),
        *(Ratio(f"{name}, {FRESH}", FLOOR) for name in ("SessionEnd", "PreCompact", "PostCompact")),
    ],
    "Against a fresh project": [
        *(_to_fresh(job, MANY_FILES, 1.5) for job in ("SessionStart", "wake")),
        *(_to_fresh(job, LONG_HISTORY, 1.5) for job in ("SessionStart", "wake", "close")),
        _to_fresh("prompt hook", LONGEST_HISTORY, 1.3),
        *(_to_fresh(job, MOST_FILES) for job in ("SessionStart", "prompt hook")),
        *(_to_fresh(job, MOST_FILES) for job in ("close", "remember")),
        *(
            _to_fresh(job, project)
            for job in (*_LISTS, *_EDITS, "Edit hook, memory", "SessionEnd")
            for project in (MANY_FILES, LONG_HISTORY)
        ),
    ],
    "At ten times the size": [
        *(Ratio(f"{n}, {MOST_FILES}", f"{n}, {MANY_FILES}", 11) for n in (*COMMANDS, "tidy")),
        *(
            Ratio(f"{name}, {LONGEST_HISTORY}", f"{name}, {LONG_HISTORY}", 11)
            for name in (*COMMANDS, "tidy", "erase", "restore")
        ),
        Ratio(f"close of 1,000 threads, {FRESH}", f"close of 100 threads, {FRESH}", 11),
    ],
}


class Measurement(NamedTuple):
    seconds: float
    megabytes: float


def _row(timed: str, against: str, shown: str, value: float, target: float | None) -> str:
    if target is None:
        return f"| {timed} | {against} | {shown} | | |"
    verdict = "met" if value <= target else "**missed**"
    return f"| {timed} | {against} | {shown} | {target:g} | {verdict} |"


def table(results: dict[str, Measurement], setting: str) -> str:
    """Leaves out the ratios whose jobs weren't run."""
    lines = [
        "# Results",
        "",
        f"Written by `run.py`: {setting}. [The method](../docs/benchmarks.md).",
    ]
    for title, ratios in RATIOS.items():
        lines += ["", f"## {title}", "", "| Timed | Against | Ratio | Target | |", _RULE]
        for timed, against, target in ratios:
            if timed in results and against in results:
                ratio = results[timed].seconds / results[against].seconds
                lines.append(_row(timed, against, f"{ratio:.2f}", ratio, target))
    lines += ["", "## Peak memory", "", "| Command | On | MB | Target | |", _RULE]
    for command in COMMANDS:
        ran = (name for name in results if name.startswith(f"{command}, "))
        if name := max(ran, key=lambda name: results[name].megabytes, default=""):
            peak, project = results[name].megabytes, name.partition(", ")[2]
            lines.append(_row(command, project, f"{peak:.0f}", peak, MEGABYTE_LIMITS.get(command)))
    lines += ["", "## The longest waits", "", "| Timed | Seconds |", "|---|--:|"]
    ours = (name for name in results if name.partition(", ")[0] not in PEERS)
    for name in sorted(ours, key=lambda name: -results[name].seconds)[:10]:
        lines.append(f"| {name} | {results[name].seconds:.1f} |")
    return "\n".join(lines) + "\n"


def chart(results: dict[str, Measurement]) -> str:
    ours = results["lint, 2,000 files"].seconds
    ratios = {peer: results[f"{peer}, 2,000 files"].seconds / ours for peer in PEERS} | {"pmm": 1}
    scale = 400 / math.ceil(max(ratios.values()))
    parts = ['<text x="10" y="22" font-weight="bold">Time to lint 2,000 files (pmm = 1)</text>']
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda pair: pair[1])):
        top, width = 38 + 26 * row, max(2, ratio * scale)
        label = f"{name} (Rust)" if name in ("rumdl", "agnix") else name
        colour = "#1a7f37" if name == "pmm" else "#8c959f"
        parts += [
            f'<text x="10" y="{top + 14}">{label}</text>',
            f'<rect x="115" y="{top}" width="{width:.0f}" height="18" fill="{colour}"/>',
            f'<text x="{121 + width:.0f}" y="{top + 14}">{ratio:.1f}×</text>',
        ]
    size = 'width="580" height="200"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    )
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
