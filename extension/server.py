"""What the desktop app starts. The arguments are the folders that the user has picked."""

import sys

from pmm.__main__ import main

if not sys.argv[1:]:  # `pmm mcp` would take the extension's own folder
    sys.exit("Project memory has no folder yet. Pick one in the extension's settings.")
sys.argv[1:1] = ["mcp", "--"]
main()
