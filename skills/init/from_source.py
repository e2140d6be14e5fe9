"""Runs pmm from this copy of the repository, with its libraries and cookiecutter in the cache."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "linter"))

from pmm.__main__ import main
from pmm.launch.folders import provide
from pmm.launch.installers import SetUpError, install
from pmm.launch.libraries import libraries_name

try:
    libraries = provide(
        f"cookiecutter-{libraries_name()}", lambda folder: install(folder, "cookiecutter==2.7.1")
    )
except (SetUpError, OSError) as error:
    print(f"Error: {error}. Nothing was changed", file=sys.stderr)
    sys.exit(2)
sys.path.insert(1, libraries)
main()
