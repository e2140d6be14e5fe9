"""What a rule is, and what it yields."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from pmm.memory.memory import Memory

ERROR = "error"
WARNING = "warning"

# The files worth reading: all of them for `lint`, and only a few for a hook or an edit's guard.
Focus = Collection[str]


class Problem(NamedTuple):
    path: str
    line: int
    message: str
    help: str
    advisory: bool = False  # a warning by default: the file never signed up to this rule
    subject: str = ""  # what it is about, where code needs to know


Check = Callable[[Memory], Iterable[Problem]]
FocusedCheck = Callable[[Memory, Focus], Iterable[Problem]]


class Rule(NamedTuple):
    name: str
    severity: str
    check: FocusedCheck
    whole_file: bool
    docstring: str

    @property
    def manual(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.docstring)

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]

    @property
    def description(self) -> str:
        """The summary and the reason for the rule, on one line."""
        return " ".join(self.manual.partition("\n\nExample: ")[0].split())


def focused_rule(severity: str, *, whole_file: bool = False) -> Callable[[FocusedCheck], Rule]:
    """Makes a rule that reads file after file, and so is told which ones matter."""

    def make(check: FocusedCheck) -> Rule:
        name = check.__name__.replace("_", "-")
        return Rule(name, severity, check, whole_file, check.__doc__ or "")

    return make


def rule(severity: str, *, whole_file: bool = False) -> Callable[[Check], Rule]:
    """Makes a rule that is named after its function."""

    def make(check: Check) -> Rule:
        name = check.__name__.replace("_", "-")
        return Rule(
            name, severity, lambda memory, _: check(memory), whole_file, check.__doc__ or ""
        )

    return make
