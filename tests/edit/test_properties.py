"""Any mix of commands and awkward text leaves lint clean, and all text findable."""

import itertools
from datetime import date

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support import sweep

AWKWARD = [
    "|", " | ", "\\|", "\\", "\n", "\r\n", "\n\n", "#", "\n## ", "\n- ", "<!--", "-->",
    " @x.md ", "OT-999", " OT-001 ", "[a](gone.md)", "[", "](", ")", "`", "``", "\n```\n", "🎉",
    " · ", "\n|---|\n", "\n<<<<<<< x\n", "---\n", "    ", "\n[... the rest is unchanged ...]\n",
    "\n[a]: gone.md\n", "'''", "\"", "2020-02-30", "Reopened 2999-01-01",
]  # fmt: skip
noise = st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join)
texts = st.tuples(noise, noise)
picks = st.integers(0, 99)


def bare(text):
    """Code spans, escapes and a date may be added around the words, but no character may go."""
    undated = text.replace(f"({date.today()})", "")
    return undated.translate(str.maketrans("", "", "`\\ \r\n↵"))


@pytest.mark.parametrize("examples", sweep([4, 25], quick=1))
def test_commands_keep_lint_clean_and_text_findable(generated, tmp_path, examples):
    folders = itertools.count()

    class Memory(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.project = generated(tmp_path / str(next(folders)), "session_window=2")
            self.project.replace("pmm.toml", "# closed_threads = 20", "closed_threads = 1")
            self.project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 8")
            self.given = []

        def text(self, around):
            self.given.append(f"{around[0]}word{len(self.given)}z{around[1]}")
            return self.given[-1]

        def ids(self, state):
            return [thread["id"] for thread in self.project.threads() if thread["state"] == state]

        def one(self, state, pick):
            return self.ids(state)[pick % len(self.ids(state))]

        @rule(given=st.tuples(*[texts] * 9))
        def close(self, given):
            title, now, worked_on, lesson, decision, why, thread, context, diary = map(
                self.text, given
            )
            self.project.close(
                title,
                now,
                worked_on=worked_on,
                lessons=[lesson],
                decisions=[{"text": decision, "why": why, "workspace": "sales"}],
                open_threads=[{"thread": thread, "context": context, "priority": "high"}],
                diary={"work_done": diary},
            )

        @rule(title=texts, action=texts)
        def add(self, title, action):
            self.project.ok(
                "thread",
                "add",
                "--priority=high",
                f"--next={self.text(action)}",
                "--",
                self.text(title),
            )

        @precondition(lambda self: self.ids("open"))
        @rule(pick=picks, given=texts, option=st.sampled_from(["title", "context", "next"]))
        def edit(self, pick, given, option):
            self.project.ok(
                "thread", "edit", self.one("open", pick), f"--{option}={self.text(given)}"
            )

        @precondition(lambda self: self.ids("open"))
        @rule(pick=picks, given=texts)
        def close_thread(self, pick, given):
            self.project.ok("thread", "close", "--", self.one("open", pick), self.text(given))

        @precondition(lambda self: self.ids("closed"))
        @rule(pick=picks)
        def reopen(self, pick):
            self.project.ok("thread", "reopen", self.one("closed", pick))

        @invariant()
        def lint_is_clean(self):
            assert self.project.findings() == []

        @invariant()
        def all_text_is_there(self):
            everything = bare(self.project.all_text())
            assert [text for text in self.given if bare(text) not in everything] == []

    run_state_machine_as_test(
        Memory, settings=settings(max_examples=examples, stateful_step_count=15)
    )
