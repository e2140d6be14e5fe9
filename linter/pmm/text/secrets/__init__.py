"""Recognises credentials. Refusals, the `secret` rule and the masking of output all ask `scan`."""
