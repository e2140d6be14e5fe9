# This workflow has not yet run on GitHub. docs/platforms.md says what has been tested, and where.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # the tests upgrade from release 0.1.0
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          # The last one runs the tests. The first stands in for the python3 of macOS.
          python-version: |
            3.9
            ${{ matrix.python }}
      - run: python -m pip install -e ".[test]" uv
      - run: python -m pytest -m "slow or not slow"
