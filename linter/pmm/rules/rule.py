"""What a rule is, and what it yields."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pmm.project.project import Project

ERROR = "error"
WARNING = "warning"


class Problem(NamedTuple):
    path: str
    line: int
    message: str
    help: str
    advisory: bool = False  # a warning by default: the file never signed up to this rule


Check = Callable[[Project], Iterable[Problem]]


class Rule(NamedTuple):
    name: str
    severity: str
    check: Check
    whole_file: bool

    @property
    def manual(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]


def rule(severity: str, *, whole_file: bool = False) -> Callable[[Check], Rule]:
    """Makes a rule that is named after its function."""
    return lambda check: Rule(check.__name__.replace("_", "-"), severity, check, whole_file)
