"""Any mix of commands, hooks and awkward text leaves lint clean, leaks nothing and loses nothing.

Each seed takes every step, in an order of its own. What is planted on the way has a word that
says what it is: a secret, a private sentence, a name to be erased, or text that must stay.
"""

import json
import random
import re
from datetime import date

import pytest

from pmm.front.cli.main import cli
from support import THREADS, TOKEN, run, sweep, wrap_up

AWKWARD = [
    "|", " | ", "\\|", "\\", "\n", "\r\n", "\n\n", "#", "\n## ", "\n- ", "<!--", "-->",
    " @x.md ", "OT-999", " OT-001 ", "[a](gone.md)", "[", "](", ")", "`", "``", "\n```\n", "🎉",
    " · ", "\n|---|\n", "\n<<<<<<< x\n", "---\n", "    ", "\n[... the rest is unchanged ...]\n",
    "\n[a]: gone.md\n", "'''", "\"", "2020-02-30", "Reopened 2999-01-01",
]  # fmt: skip
SECRET = rf"Xk7q\d+Lm2x9Z|GLX-\d{{6}}|{TOKEN}"
PRIVATE = r"(?i)private\d+z"
LOGINS, MINE = "memory/sales/terms.md", "memory/sales/mine.md"
IGNORED_DECISIONS = "memory/operations/decisions.md"


def bare(text):
    """Code spans, escapes and a date may be added around the words, but no character may go."""
    undated = text.replace(f"({date.today()})", "")
    return undated.translate(str.maketrans("", "", "`\\ \r\n↵"))


STEPS = []


def step(method):
    STEPS.append(method)
    return method


class Walk:
    def __init__(self, project, chance, has_git):
        self.project, self.chance, self.has_git = project, chance, has_git
        self.count, self.given, self.erased = 0, [], []
        self.typed = {}  # each secret that was typed into a file, and that file
        self.commands = set()
        self.is_private = 'sharing = "private"' in project.read("pmm.toml")
        project.replace("pmm.toml", "# closed_threads = 20", "closed_threads = 1")
        project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 8")
        project.replace(
            "pmm.toml", "# patterns = ['ACME-[0-9]{12}']", "patterns = ['GLX-[0-9]{6}']"
        )
        project.append("pmm.toml", 'secret = "warning"\n')  # so that lint is not what stops one
        project.append(LOGINS, "\n## Logins\n\n| Site | Password |\n|---|---|\n")
        project.append("memory/sales/CONTEXT.md", "- [mine.md](mine.md)\n").write(MINE, "# Mine\n")
        rules = project.read(".gitignore") if self.is_private else ""
        project.write(".gitignore", f"{rules}mine.md\n/{IGNORED_DECISIONS}\n")
        if not has_git:  # to ask what git would share, if it came
            run("git", "init", "--bare", "../later.git", cwd=project.path)
        self.commit()

    # What is planted.

    def word(self, kind="word"):
        self.count += 1
        return f"{kind}{self.count}z"

    def kept(self, kind="word"):
        self.given.append(self.word(kind))
        return self.given[-1]

    def text(self):
        before, after = (self.chance.choices(AWKWARD, k=self.chance.randint(0, 3)) for _ in "ab")
        self.given.append("".join([*before, self.word(), *after]))
        return self.given[-1]

    def password(self):
        """Only its column or its label gives it away."""
        self.count += 1
        return f"Xk7q{self.count}Lm2x9Z"

    def with_a_secret(self):
        table = f"| Site | Password |\n|---|---|\n| Shop | {self.password()} |"
        return f"Use these\n\n{table}\n\nand GLX-123456 or {TOKEN}"

    def typed_login(self):
        site, password = self.kept(), self.password()
        self.typed[password] = LOGINS
        self.project.replace(
            LOGINS, "Password |\n|---|---|\n", f"Password |\n|---|---|\n| {site} | {password} |\n"
        )
        return site

    # What is done, and what must hold after it.

    def pmm(self, *arguments, code=0, **options):
        self.commands.add(arguments[0])
        result = self.project.pmm(*arguments, **options)
        assert result.exit_code == code, result.output
        assert not re.findall("|".join([SECRET, *self.erased]), result.output, re.I)
        self.nothing_leaks()
        return result.output

    def wrap_up(self, *arguments, code=0, **keys):
        return self.pmm("close", "-", stdin=wrap_up(*arguments, **keys), code=code)

    def hook(self, name, session, **payload):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(self.project.path)}
        return self.pmm("hook", stdin=json.dumps(event | payload))

    def end(self, session, *said):
        """The session's transcript ends with the reply, and it has changed a file."""
        roles = ["user"] * (len(said) - 1) + ["assistant"]
        lines = [
            {"message": {"role": r, "content": text}} for r, text in zip(roles, said, strict=True)
        ]
        self.project.write("../transcript", "\n".join(map(json.dumps, lines)))
        self.hook("PostToolUse", session, tool_input={"file_path": str(self.project.path / "a.py")})
        self.hook("SessionEnd", session, transcript_path=str(self.project.path / "../transcript"))

    def commit(self):
        if self.has_git:
            self.project.commit()

    def thread(self, state):
        ids = [thread["id"] for thread in self.project.threads() if thread["state"] == state]
        if ids:
            return self.chance.choice(ids)
        self.add_thread() if state == "open" else self.close_thread()
        return self.thread(state)

    def files(self):
        """The project's, and pmm's own copies and notes."""
        root = self.project.path
        tops = [path for path in root.iterdir() if path.name not in (".git", ".claude")]
        paths = [*tops, *(path for top in [*tops, root / ".git/pmm"] for path in top.rglob("*"))]
        return {
            path.relative_to(root).as_posix(): path.read_text("utf-8")
            for path in paths
            if path.is_file() and path.suffix not in (".zip", ".pyc")
        }

    def nothing_leaks(self):
        where = [] if self.has_git else ["--git-dir=../later.git", "--work-tree=."]
        shared = self.project.git(*where, "ls-files", "-co", "--exclude-standard").stdout.split()
        for path, text in self.files().items():
            for secret in re.findall(SECRET, text):
                assert path.endswith(self.typed.get(secret, "nowhere")), (path, secret)
            assert path not in shared or not re.findall(PRIVATE, text), path
            assert not [name for name in self.erased if name in text.lower()], path

    def nothing_is_lost(self):
        everything = bare(self.project.all_text())
        assert [text for text in self.given if bare(text) not in everything] == []
        assert [found for found in self.project.findings() if found["rule"] != "secret"] == []

    # Everyday work.

    @step
    def close(self):
        self.wrap_up(
            self.text(),
            self.text(),
            worked_on=self.text(),
            lessons=[self.text()],
            decisions=[{"text": self.text(), "why": self.text(), "workspace": "sales"}],
            open_threads=[{"thread": self.text(), "context": self.text(), "priority": "high"}],
            diary={"work_done": self.text(), "context": self.kept("private")},
        )

    @step
    def add_thread(self):
        self.pmm("thread", "add", "--priority=high", f"--next={self.text()}", "--", self.text())

    @step
    def edit_thread(self):
        option = self.chance.choice(["title", "context", "next"])
        self.pmm("thread", "edit", self.thread("open"), f"--{option}={self.text()}")

    @step
    def close_thread(self):
        self.pmm("thread", "close", "--", self.thread("open"), self.text())

    @step
    def reopen_thread(self):
        self.pmm("thread", "reopen", self.thread("closed"))

    @step
    def read(self):
        for command in (
            "wake sales",
            "status",
            "log",
            "reflect",
            "search password",
            "explain",
            "tidy",
        ):
            self.pmm(*command.split())
        self.pmm("view", "--no-open")

    @step
    def add_and_remove_a_route(self):
        name = self.word("route")
        self.pmm("route", "add", name, "Some task")
        self.project.write(f"memory/{name}/mine.md", f"- {self.kept('private')}\n")
        self.pmm("route", "remove", name)

    @step
    def take_back_a_save(self):
        self.pmm("remember", word := self.word())
        self.pmm("undo")
        assert word not in self.project.all_text()

    # Secrets.

    @step
    def try_to_save_secrets(self):
        for secret in (TOKEN, "GLX-123456"):
            assert "diary.context" in self.wrap_up(diary={"context": secret}, code=1)
        row = f"| {self.word()} | {self.password()} |"
        self.pmm("remember", row, "--in", "sales/terms.md", "--section", "Logins", code=1)

    @step
    def retire_logins(self):
        self.pmm("search", site := self.typed_login())
        self.pmm("forget", site)
        row = f"| {self.typed_login()} | in the vault |"
        self.pmm("remember", row, "--in", "sales/terms.md", "--section", "Logins")

    @step
    def archive_a_thread_with_a_password(self):
        self.close_thread()
        above, heading, below = self.project.read(THREADS).partition("## Closed")
        lines = below.rstrip().split("\n")
        rows = [number for number, line in enumerate(lines) if line.startswith("|")]
        if "Password" not in lines[rows[0]]:
            self.typed[password := self.password()] = THREADS
            for number, cell in zip(rows, ["Password", "---", password, *[""] * 99], strict=False):
                lines[number] += f" {cell} |"
        self.project.write(THREADS, above + heading + "\n".join(lines) + "\n")
        self.close_thread()
        self.wrap_up(self.text())

    @step
    def forget_to_wrap_up(self):
        self.hook("SessionStart", session := self.word(), source="startup")
        self.hook(
            "UserPromptSubmit", session, prompt=f"{self.kept('private')} {self.with_a_secret()}"
        )
        self.hook("PreCompact", session)
        self.hook("PostCompact", session, compact_summary=self.with_a_secret())
        self.end(session, "Go on", self.with_a_secret())

    # Privacy.

    @step
    def retire_a_private_note(self):
        self.project.append(
            MINE, f"\n- {self.kept('private')}\n- {(old := self.kept('private'))}\n"
        )
        self.pmm("forget", old)

    @step
    def replace_shared_text_in_private(self):
        lessons = [self.kept(), self.kept()]
        decision = {"text": self.kept("private"), "replaces": lessons[0]}
        if not self.is_private:
            decision["workspace"] = "operations"
        fact = {"text": self.kept("private"), "file": "sales/mine.md", "replaces": lessons[1]}
        self.wrap_up(self.kept(), lessons=lessons)
        self.wrap_up(self.kept(), decisions=[decision], facts=[fact])

    @step
    def write_a_draft(self):
        path = f"planning/drafts/{self.word()}.md"
        self.project.write(path, self.kept("private"))
        self.hook("PostToolUse", "s", tool_input={"file_path": str(self.project.path / path)})

    @step
    def share_a_page(self):
        self.typed_login()
        self.project.append(MINE, f"\n- {self.kept('private')}\n")
        self.wrap_up(self.kept(), self.kept("private" if self.is_private else "word"))
        self.pmm("view", "--no-open", "--output", "../page.html")
        page = self.project.read("../page.html").lower()
        assert not re.findall("|".join([SECRET, "private[0-9]+z", *self.erased]), page, re.I)

    @step
    def reinstall_over_a_refused_wrap_up(self):
        self.project.write(".pmm/inbox/a.toml", wrap_up(mistyped=self.word("private")))
        self.add_thread()
        if self.has_git:  # a branch from before `init` has none of the .gitignore files
            self.project.commit().git("switch", "--orphan", self.word())
            found = self.project.git("ls-files", "-o", "--exclude-standard", ".pmm/inbox")
            assert found.stdout == ""
            self.project.git("switch", "main")
        self.pmm("uninstall")
        self.pmm("upgrade")
        self.pmm("close", ".pmm/inbox/a.toml", code=1)

    # Erasure, and what brings text back.

    def erase(self, name):
        self.pmm("erase", name, "--yes")
        self.erased.append(name)
        self.nothing_leaks()

    @step
    def erase_during_a_session(self):
        name, session = self.word("name"), self.word()
        said = f"{self.kept()} met {name.title()}"
        self.hook("SessionStart", session, source="startup")
        self.wrap_up(said, said, lessons=[said], open_threads=[said], diary={"context": said})
        self.project.write(f"planning/drafts/{self.word()}.md", said)
        self.hook("UserPromptSubmit", session, prompt=f"Erase {name}")
        self.erase(name)
        self.hook("UserPromptSubmit", session, prompt=f"Is {name} gone now?")
        self.end(session, f"Erase {name}", f"{name} is gone")

    @step
    def repair_a_loss_after_an_erasure(self):
        if not self.has_git:
            return
        name, word, path = self.word("name"), self.kept(), "memory/sales/decisions.md"
        self.project.append(path, f"\n## {date.today()} | {word} went to {name} for good\n")
        self.commit()
        self.erase(name)
        self.commit()
        self.project.replace(path, f"\n## {date.today()} | {word} went to [removed] for good\n", "")
        self.pmm("lint", "--fix", "--base", "HEAD^")
        self.commit()

    @step
    def merge_a_branch_from_before_an_erasure(self):
        if not self.has_git:
            return
        name, branch = self.word("name"), self.word()
        self.pmm("remember", f"{self.kept()} knows {name} well", "--in", "sales/terms.md")
        self.project.commit().git("switch", "-c", branch)
        self.pmm("remember", f"{self.kept()} rang {name}", "--in", "sales/terms.md")
        self.project.commit().git("switch", "main")
        self.erase(name)
        assert self.project.commit().git("merge", branch, check=False).returncode
        self.pmm("resolve")
        self.commit()

    @step
    def work_on_a_branch_with_notes(self):
        if not self.has_git:
            return
        branch, old, secret = self.word(), self.kept(), self.kept("private")
        self.project.replace("pmm.toml", "# branch_notes", "branch_notes")
        self.project.commit().git("switch", "-c", branch)
        facts = [{"file": "sales/terms.md", "text": text} for text in (self.text(), f"{old} is so")]
        self.wrap_up(lessons=[self.text()], facts=[*facts, {"file": MINE, "text": secret}])
        self.pmm("remember", "--replaces", f"{old} is so", "--", self.text())
        self.pmm("forget", secret)
        self.project.commit().git("switch", "main")
        self.project.git("merge", branch)
        assert "Gathered" in self.pmm("gather")
        self.project.replace("pmm.toml", "branch_notes", "# branch_notes").commit()

    @step
    def clean_and_restore(self):
        self.write_a_draft()
        self.wrap_up(self.text())
        if self.has_git:
            self.project.commit().git("clean", "-fdx")
            assert "gone missing" in self.pmm("wake")
        self.pmm("restore")


@pytest.mark.parametrize("seed", sweep(range(16), quick=1))
def test_no_mix_of_operations_leaks_or_loses_text(generated, tmp_path, seed):
    sharing, has_git = [("private", True), ("shared", False), ("shared", True), ("private", False)][
        seed % 4
    ]
    project = generated(tmp_path / "demo", "session_window=2", f"sharing={sharing}", bundle=True)
    chance = random.Random(seed)
    walk = Walk(project, chance, has_git)
    steps = STEPS + chance.choices(STEPS, k=seed)
    for take in chance.sample(steps, len(steps)):
        print(take.__name__)  # shown if it fails
        take(walk)
        walk.nothing_is_lost()
    walk.share_a_page()
    assert not has_git or set(cli.list_commands(None)) - walk.commands <= {"init", "adopt", "mcp"}
