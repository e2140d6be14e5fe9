"""The adapter for Claude Code's hooks."""
