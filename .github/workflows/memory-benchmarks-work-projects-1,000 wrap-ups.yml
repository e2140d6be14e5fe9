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
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          fetch-depth: 0 # lost-entry compares with the base commit
          persist-credentials: false
      - name: Lint the memory
        working-directory: "benchmarks/work/projects/1,000 wrap-ups"
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: python3 .pmm/run.py lint --format github --base "$BASE"
