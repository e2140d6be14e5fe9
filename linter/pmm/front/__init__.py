"""The ways in: input goes to an operation, and what comes back is masked."""
