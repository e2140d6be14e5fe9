"""Questions that span files: ID series, links, losses, budgets, what loads when."""
