"""Markdown with line numbers. Nothing here knows about memory or touches a file."""
