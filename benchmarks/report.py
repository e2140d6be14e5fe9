"""One run's timings as ratios: a table against the targets, and a chart against the peers."""

import math
from typing import NamedTuple

PEERS = ("memory-lint", "skillsaw", "agsync", "rumdl", "agnix")
FLOOR = "click, mistune"
COMMANDS = ("lint", "wake", "status", "search", "close")
MEGABYTE_LIMIT = 150

# (what is timed, what it is compared with, the target if there is one)
RATIOS: list[tuple[str, str, float | None]] = [
    *(
        ("lint, 2,000 files", f"{peer}, 2,000 files", target)
        for peer, target in zip(PEERS, (0.5, 0.1, 0.5, 1, None), strict=True)
    ),
    *(("lint, 20 files", f"{peer}, 20 files", None) for peer in PEERS),
    *((f"{command}, fresh", FLOOR, 1.6) for command in COMMANDS[:3]),
    ("SessionStart", FLOOR, 1.6),
    ("PostToolUse, memory", FLOOR, 1.6),
    ("PostToolUse, other", "python", 3),
    ("close, fresh", f"{FLOOR}, jsonschema", 1.5),
    ("wake, 1,000 wrap-ups", "wake, fresh", 1.5),
    ("close, 1,000 wrap-ups", "close, fresh", 1.5),
    ("search, 1,000 wrap-ups", "lint, fresh", 3),
    ("run.py lint", "lint, fresh", 1.1),
    ("cookiecutter", "import cookiecutter", None),
    ("init", "import cookiecutter", None),
    *((f"{c}, 20,000 files", f"{c}, 2,000 files", 11) for c in COMMANDS),
    *((f"{c}, 10,000 wrap-ups", f"{c}, 1,000 wrap-ups", 11) for c in COMMANDS),
]


class Measurement(NamedTuple):
    seconds: float
    megabytes: float


def _verdict(value: float, target: float | None) -> str:
    return f"{target:g} | {'met' if value <= target else '**missed**'}" if target else " | "


def table(results: dict[str, Measurement], setting: str) -> str:
    lines = [
        "# Results",
        "",
        f"Written by `run.py`: {setting}. [The method](../docs/benchmarks.md).",
        "",
    ]
    lines += ["| Timed | Against | Ratio | Target | |", "|---|---|--:|--:|---|"]
    for timed, against, target in RATIOS:
        ratio = results[timed].seconds / results[against].seconds
        lines.append(f"| {timed} | {against} | {ratio:.2f} | {_verdict(ratio, target)} |")
    peak, name = max((m.megabytes, n) for n, m in results.items() if n.startswith(COMMANDS))
    lines.append(f"| Peak memory in MB | {name} | {peak:.0f} | {_verdict(peak, MEGABYTE_LIMIT)} |")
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
