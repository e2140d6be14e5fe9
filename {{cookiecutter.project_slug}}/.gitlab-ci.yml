# This job has no `rules`, so your `workflow` alone decides which pipelines there are.
{{ ("pmm-memory " ~ cookiecutter._subfolder) | toml if cookiecutter._subfolder else "pmm-memory" }}:
  image: python:3.13
  timeout: 5 minutes
  needs: []
  inherit:
    default: [tags, interruptible] # your runners, but not your scripts, services or caches
  variables:
    GIT_STRATEGY: fetch
    GIT_DEPTH: "0" # lost-entry compares with the base commit
    PMM_FOLDER: {{ (cookiecutter._subfolder or ".") | replace("$", "$$") | toml }}
  script:
    - cd "./$PMM_FOLDER"
    - python3 .pmm/run.py lint --base "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}"
