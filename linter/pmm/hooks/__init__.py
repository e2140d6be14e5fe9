"""What happens on each of Claude Code's events."""
