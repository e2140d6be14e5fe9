"""Poor Man's Memory: the model supplies the content, and this package files it."""

__version__ = "0.2.0"

# The version of the file formats, as recorded in each project's pmm.toml.
FORMAT_VERSION = 1

# The one spelling that CI, hooks, skills and allow rules share.
COMMAND = "python3 .pmm/run.py"

# Where Claude may leave a wrap-up for `close` without asking. Git ignores it.
INBOX = ".pmm/inbox"
