"""What `pmm --help` lists."""

import re

from pmm.front.cli.main import cli


def test_each_command_stands_once_under_a_purpose_and_on_one_line(empty):
    groups = empty.ok("--help").partition("Start:\n")[2]
    lines = [line for line in groups.splitlines() if line.startswith(" ")]
    names = [re.match(r"  (\w+) ", line)[1] for line in lines]
    assert sorted(names) == sorted([*cli.commands, "close"])
    assert "..." not in groups and "\nLook things up:\n  search " in groups
