"""Every rule, by family. A rule is a generator of problems whose docstring is its manual."""

from pmm.lint.rule import Rule
from pmm.lint.rules import (
    agreement,
    budgets,
    history,
    ids,
    indexes,
    lessons,
    log,
    references,
    routes,
    safety,
    structure,
)

FAMILIES: dict[str, list[Rule]] = {
    title: [value for value in vars(module).values() if isinstance(value, Rule)]
    for title, module in {
        "Structure": structure,
        "Budgets": budgets,
        "IDs": ids,
        "Threads": agreement,
        "Log": log,
        "Routes": routes,
        "References": references,
        "Indexes": indexes,
        "Lessons": lessons,
        "History": history,
        "Safety": safety,
    }.items()
}
RULES = {rule.name: rule for family in FAMILIES.values() for rule in family}
