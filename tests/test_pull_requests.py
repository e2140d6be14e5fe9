"""Three clones and a host, with plain git, through 50 overlapping pull requests."""

import json
import random
import re
from collections import Counter

import pytest

from support import Folder

WORKSPACES = ("sales", "marketing", "operations")
MARK = r"item\d+z"


class PullRequest:
    def __init__(self, clone, branch, parent):
        self.clone, self.branch, self.parent = clone, branch, parent
        self.added, self.replaced = [], []
        self.only_adds, self.is_a_parent = True, False
        self.reverts = self.commits = None


class Team:
    def __init__(self, project, chance):
        self.host, self.chance = project, chance
        project.replace("pmm.toml", "# branch_notes", "branch_notes")
        project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 25").commit()
        self.clones = [Folder(project.path.parent / name) for name in ("one", "two", "three")]
        for clone in self.clones:
            project.git("clone", ".", clone.path)
        self.open, self.merged, self.abandoned = [], [], []
        self.live, self.gone, self.reverted = set(), set(), set()
        self.marks, self.seen = 0, Counter()

    def mark(self, request):
        self.marks += 1
        request.added.append(f"item{self.marks}z")
        return request.added[-1]

    # What an author does.

    def start(self, number):
        clone, roll = self.chance.choice(self.clones), self.chance.random()
        own = [each for each in self.open if each.clone is clone and each.only_adds]
        parent = own[-1] if own and roll < 0.3 else None
        request = PullRequest(clone, f"change-{number}", parent)
        clone.git("fetch")
        clone.git("switch", "-c", request.branch, parent.branch if parent else "origin/main")
        if parent:
            parent.is_a_parent = True
            self.seen["stacked"] += 1
        if roll > 0.88 and "Gathered" in clone.ok("gather"):
            request.only_adds = False
            self.seen["gathering"] += 1
        elif not (0.76 < roll <= 0.88 and self.revert(request)):
            self.work(request, corrects=0.55 < roll <= 0.76)
        clone.commit(request.branch).git("push", "origin", request.branch)
        self.open.append(request)

    def work(self, request, corrects):
        clone, workspace = request.clone, self.chance.choice(WORKSPACES)
        clone.write(f"src/{request.branch}.py", f"print('{request.branch}')\n")
        name = self.chance.choice(["rules", "processes", "findings"])
        kinds = {
            "lessons": lambda mark: f"Mind {mark}",
            "facts": lambda mark: self.chance.choice(
                [
                    {"file": f"{workspace}/{name}.md", "text": f"Mind {mark}"},
                    {"file": "sales/contacts.md", "row": {"Name": mark}},
                ]
            ),
            "decisions": lambda mark: {"text": f"Choose {mark}", "workspace": workspace},
        }
        chosen = self.chance.sample(sorted(kinds), self.chance.randint(1, 3))
        clone.close(request.branch, **{kind: [kinds[kind](self.mark(request))] for kind in chosen})
        known = sorted(set(re.findall(f"Mind ({MARK})", live_text(clone))) & self.live)
        if corrects and known:
            request.only_adds, request.replaced = False, [self.chance.choice(known)]
            clone.ok("remember", f"Mind {self.mark(request)}", "--replaces", request.replaced[0])
            self.seen["correcting"] += 1
        elif not request.parent:
            changed = clone.git("status", "--porcelain", "-uall", "memory", "MEMORY.md").stdout
            assert re.fullmatch(r"\?\? memory/new/\S+\n", changed)

    def revert(self, request):
        plain = [m for m in self.merged[-4:] if m.only_adds and not m.is_a_parent and not m.parent]
        if not plain:
            return False
        target = plain[-1]
        self.merged.remove(target)
        is_a_merge = self.host.git("rev-parse", f"{target.commits}^2", check=False).returncode == 0
        options = ["-m", "1"] * is_a_merge
        if request.clone.git(
            "revert", "--no-edit", *options, target.commits, check=False
        ).returncode:
            request.clone.git("revert", "--abort")
            return False
        request.only_adds, request.reverts = False, target
        return True

    # What the host does.

    def finish(self):
        request = self.chance.choice([each for each in self.open if each.parent not in self.open])
        self.open.remove(request)
        is_orphaned = request.parent in self.abandoned
        if is_orphaned or self.chance.random() < 0.12 or not self.merge(request):
            self.abandoned.append(request)
            return
        self.merged.append(request)
        self.live = self.live.union(request.added).difference(request.replaced)
        self.gone.update(request.replaced)
        if request.reverts:
            self.live -= set(request.reverts.added)
            self.reverted.update(request.reverts.added)
            self.seen["reverted"] += 1

    def merge(self, request):
        host, how = self.host, self.chance.choice(["merge", "squash", "rebase"])
        before = host.git("rev-parse", "HEAD").stdout.strip()
        if not self.press_the_button(request, how):
            self.seen["conflict"] += 1
            if not self.update(request):
                return False
            assert self.press_the_button(request, "squash")
        self.seen[how] += 1
        request.commits = host.git("rev-parse", "HEAD").stdout.strip()
        host.ok("lint", "--base", before)
        return True

    def press_the_button(self, request, how):
        host, branch = self.host, request.branch
        if how == "rebase":
            host.git("switch", "--detach", branch)
            failed = host.git("rebase", "main", check=False).returncode
        else:
            option = "--squash" if how == "squash" else "--no-ff"
            failed = host.git("merge", option, "--no-commit", branch, check=False).returncode
        if failed:
            self.check_conflict(request)
            host.git(*["rebase", "--abort"] if how == "rebase" else ["reset", "--hard"])
            host.git("switch", "main")
        elif how == "rebase":
            host.git("switch", "-C", "main")
        else:
            host.commit(f"Pull request {branch}")
        return not failed

    def check_conflict(self, request):
        assert not request.only_adds or request.parent
        base = self.host.git("merge-base", "main", request.branch).stdout.strip()
        for path in self.host.git("diff", "--name-only", "--diff-filter=U").stdout.split():
            ours, theirs = (self.lines_changed(base, s, path) for s in ("main", request.branch))
            assert ours & theirs, path

    def lines_changed(self, base, side, path):
        """Each by the gaps above and below it, so that neighbours have one in common."""
        diff = self.host.git("diff", "-U0", "--no-renames", base, side, "--", path).stdout
        gaps = set()
        for first, length in re.findall(r"(?m)^@@ -(\d+)(?:,(\d+))? ", diff):
            first, length = int(first), int(length or 1)
            gaps.update(range(first - 1, first + length) if length else [first])
        return gaps

    def update(self, request):
        """The author merges main. Two corrections of one line need a person, who gives up."""
        clone = request.clone
        clone.git("switch", request.branch)
        clone.git("pull", "--no-rebase", "--no-commit", "origin", "main", check=False)
        if clone.pmm("resolve").exit_code or self.gone.intersection(request.replaced):
            assert self.gone.intersection(request.replaced)
            clone.git("reset", "--hard")
            return False
        clone.commit().git("push", "origin", request.branch)
        return True


def live_text(folder):
    """The shared memory, without what is retired."""
    paths = [folder.path / "MEMORY.md", *sorted((folder.path / "memory").rglob("*.md"))]
    shared = (p for p in paths if not {"archive", "sessions", "diary"} & set(p.parts[-3:]))
    return "".join(p.read_text("utf-8").partition("# For the archive")[0] for p in shared)


def places_of(folder, mark):
    hits = json.loads(folder.ok("search", mark, "--format=json"))["results"]
    return [hit for hit in hits if mark in hit["text"] and "Replaced by" not in hit["text"]]


def play(project, seed):
    team = Team(project, random.Random(seed))
    for number in range(50):
        team.start(number)
        while len(team.open) > team.chance.randint(2, 5):
            team.finish()
    while team.open:
        team.finish()
    return team


@pytest.mark.slow
def test_fifty_overlapping_pull_requests(make, tmp_path):
    team = play(make("sharing=private"), seed=1)
    kinds = {"merge", "squash", "rebase", "stacked", "gathering", "correcting", "reverted"}
    assert kinds <= team.seen.keys() and team.abandoned
    team.host.git("clone", ".", tmp_path / "newcomer")
    newcomer = Folder(tmp_path / "newcomer")
    for mark in sorted(team.live):
        current = [hit for hit in places_of(newcomer, mark) if not hit["retired"]]
        assert [hit["branch"] for hit in current] == [None], mark
    for request in team.abandoned:
        for mark in request.added[: len(request.added) - len(request.replaced)]:  # in its note
            assert places_of(newcomer, mark)[0]["branch"].startswith("origin/"), mark
    newcomer.ok("gather")
    times = Counter(re.findall(MARK, live_text(newcomer)))
    # A revert leaves what has been gathered meanwhile.
    assert set(times.values()) == {1} and team.live <= times.keys() <= team.live | team.reverted
    assert newcomer.rules() == []
