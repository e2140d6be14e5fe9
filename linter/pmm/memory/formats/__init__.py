"""One module per file format, which both reads and spells it. None of them touches a file."""
