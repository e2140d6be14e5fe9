"""Finds what memory says about some words. One ranker serves every use, with no model or index."""
