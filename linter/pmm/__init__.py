"""Poor Man's Memory: the model supplies the content, and this package files it."""

__version__ = "0.3.0"

# The version of the file formats, as recorded in each project's pmm.toml.
FORMAT_VERSION = 1

# The spelling that messages, skills and allow rules share. It works in sh and in PowerShell.
COMMAND = ".pmm/run"

# Set in the environment of a command that PowerShell has started.
IN_POWERSHELL = "PMM_IN_POWERSHELL"

# Where Claude may leave a wrap-up for `close` without asking. Git ignores it.
INBOX = ".pmm/inbox"


SIZE_LIMIT = 10_000_000  # bytes; no larger file is ever read as memory

CONFIG = "pmm.toml"
SETTINGS = ".claude/settings.json"
