"""What `init` says."""

import os
import shlex

from pmm import COMMAND
from pmm.install.adopt import Adoption
from pmm.install.outcome import outcome_lines
from pmm.wording import all_of, some_of


def init_summary(adoption: Adoption, dry_run: bool) -> str:
    project, outcome, notes, was_empty = adoption
    config, folder = project.config, os.path.relpath(project.tree.root)
    folder = project.tree.root if folder.startswith("..") else folder
    if dry_run:
        blocks = [
            "\n".join(
                ["A dry run: nothing was changed. It would go like this:", *outcome_lines(outcome)]
            )
        ]
    elif was_empty:
        blocks = [f"Created {config.answers['project_name']} in {folder}"]
    else:
        blocks = ["\n".join(outcome_lines(outcome))]
    blocks += notes
    for path, what in outcome.items():
        if ".gitlab/" in path and what == "created":
            blocks.append(
                f"Your .gitlab-ci.yml is unchanged. Add to it: include: {path.replace('../', '')}"
            )
    blocks.append(_what_git_commits(adoption))
    if not dry_run:
        steps = [f"cd {shlex.quote(folder)}"] if folder != "." else []
        steps += [f"{COMMAND} wake    # sets itself up, once", "claude"]
        blocks.append("\n  ".join(["Next:", *steps]))
        blocks.append('Say what you want to work on. When you are done, say "let\'s wrap up".')
    return "\n\n".join(blocks)


def _what_git_commits(adoption: Adoption) -> str:
    config, git = adoption.project.config, adoption.project.git
    private = config.layout.private_paths if config.private else []
    tracked = git.paths("ls-files", "--", *private) if private else []
    ours = (
        path
        for path in adoption.outcome
        if not path.startswith(("../", ".pmm/pmm/", *private)) and not path.endswith(".gitignore")
    )
    left_out = [path for path in private if path not in tracked]
    left_out += ["the diary", "plan drafts"] if config.layout.has_diary else []
    if ignored := sorted({path.partition("/")[0] for path in git.ignored(ours)}):
        left_out.append(f"what your own ignore rules cover in {all_of(ignored)}")
    said = "What git will commit: all of it" + f", except {all_of(left_out)}" * bool(left_out)
    if tracked:
        said += f". It already tracks {some_of(tracked)}: `git rm --cached` makes that private"
    return f"{said}."
