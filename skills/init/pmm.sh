#!/bin/sh
# Runs the pmm of this plugin: with a Python that is here, or else with uv, which fetches one.
here=$(dirname "$0")
python=$(/bin/sh "$here/../../linter/pmm/launch/run.sh" --find-python) &&
  exec "$python" -I "$here/from_source.py" "$@"
command -v uvx >/dev/null && exec uvx --from "$here/../.." pmm "$@"
echo "Project memory needs Python 3.10 or newer, and found none. Install it from python.org." >&2
exit 2
