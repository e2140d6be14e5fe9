"""`resolve`: merges memory by item where git stopped on lines."""
