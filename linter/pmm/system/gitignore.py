"""What git ignores, or will once there is a repository, and lines for its ignore files."""

import re
from collections.abc import Collection, Iterator

from pmm.system.git import Git
from pmm.system.tree import Tree, UnreadableError, leaves_project

_PIECE = r"\\.|(?<![^/])\*\*+(?:/|$)|\*|\[[!^]?\]?[^\]]*\]|."


def ignored_among(tree: Tree, paths: Collection[str]) -> set[str]:
    """Those that git leaves out. Where it can't say, the project's .gitignore files do."""
    # Git refuses the whole question if one path lies behind a link.
    real = {path: tree.target(path) if tree.is_link(path) else path for path in paths}
    asked = {path for path in real.values() if not leaves_project(path)}
    found = Git(tree.root).ignored_if_known(asked)
    if found is None:
        found = _by_the_rules(tree, asked)
    return {path for path in paths if real[path] in found}


def _by_the_rules(tree: Tree, paths: set[str]) -> set[str]:
    """Not by pathspec: where rules are negated or nested, it shares files that git ignores."""
    rules: dict[str, list[tuple[re.Pattern[str], bool]]] = {}

    def is_ignored(path: str) -> bool:
        folders = [path[: slash.start()] for slash in re.finditer("(?<=/)", path)]
        for depth, place in enumerate([*folders, path]):
            verdict = False
            for folder in ["", *folders[:depth]]:
                if folder not in rules:
                    rules[folder] = list(_rules_in(tree, f"{folder}.gitignore"))
                for pattern, ignores in rules[folder]:
                    if pattern.fullmatch(place[len(folder) :]):
                        verdict = ignores
            if verdict:  # nothing in an ignored folder can be brought back
                return True
        return False

    return set(filter(is_ignored, paths))


def _rules_in(tree: Tree, path: str) -> Iterator[tuple[re.Pattern[str], bool]]:
    """Each pattern, for paths whose folders end in a slash, and whether it ignores them."""
    try:
        text = tree.read_bytes(path).decode("utf-8-sig", errors="replace")
    except UnreadableError:
        return
    for line in text.splitlines():
        rule = re.sub(r"(?<!\\) +$", "", line).removeprefix("!")
        if not rule or line.startswith("#"):
            continue
        name = rule.removesuffix("/")
        start = "" if "/" in name else "(?:.*/)?"
        end = "/" if rule.endswith("/") else "/?"
        body = "".join(map(_as_regex, re.findall(_PIECE, name.removeprefix("/"))))
        try:
            # Git ignores letter case on the disks that most people have.
            yield re.compile(f"(?i){start}{body}(?<!/){end}"), not line.startswith("!")
        except re.error:
            continue  # such as [z-a], which matches nothing


def _as_regex(piece: str) -> str:
    if piece.startswith("**"):
        return "(?:.*/)?" if piece.endswith("/") else ".*"
    if piece.startswith("[") and len(piece) > 2:
        members = re.escape(piece[1:-1].lstrip("!^")).replace("\\-", "-")
        return f"(?!/)[{'^' * (piece[1] in '!^')}{members}]"
    return {"*": "[^/]*", "?": "[^/]"}.get(piece) or re.escape(piece[-1])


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
