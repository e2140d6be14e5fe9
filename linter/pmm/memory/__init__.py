"""Typed memory: threads, log, handoff, routes. Each format is read and spelled in one module."""
