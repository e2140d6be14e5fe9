"""Wording that several operations share."""
