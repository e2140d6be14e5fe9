"""Puts the tool into a project, keeps it current, and takes it out."""
