"""`resolve`: merges memory by entry where git stopped on lines."""
