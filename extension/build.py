"""Builds the extension for Claude Desktop: `uv run --no-project extension/build.py [FOLDER]`."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

# The package travels as a wheel. As loose files, repacking would drop the template's .gitignore
# files, which keep the diary out of git.
PROJECT = """\
[project]
name = "project-memory"
version = "{version}"
requires-python = ">=3.10"
dependencies = ["cookiecutter-pmm[mcp]"]

[tool.uv.sources]
cookiecutter-pmm = {{ path = "{wheel}" }}
"""


def build(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / "project-memory.mcpb"
    with tempfile.TemporaryDirectory() as scratch:
        command = ["uv", "build", "--quiet", "--wheel", "--out-dir", scratch]
        subprocess.run(command, cwd=HERE.parent, check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        version = wheel.name.split("-")[1]
        manifest = (HERE / "manifest.json").read_text("utf-8")
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as bundle:
            bundle.writestr("manifest.json", manifest.replace("VERSION", version))
            bundle.writestr("pyproject.toml", PROJECT.format(version=version, wheel=wheel.name))
            bundle.write(HERE / "server.py", "server.py")
            bundle.write(wheel, wheel.name)
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1] if sys.argv[1:] else HERE.parent / "dist")))
