"""Edits to a project, made in memory and then saved as one.

Every edit can be repeated without effect. That is how a command finishes its job after a crash.
"""
