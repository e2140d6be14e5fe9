"""Does at `init` and `upgrade` what the first session would otherwise have to do."""

from pathlib import Path

from pmm.launch.folders import provide
from pmm.launch.installers import SetUpError, copy_installed
from pmm.launch.launcher import is_whole
from pmm.launch.libraries import libraries_name, remember_python
from pmm.scaffold.bundle import make_runnable
from pmm.system.cache import cache_path


def prepare(root: str) -> str:
    """Readies the project's bundle. Returns a sentence for the user if that didn't work."""
    make_runnable(Path(root))
    try:
        if not is_whole(cache_path(libraries_name())):
            provide(libraries_name(), copy_installed)
    except (SetUpError, OSError) as error:
        return f"The first session will finish setting up, as that failed just now: {error}."
    finally:
        remember_python()
    return ""
