{{ ("memory " ~ cookiecutter._subfolder) | toml if cookiecutter._subfolder else "memory" }}:
  image: python:3.13
  timeout: 5 minutes
  variables:
    GIT_DEPTH: "0" # lost-entry compares with the base commit
    PROJECT: {{ (cookiecutter._subfolder or ".") | replace("$", "$$") | toml }}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
  script:
    - cd "./$PROJECT"
    - {{ pmm.command }} lint --base "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}"
