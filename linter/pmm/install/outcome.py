"""What happened to each file, in a word or a few."""

Outcome = dict[str, str]

KEPT_EDITED = "kept, as you have edited it"


def outcome_lines(outcome: Outcome) -> list[str]:
    """A line per file, with the files of the bundle as one."""
    lines: dict[str, None] = {}
    for path, what in sorted(outcome.items()):
        verb, comma, reason = what.partition(",")
        shown = ".pmm/" if path.startswith(".pmm/") and verb != "kept" else path
        lines[f"  {verb:<9} {shown}{comma}{reason}"] = None
    return list(lines)
