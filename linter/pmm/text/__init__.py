"""Markdown, dates, words and secrets. Nothing here knows a project or touches a file."""
