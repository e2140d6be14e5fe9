"""Other programs' settings, as people really have them."""

import json
import shlex

import pytest
import yaml

from support import Folder


@pytest.mark.parametrize(
    ("settings", "rules"),
    [({"attribution": False}, []), ({"model": {"new": "form"}}, ["invalid-settings"])],
)
def test_init_goes_by_the_settings_that_it_edits(empty, settings, rules):
    empty.write(".claude/settings.json", json.dumps(settings)).ok("init", ".", "--no-input")
    written = json.loads(empty.read(".claude/settings.json"))
    assert written | settings == written and "hooks" in written and empty.rules() == rules


@pytest.mark.parametrize("folder", ["apps/web", "Bob's #1"])
def test_the_pre_commit_entry_works_from_the_top_of_a_monorepo(empty, folder):
    project = Folder(empty.commit().path / folder)
    empty.ok("init", folder, "--no-input")
    config = yaml.safe_load(project.read("README.md").partition("```yaml")[2].partition("```")[0])
    _, program, *arguments = shlex.split(config["repos"][0]["hooks"][0]["entry"])
    assert (empty.path / program).is_file() and empty.pmm(*arguments).exit_code == 0
    assert "missing-file" in empty.remove(f"{folder}/MEMORY.md").pmm(*arguments).output
