"""`init` and `upgrade` need the template, which a project's bundled copy lacks."""

from pmm.errors import CannotRunError


def require_template(command: str) -> None:
    from pmm.install.template import TEMPLATE

    if not (TEMPLATE / "cookiecutter.json").is_file():
        raise CannotRunError(
            f"the bundled copy has no template: install cookiecutter-pmm, and run `pmm {command}`"
        )
