"""The template's prompts: the answers given, and defaults that fit the folder."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pmm.analysis.startup import all_routes
from pmm.analysis.workspaces import workspaces
from pmm.errors import CannotRunError, RefusedError, suggestion
from pmm.formats.layout import FULL, LAYOUTS, TWO_FILE
from pmm.install.template import prompts
from pmm.project.project import Project
from pmm.scaffold.answers import (
    PRESETS,
    check_slug,
    check_text,
    check_window,
    parse_routes,
    slugify,
)
from pmm.system.git import Git
from pmm.system.tree import Tree

_YES_NO = dict.fromkeys(("y", "yes", "true", "on", "1"), True) | dict.fromkeys(
    ("n", "no", "false", "off", "0"), False
)
_ONLY_FOR_FULL = ("preset", "routes", "session_window")


def _keys() -> list[str]:
    return [key for key in prompts() if not key.startswith("_")]


def read_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    given = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise CannotRunError(
                f"'{pair}' is not KEY=VALUE; put quotes around a value with spaces"
            )
        if key not in _keys():
            raise CannotRunError(f"unknown key '{key}'; {suggestion(key, _keys())}")
        given[key] = read_answer(key, text)
    return given


def read_answer(key: str, text: str) -> Any:
    kind = prompts()[key]
    if isinstance(kind, bool | list):
        choices = _YES_NO if isinstance(kind, bool) else {choice: choice for choice in kind}
        if (word := text.strip().lower()) not in choices:
            known = ["yes", "no"] if isinstance(kind, bool) else kind
            raise RefusedError(f"{key} can't be '{text}'; {suggestion(word, known)}")
        return choices[word]
    if key == "routes":
        parse_routes(text)
    return {"project_slug": check_slug, "session_window": check_window}.get(key, check_text)(text)


class Questions:
    """Without a `folder`, the project gets a new one, named by its slug."""

    def __init__(self, folder: str | None, given: dict[str, Any]) -> None:
        self.folder = folder
        self.given = given
        self.labels: dict[str, Any] = prompts()["__prompts__"]

    def root(self) -> str:
        root = os.path.realpath(self.folder or self["project_slug"])
        if os.path.exists(root) and not os.path.isdir(root):
            raise RefusedError(f"{self.folder or root} is a file, not a folder")
        return root

    def _existing(self) -> Project:
        return Project(Tree(self.root()))

    def is_set_up(self) -> bool:
        if not self.folder or not (config := self._existing().config).present:
            return False
        for key, answer in self.given.items():
            if config.answers.get(key, answer) != answer:
                how = (
                    "use `pmm route`" if key == "routes" else "edit pmm.toml, and run `pmm upgrade`"
                )
                raise RefusedError(f"this project is set up with another {key}; {how}")
        return True

    def open_keys(self) -> Iterator[str]:
        for key in _keys():
            settled = key in self.given or (key == "project_slug" and self.folder)
            if not settled and (
                key not in _ONLY_FOR_FULL or LAYOUTS[self["layout"]].has_workspaces
            ):
                yield key

    def answers(self) -> dict[str, Any]:
        return {key: self[key] for key in _keys()}

    def __getitem__(self, key: str) -> Any:
        return self.given[key] if key in self.given else self.default(key)

    def default(self, key: str) -> Any:
        name = os.path.basename(self.root()) if self.folder else ""
        if key == "project_name" and name:
            return re.sub("[-_]", " ", name).title() if name.islower() else name
        if key == "project_slug":
            return slugify(name or self["project_name"]) or "my-project"
        if key == "layout" and self.folder:
            # Two of three files are common enough to be chance, so only two-file is taken as meant.
            return (TWO_FILE if self._existing().layout is TWO_FILE else FULL).name
        if key == "routes":
            project = self._existing()
            has_its_own = all_routes(project) or workspaces(project)
            return (
                PRESETS[self["preset"]]
                if LAYOUTS[self["layout"]].has_workspaces and not has_its_own
                else ""
            )
        if key == "sharing" and (git := self._existing().git).top:
            notes = (f":(icase){path}" for path in LAYOUTS[self["layout"]].private_paths)
            # What is pushed to a remote may be public, so sharing takes a decision.
            if Git(git.top).text("remote") and not git.paths("ls-files", "--", *notes):
                return "private"
        default = prompts()[key]
        return default[0] if isinstance(default, list) else default
