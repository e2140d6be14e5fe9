"""The command line: arguments in, text out, and no logic of its own."""
