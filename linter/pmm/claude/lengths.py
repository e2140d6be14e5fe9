"""Claude Code's caps count UTF-16 units, as JavaScript does: an emoji is two."""


def client_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
