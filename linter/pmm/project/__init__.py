"""Finds a project, and loads its settings and its files."""
