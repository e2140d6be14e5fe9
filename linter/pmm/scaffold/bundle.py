"""The contents of `.pmm/`: run.py and a copy of this package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_LAUNCHER = _PACKAGE / "scaffold" / "launcher.py"
_NOT_BUNDLED = ("template", "__pycache__")

# These keep the bundle out of the host project's ruff run, and out of reach of its ignore rules.
_GOOD_MANNERS = {
    ".pmm/.gitignore": "!*\n__pycache__/\n.ruff_cache/\n",
    ".pmm/.gitattributes": "* linguist-vendored linguist-generated\n",
    ".pmm/ruff.toml": 'exclude = ["*"]\nlint.select = []\nformat.exclude = ["*"]\n',
}


def bundle_files() -> dict[str, str]:
    files = {".pmm/run.py": _LAUNCHER.read_text("utf-8"), **_GOOD_MANNERS}
    for path in sorted(_PACKAGE.rglob("*")):
        inside = path.relative_to(_PACKAGE)
        wanted = path.suffix in (".py", ".json") and inside.parts[0] not in _NOT_BUNDLED
        if wanted and path != _LAUNCHER:
            files[f".pmm/pmm/{inside.as_posix()}"] = path.read_text("utf-8")
    return files
