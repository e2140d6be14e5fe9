"""Files as git has them."""

import contextlib
from collections.abc import Sequence

from pmm.markdown.document import Document
from pmm.system.git import Git
from pmm.system.tree import UnreadableError, decode


def documents_at(git: Git, revision: str, paths: Sequence[str]) -> dict[str, Document]:
    """Those of `paths` that are text at a commit, or at an index stage."""
    files = {}
    for path, data in git.files_at(revision, paths).items():
        with contextlib.suppress(UnreadableError):
            files[path] = Document(path, decode(data))
    return files
