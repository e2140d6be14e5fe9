"""One module per file format, which both reads and writes it. None of them touches a file."""
