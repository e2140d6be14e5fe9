"""What the read-only commands print."""
