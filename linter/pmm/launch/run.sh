#!/bin/sh
# Finds a Python 3.10 or newer, and runs the bundled pmm with it: `.pmm/run --help`.
# `pmm upgrade` replaces this file. PowerShell takes run.ps1 instead.

case $0 in
  *run | *run.sh) program=$0.py ;;
  # A hook reads this file with `.`, by way of run.ps1, and in dash that passes nothing on.
  *) program=$CLAUDE_PROJECT_DIR/.pmm/run.py; [ "${1-}" = hook ] || set -- hook ;;
esac
[ "$1 ${PMM_HOOKS-}" = "hook off" ] && exit 0

is_good() {
  [ -x "$1" ] && "$1" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 10))' </dev/null >/dev/null 2>&1
}

# The PATH, then the places that installers use: a program started from the Dock has a short PATH.
find_python() (
  IFS=:
  for folder in $PATH /opt/homebrew/bin /usr/local/bin /opt/local/bin ~/.local/bin \
    /Library/Frameworks/Python.framework/Versions/3*/bin ~/.pyenv/versions/3*/bin \
    ~/.local/share/uv/python/*/bin ~/.local/share/mise/installs/python/3*/bin \
    ~/mini*3/bin ~/anaconda3/bin /opt/*conda*/bin \
    ~/AppData/Local/Programs/Python/Python3* ~/AppData/Roaming/uv/python/* \
    "/c/Program Files"/Python3* ~/mini*3 ~/anaconda3; do
    case $folder in /*) ;; *) continue ;; esac # a relative folder could be anybody's
    # Without its developer tools, macOS's python3 opens a dialog. With them, it is 3.9.
    [ "$folder" = /usr/bin ] && [ -x /usr/bin/xcode-select ] && continue
    for python in "$folder"/python3 "$folder"/python3.[1-9][0-9] "$folder"/python "$folder"/py.exe; do
      is_good "$python" && printf '%s\n' "$python" && return
    done
  done
  return 1
)

# For run.py, when the Python that was given it is too old, and for the plugin.
[ "$1" = --find-python ] && { find_python; exit; }

# Git Bash would turn the text "/api is slow" into "C:/Program Files/Git/api is slow".
if [ -n "${MSYSTEM-}" ]; then
  export MSYS2_ARG_CONV_EXCL=--
  for argument; do
    [ -z "$argument" ] || [ -e "$argument" ] || MSYS2_ARG_CONV_EXCL="$MSYS2_ARG_CONV_EXCL;$argument"
  done
fi

# The Python that ran last time is tried without a check, as hooks run all the time.
for cache in ~/.cache ~/Library/Caches ~/AppData/Local; do
  note=${XDG_CACHE_HOME:-$cache}/cookiecutter-pmm/python
  if [ -r "$note" ] && read -r python <"$note" && [ -x "$python" ]; then
    "$python" -I -S "$program" "$@" && exit 0
    result=$?
    is_good "$python" && exit $result
    break
  fi
done

python=$(find_python) && exec "$python" -I -S "$program" "$@"

cause="Project memory needs Python 3.10 or newer, and found none. Install it from python.org, and start a new session."
by_hand="Until then, the protocols in CLAUDE.md can be followed by hand."
[ "$1" = hook ] || { echo "$cause $by_hand" >&2; exit 2; }
if grep -q '"hook_event_name": *"SessionStart"'; then
  printf '{"systemMessage": "%s", "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "%s"}}\n' \
    "$cause" "$cause $by_hand"
fi
