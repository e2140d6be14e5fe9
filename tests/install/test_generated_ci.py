"""The CI jobs that a project gets, and this repository's own workflow."""

import json

import pytest
import yaml

from machines import needs, needs_sh
from support import REPOSITORY, THREADS, Folder, active, run

THEIR_PIPELINE = """\
include: .gitlab/memory.yml
stages: [build, ship]
default:
  image: node:22
  tags: [our-runner]
  before_script: [exit 7]
  services: [postgres]
variables:
  GIT_STRATEGY: none
memory:
  stage: build
  script: [npm test]
"""


def ci_script(project, ci):
    if ci == "github":
        workflow = yaml.safe_load(project.read(".github/workflows/memory.yml"))
        assert workflow["permissions"] == {"contents": "read"}
        return workflow["jobs"]["lint"]["steps"][-1]["run"]
    return "\n".join(yaml.safe_load(project.read(".gitlab-ci.yml"))["pmm-memory"]["script"])


@needs_sh
@pytest.mark.parametrize("ci", ["github", "gitlab"])
def test_the_job_passes_then_fails_on_a_fault(make, tmp_path, ci):
    origin = make(f"ci={ci}", bundle=True).add_active(active("OT-001")).commit()
    origin.git("clone", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")

    def job(base):
        env = {"BASE": base, "CI_COMMIT_BEFORE_SHA": base, "PMM_FOLDER": "."}
        return run("sh", "-ec", ci_script(clone, ci), cwd=clone.path, env=env, check=False)

    assert job("0" * 40).returncode == 0
    assert clone.git("status", "--porcelain").stdout == ""
    base = clone.git("rev-parse", "HEAD").stdout.strip()
    clone.replace(THREADS, active("OT-001"), "").commit()
    result = job(base)
    assert result.returncode == 1 and "lost-entry" in result.stdout and result.stderr == ""


@needs("actionlint")
def test_actionlint_accepts_the_workflows(project):
    assert run("actionlint", cwd=project.commit().path).stdout == ""
    assert run("actionlint", ".github/workflows/tests.yml", cwd=REPOSITORY).stdout == ""


def gitlab(project, *arguments):
    return run(
        "gitlab-ci-local", *arguments, cwd=project.path, env={"HOME": str(project.path.parent)}
    )


@pytest.fixture
def with_pipeline(empty):
    empty.write(".gitlab-ci.yml", THEIR_PIPELINE).commit().ok("init", ".", "ci=gitlab")
    return empty.commit()


def test_the_gitlab_job_cannot_start_a_pipeline(with_pipeline):
    """With no rules it is in no merge request's pipeline, and `.post` alone makes no pipeline."""
    [job] = yaml.safe_load(with_pipeline.read(".gitlab/memory.yml")).values()
    assert job["stage"] == ".post" and not {"rules", "only", "except"} & set(job)
    assert "up to date" in with_pipeline.ok("upgrade")


@needs("gitlab-ci-local")
def test_the_gitlab_job_fits_a_projects_own_stages_and_defaults(with_pipeline):
    jobs = yaml.safe_load(gitlab(with_pipeline, "--preview").stdout)
    assert jobs["memory"]["script"] == ["npm test"]
    ours = jobs["pmm-memory"]
    assert ours["tags"] == ["our-runner"] and not {"before_script", "services"} & set(ours)
    assert "all clear" in gitlab(with_pipeline, "--force-shell-executor", "pmm-memory").stdout


@needs("gitlab-ci-local")
def test_alone_the_gitlab_job_makes_a_pipeline(make):
    [job] = json.loads(gitlab(make("ci=gitlab").commit(), "--list-json").stdout)
    assert (job["name"], job["stage"]) == ("pmm-memory", "test")
