name: Memory

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # lost-entry compares with the base commit
          persist-credentials: false
      - name: Lint the memory
{%- if cookiecutter._subfolder %}
        working-directory: {{ cookiecutter._subfolder | toml }}
{%- endif %}
        env:
          BASE: {% raw %}${{ github.event.pull_request.base.sha || github.event.before }}{% endraw %}
        run: python3 .pmm/run.py lint --format github --base "$BASE"
