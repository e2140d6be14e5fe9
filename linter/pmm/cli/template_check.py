"""`init` and `upgrade` need the template, which a project's bundled copy lacks."""

import os

from pmm.errors import CannotRunError


def require_template(command: str) -> None:
    if os.path.basename(os.path.realpath(f"{__file__}/../../..")) == ".pmm":
        raise CannotRunError(
            f"the bundled copy has no template: install cookiecutter-pmm, and run `pmm {command}`"
        )
