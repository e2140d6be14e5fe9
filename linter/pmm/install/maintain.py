"""`upgrade` and `uninstall`."""

import contextlib
import re
from collections.abc import Iterator

from pmm import CONFIG, INBOX, __version__
from pmm.edit.editor import Editor, open_editor
from pmm.errors import CannotRunError, RefusedError
from pmm.install.choices import Choices, record_choices
from pmm.install.inherited import keep_green, narrow_secret_warnings
from pmm.install.instructions import (
    add_instructions,
    add_switched_on,
    remove_pointer,
    stop_ignoring_sessions,
)
from pmm.install.manifest import MANIFEST, Outcome
from pmm.install.owned import read_manifest, remove_our_protocols, update_owned
from pmm.install.questions import Questions
from pmm.install.rivals import bring_rivals_back, replace_rivals
from pmm.install.template import as_spelled_here, render
from pmm.install.trial import (
    give_settings_back,
    leave_no_trace,
    record_additions,
    take_back,
    take_back_instructions,
)
from pmm.memory.safekeeping import back_up, set_aside_same_names
from pmm.system.lock import locked
from pmm.system.store import save_tree


def upgrade(root: str) -> Outcome:
    with _maintaining(root) as editor:
        version = read_manifest(editor.tree).version
        if _numbers(version) > _numbers(__version__):
            raise RefusedError(
                f"this project has pmm {version}, and you are running {__version__}; "
                "install a newer cookiecutter-pmm. Nothing was changed"
            )
        generated, switched_on = _as_if_new(editor), Outcome()
        if editor.layout.is_own and "CLAUDE.md" in generated:  # `init` may have had no need to
            switched_on = add_instructions(editor, generated["CLAUDE.md"])
        first_written = [path for path, what in switched_on.items() if what != "kept"]
        switched_on |= add_switched_on(editor, generated)
        outcome = {path: what for path, what in switched_on.items() if what != "kept"}
        if ".gitignore" in outcome:
            outcome[".gitignore"] += ", but what git tracks already needs `git rm --cached`"
        outcome |= stop_ignoring_sessions(editor)
        outcome = update_owned(editor, generated) | narrow_secret_warnings(editor) | outcome
        if _numbers(version) < _numbers(__version__):
            outcome |= keep_green(editor, version)
        if first_written:
            record_additions(editor, first_written)
        return outcome


def replace_protocols(root: str) -> Outcome:
    """Puts our protocols in place of the user's own lines."""
    with _maintaining(root) as editor:
        outcome = replace_rivals(editor)
    return outcome | upgrade(root)


def choose(root: str, choices: Choices) -> None:
    with _maintaining(root) as editor:
        if "protocols" in choices and editor.config.own.get("protocols") != "theirs":
            bring_rivals_back(editor)
            take_back_instructions(editor)
            remove_our_protocols(editor)
        record_choices(editor, choices)


def uninstall(root: str) -> Outcome:
    with _maintaining(root) as editor:
        if not editor.tree.exists(MANIFEST):
            raise RefusedError(f"there is no {MANIFEST}, so nothing here is known to be pmm's")
        if any(editor.tree.walk(INBOX)):  # a refused wrap-up, whose ignore rule is about to go
            editor.write(f"{INBOX}/.gitignore", "*\n")
        manifest, outcome = read_manifest(editor.tree), bring_rivals_back(editor)
        if manifest.added:
            outcome |= take_back(editor, manifest.added, manifest.protocols)
        outcome = update_owned(editor, {}) | remove_pointer(editor) | outcome
        give_settings_back(editor)
        return outcome


@contextlib.contextmanager
def _maintaining(root: str) -> Iterator[Editor]:
    with locked(root):
        editor = open_editor(root)
        if not editor.config.present:
            raise CannotRunError(
                f"there is no {CONFIG} in {root}; `pmm init .` sets the project up"
            )
        set_aside_same_names(editor.private)
        yield editor
        # The manifest comes last: until it changes, the command can be run again.
        paths = sorted(editor.tree.changes, key=lambda path: path == MANIFEST)
        save_tree(editor.tree, paths, editor.git.top)
        if editor.tree.exists(CONFIG):
            back_up(editor)
        else:
            leave_no_trace(editor)


def _as_if_new(editor: Editor) -> dict[str, str]:
    """The files that this release generates from the project's recorded answers."""
    # Routes are memory, and the slug only names a scratch folder here.
    fixed = {"routes": "", "project_slug": "project", "layout": editor.layout.name}
    answers = Questions(editor.tree.root, editor.config.answers | fixed).answers()
    return as_spelled_here(editor.tree, render(answers, editor.git.subfolder))


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
