"""Gets a project's bundle running on this computer: a Python, the package and its libraries.

Nothing here may import a library, since it runs before there are any.
"""
