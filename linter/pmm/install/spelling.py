"""Fits the generated files to a folder that spells one of our names otherwise, as in `Memory/`."""

import re

from pmm import CONFIG
from pmm.system.tree import Tree

_OUR_PATH = re.compile(
    r"""
    (?<![\w.-]) (?<!\w/)  # at the start of a path
    (?: (?: memory | planning )/[\w./-]* | NOW\.md | MEMORY\.md )
    """,
    re.VERBOSE,
)


def as_spelled_here(tree: Tree, generated: dict[str, str]) -> dict[str, str]:
    """The same files, with our paths, in their names and their text, spelled as on disk.

    Where letter case counts, a route, an import or an ignore rule would otherwise miss its file.
    """

    def respelled(text: str) -> str:
        return _OUR_PATH.sub(lambda path: tree.respelled(path[0]), text)

    return {
        respelled(path): text if path == CONFIG else respelled(text)
        for path, text in generated.items()
    }
