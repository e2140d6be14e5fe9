"""One module per command, which holds a function of the same name."""
