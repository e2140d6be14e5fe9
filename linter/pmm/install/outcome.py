"""What happened to each file, in a word or a few."""

Outcome = dict[str, str]

KEPT_EDITED = "kept, as you have edited it"
_PLAIN_CHANGES = ("created", "updated", "removed")


def outcome_lines(outcome: Outcome) -> list[str]:
    """A line per file, with the files of the bundle as one."""
    bundle = {p: w for p, w in outcome.items() if p.startswith(".pmm/") and w in _PLAIN_CHANGES}
    shown = {path: what for path, what in outcome.items() if path not in bundle}
    if changes := set(bundle.values()):
        shown[".pmm/"] = changes.pop() if len(changes) == 1 else "updated"
    lines = []
    for path, what in sorted(shown.items()):
        verb, comma, reason = what.partition(",")
        lines.append(f"  {verb:<9} {path}{comma}{reason}")
    return lines
