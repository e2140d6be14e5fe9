"""Lines for git's ignore files."""

import re


def pattern_for(path: str) -> str:
    """The pattern that matches this path alone, whatever characters are in it."""
    return "/" + re.sub(r"[\\*?\[]| $", lambda special: f"\\{special[0]}", path)


def with_block(text: str, name: str, patterns: list[str], keep: bool = False) -> str:
    """`text` with `patterns` between two comments. With `keep`, those that were there stay too."""
    opening, closing = f"# {name}", f"# end of {name}"
    lines, start, end = text.splitlines(), None, None
    if opening in lines and closing in lines[lines.index(opening) :]:
        start = lines.index(opening)
        end = lines.index(closing, start)
    old = []
    if start is not None:
        old = lines[start + 1 : end]
    if keep:
        wanted = list(dict.fromkeys(old + patterns))
    else:
        wanted = patterns
    if wanted == old:
        return text
    block = []
    if wanted:
        block = [opening, *wanted, closing]
    if start is None or end is None:
        lines = lines + block
    else:
        lines = lines[:start] + block + lines[end + 1 :]
    return "".join(f"{line}\n" for line in lines)
