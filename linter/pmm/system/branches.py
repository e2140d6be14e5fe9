"""The branches that a clone knows of. Nothing here uses the network."""

import posixpath
from collections.abc import Collection, Sequence
from functools import cached_property

from pmm.system.git import Git

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


def _name_of(ref: str) -> str:
    """`refs/heads/a/b` and `refs/remotes/origin/a/b` are both `a/b`."""
    return ref.split("/", 2 + ref.startswith("refs/remotes/"))[-1]


class Branches:
    def __init__(self, git: Git) -> None:
        self._git = git

    @cached_property
    def _listed(self) -> list[list[str]]:
        """Each ref, what it points to, and a star if it is checked out. The newest come first."""
        options = ("--format=%(refname) %(symref) %(HEAD)", "--sort=-committerdate")
        listing = self._git.text("for-each-ref", *options, "refs/heads", "refs/remotes")
        return [f"{line}  ".split(" ")[:3] for line in listing.splitlines()]

    @property
    def refs(self) -> list[str]:
        return [ref for ref, target, _ in self._listed if not target]

    @property
    def current(self) -> str:
        """Empty where no branch is checked out."""
        return next((_name_of(ref) for ref, _, star in self._listed if star), "")

    @cached_property
    def default(self) -> str:
        """As a remote names it, or else the usual one, or the only one. Failing those, nothing."""
        heads = {ref: _name_of(target) for ref, target, _ in self._listed if target}
        names = set(map(_name_of, self.refs))
        likeliest = [heads.get("refs/remotes/origin/HEAD", ""), *heads.values(), *_USUAL_DEFAULTS]
        if len(names) == 1:
            likeliest += names
        return next((name for name in likeliest if name in names), "")

    @property
    def is_on_default(self) -> bool:
        """Also where there is no commit yet, or no repository."""
        return not self.refs or (bool(self.current) and self.current == self.default)

    @property
    def default_refs(self) -> list[str]:
        return [ref for ref in self.refs if _name_of(ref) == self.default]

    @property
    def other_refs(self) -> list[str]:
        return [ref for ref in self.refs if _name_of(ref) != self.current]

    def history(self, refs: Sequence[str], *options: str) -> str:
        """`git log` of these. There may be more of them than a command line holds."""
        if not refs:
            return ""
        listed = "".join(f"{ref}\n" for ref in refs)
        output = self._git.run("log", "--stdin", *options, stdin=listed) or b""
        return output.decode(errors="replace").strip()

    def ever_had(self, refs: Sequence[str], paths: Collection[str]) -> set[str]:
        """Those of `paths` that a commit of these has added, even if a later one removed them."""
        if not paths:
            return set()
        folders = {f":(literal){posixpath.dirname(path)}" for path in paths}
        options = ("-z", "--format=", "--name-only", "--no-renames", "--relative", "--full-history")
        return set(self.history(refs, *options, "--", *folders).split("\0")).intersection(paths)
