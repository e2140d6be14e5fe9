"""The world outside the package: the file tree, git, and the user's cache folder."""
