"""Asks git questions. Where there is no git or no repository, every answer is empty."""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pmm.system.clone import repository_top

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Git's defaults, for each setting that would change what is read here.
_SETTINGS = """
    color.ui=never color.branch=never color.diff=never color.grep=never color.status=never
    column.ui=never i18n.logOutputEncoding=UTF-8 submodule.recurse=false
    diff.autoRefreshIndex=true diff.mnemonicPrefix=false diff.noprefix=false diff.relative=false
    diff.renames=true diff.srcPrefix=a/ diff.dstPrefix=b/
    grep.column=false grep.fullName=false grep.lineNumber=false
    log.follow=false log.showRoot=true log.showSignature=false
    status.branch=false status.showUntrackedFiles=normal
"""
# Git gives these to its own hooks, where they hold only at the top of one checkout.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


def git_environment() -> dict[str, str]:
    """The user's, less what would point git elsewhere or change how it reads a path."""
    return {
        name: value
        for name, value in os.environ.items()
        if name not in _LOCATIONS and not name.endswith("_PATHSPECS")
    }


class Git:
    """All paths are relative to `root`, which may be below the repository's top."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.top = repository_top(root)
        # Whether a partial clone may download old versions. Only where the user has asked for them.
        self.may_fetch = False

    @property
    def subfolder(self) -> str:
        """Where the root is inside a monorepo, if it is."""
        inside = os.path.relpath(self.root, self.top or self.root)
        if inside == ".":
            return ""
        return inside.replace(os.sep, "/")

    def run(self, *arguments: str, stdin: str = "") -> bytes | None:
        """Git's output, or None when it fails."""
        result = self._call(arguments, stdin)
        if result and not result.returncode:
            return result.stdout
        return None

    def _call(self, arguments: Sequence[str], stdin: str) -> "CompletedProcess[bytes] | None":
        if self.top is None:
            return None
        import subprocess

        settings = (part for setting in _SETTINGS.split() for part in ("-c", setting))
        environment = git_environment()
        if not self.may_fetch:  # a git that doesn't know the first is stopped by the second
            environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        try:
            return subprocess.run(
                ["git", "--no-optional-locks", *settings, *arguments],
                cwd=self.root,
                env=environment,
                input=os.fsencode(stdin),
                capture_output=True,
                check=False,
            )
        except OSError:
            return None

    def refusal(self) -> str:
        """Why git won't work in this repository, as when another user owns it. Usually nothing."""
        result = self._call(["rev-parse", "--git-dir"], "")
        if result and result.returncode:
            return result.stderr.decode(errors="replace").strip()
        return ""

    def text(self, *arguments: str) -> str:
        return (self.run(*arguments) or b"").decode(errors="replace").strip()

    def paths(self, command: str, *arguments: str, stdin: str = "") -> list[str]:
        output = self.run(command, "-z", *arguments, stdin=stdin) or b""
        return os.fsdecode(output).split("\0")[:-1]

    def index_paths(self, listing: str) -> set[str]:
        """The paths in a listing that puts modes and stages first, such as `--unmerged`."""
        return {line.partition("\t")[2] for line in self.paths("ls-files", listing)}

    def commit(self, name: str) -> str | None:
        return (
            self.text("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")
            or None
        )

    @cached_property
    def head(self) -> str | None:
        return self.commit("HEAD")

    def changed_since(self, commit: str, *places: str) -> list[str] | None:
        """Files that differ between `commit` and the working tree, or None without that commit."""
        options = ("-z", "--name-only", "--no-renames", "--relative")
        output = self.run("diff", *options, commit, "--", *places)
        if output is None:
            return None
        return os.fsdecode(output).split("\0")[:-1]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        return self.ignored_if_known(paths) or set()

    def ignored_if_known(self, paths: Iterable[str]) -> set[str] | None:
        """None where git is missing, has no repository, or refuses."""
        # A rule such as `build/` can't tell that a missing path is a folder, so ask about a child.
        asked = {f"./{p}" if os.path.splitext(p)[1] else f"./{p}/x": p for p in paths}
        if not asked:
            return set()
        result = self._call(["check-ignore", "-z", "--stdin"], "\0".join([*asked, ""]))
        if not result or result.returncode > 1:  # 1 says that none is ignored
            return None
        return {asked[name] for name in os.fsdecode(result.stdout).split("\0") if name in asked}

    def way_back(self, path: str) -> str:
        """The command that brings back a missing file. A sparse checkout may be leaving it out."""
        if self.text("ls-files", "-t", "--", f":(literal){path}").startswith("S"):
            return f"git sparse-checkout add {path.partition('/')[0]}"
        return f"git restore {path}"

    def other_checkouts(self) -> list[str]:
        """The top folders of the clone's other worktrees."""
        listed = os.fsdecode(self.run("worktree", "list", "--porcelain") or b"").splitlines()
        tops = (line.removeprefix("worktree ") for line in listed if line.startswith("worktree "))
        return [t for t in tops if os.path.isdir(t) and not os.path.samefile(t, self.top or t)]

    def submodules(self, folders: Collection[str]) -> tuple[str, ...]:
        """The submodules in these folders, each with a closing slash."""
        listed = self.paths("ls-files", "--stage", "--", *(f":(literal){f}" for f in folders))
        return tuple(
            f"{line.partition(chr(9))[2]}/" for line in listed if line.startswith("160000")
        )

    def files_at(self, revision: str, paths: Sequence[str]) -> dict[str, bytes]:
        """The content that `paths` have at a commit, or at an index stage such as `:2`."""
        names = {f"{revision}:./{path}": path for path in paths if "\n" not in path}
        return {names[name]: data for name, data in self._blobs(list(names)).items()}

    def versions_of(self, path: str, most: int) -> list[bytes]:
        """A file as its latest commits have left it, newest first."""
        commits = self.text("rev-list", f"-{most}", "HEAD", "--", f":(literal){path}").split()
        return list(self._blobs([f"{commit}:./{path}" for commit in commits]).values())

    def _blobs(self, names: list[str]) -> dict[str, bytes]:
        asked = "".join(f"{name}\n" for name in names)
        if not names or not (result := self._call(["cat-file", "--batch"], asked)):
            return {}
        blobs, output, position = {}, result.stdout, 0
        for name in names:
            if position >= len(output):  # git has stopped at a version that a partial clone lacks
                break
            end = output.index(b"\n", position)
            *_, kind, size = output[position:end].split()
            position = end + 1
            if size.isdigit():
                if kind == b"blob":
                    blobs[name] = output[position : position + int(size)]
                position += int(size) + 1
        return blobs
