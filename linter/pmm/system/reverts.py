"""Tells a revert by what it changes. Its message can't decide: a squash may replace that."""

from collections import Counter
from collections.abc import Collection

from pmm.system.git import Git


def undone_commits(git: Git, base: str, lines: Collection[tuple[str, int]]) -> list[str]:
    """Of the commits that wrote these lines of the base's files, those that HEAD has taken back."""
    if git.commit(base) == git.head:
        return []
    blame = ("blame", "-s", "-l", "--ignore-revs-file=", base, "--")
    blamed = {path: git.text(*blame, path).split("\n") for path in {path for path, _ in lines}}
    commits = {row.partition(" ")[0] for path, n in lines for row in blamed[path][n - 1 : n]}
    return [commit for commit in sorted(commits) if _is_undone(git, commit, base)]


def speaks_of_a_revert(git: Git, base: str) -> bool:
    search = ("-1", "--format=%h", "-i", "--grep=revert", f"{base}..HEAD")
    return bool(git.text("log", *search) or git.commit("REVERT_HEAD"))


def _is_undone(git: Git, commit: str, base: str) -> bool:
    """Whether each file that it changed has changed back, at least in part."""
    paths = git.paths("diff", "--name-only", "--no-renames", "--relative", f"{commit}^", commit)
    versions = [git.files_at(each, paths) for each in (f"{commit}^", commit, base, "HEAD")]
    for path in paths:
        before, after, then, now = (_lines(version.get(path, b"")) for version in versions)
        added, removed = after - before, before - after
        is_outdated = added and not added & then  # so there is nothing left to take back
        has_gone_back = added & (then - now) or removed & (now - then)
        if (added or removed) and not is_outdated and not has_gone_back:
            return False
    return bool(paths)


def _lines(data: bytes) -> Counter[bytes]:
    return Counter(line for line in data.splitlines() if line.strip())
