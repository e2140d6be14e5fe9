import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from support import REPOSITORY, Folder

# pytest-cookies loads the template's extension before cookiecutter has put it within reach.
sys.path.append(str(REPOSITORY))

AGENTS_VARIABLES = ("CLAUDE_CODE_", "CLAUDE_PROJECT_", "CODEX_", "COPILOT_", "GEMINI_")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole project's history takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the developer's cache, git settings or agent's session."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[init]\ndefaultBranch = main\n[user]\nname = Test\nemail = test@example.com\n"
    )
    (home / "cookiecutter.yaml").write_text(
        f"cookiecutters_dir: {home}/clones\nreplay_dir: {home}/replay\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", *AGENTS_VARIABLES)):
                patch.delenv(name)
        # With this set, each of the many processes that the tests start would compile the package.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
        patch.setenv("COOKIECUTTER_CONFIG", str(home / "cookiecutter.yaml"))
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_EDITOR", "true")
        yield


@pytest.fixture(scope="session")
def generated(tmp_path_factory, _isolated):
    """Generates each set of answers once, and copies it for each test."""
    made = {}

    def copy_to(path, *answers, bundle=False):
        if answers not in made:
            parent = Folder(tmp_path_factory.mktemp("generated"))
            parent.ok("init", "demo", "preset=business", *answers)
            made[answers] = parent.path / "demo"
        shutil.copytree(
            made[answers], path, ignore=None if bundle else shutil.ignore_patterns(".pmm")
        )
        return Folder(path)

    return copy_to


@pytest.fixture
def make(generated, tmp_path):
    return lambda *answers, bundle=False: generated(tmp_path / "demo", *answers, bundle=bundle)


@pytest.fixture
def project(make):
    return make()


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "repo").mkdir()
    return Folder(tmp_path / "repo")
