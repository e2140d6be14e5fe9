"""The rules' documentation: what `explain` prints, and docs/rules.md."""

from pmm.rules import FAMILIES, RULES
from pmm.rules.rule import Rule


def rule_page(rule: Rule) -> str:
    return f"{rule.name} ({rule.severity})\n\n{rule.manual}"


def rule_list() -> str:
    return "\n".join(f"{r.name:<21}{r.severity:<9}{r.summary}" for r in RULES.values())


def rules_markdown() -> str:
    parts = [
        "# Rules",
        "<!-- Generated from the rules' docstrings: pmm explain --markdown > docs/rules.md -->",
        "`pmm explain RULE` prints any of these. [Configuration](configuration.md) says how to "
        "change a severity\nor ignore a finding. The archive and the diary get only the safety "
        "rules and their own, since history\ncan't be corrected. No error depends on today's date.",
    ]
    for family, rules in FAMILIES.items():
        parts.append(f"## {family}")
        parts += [f"### {rule.name}\n\n*{rule.severity.title()}.* {rule.manual}" for rule in rules]
    return "\n\n".join(parts)
