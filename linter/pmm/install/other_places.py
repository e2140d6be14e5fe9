"""Lines in the user's instructions that tell an agent to write its notes to a file or folder."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pmm.markdown.document import Document

_WRITE = re.compile(
    r"""
    \b(?: update | write | rewrite | overwrite | append | record | save | log | add | note
        | document | maintain | capture | persist | refresh | store | keep )(?=\ +(?!of\b)[\w`\[@])
    | \b(?: update | write | record | save | append )(?:\ to|\ in)?:$
    | \b(?: be | is | are | gets? )\ (?: updated | written | recorded | logged | saved | kept )
    | \b(?: go | goes | belongs? )\ (?: in | into | to )\b
    | \b(?: actuali[zs] | atualiz | aktualisier | aggiorn | met(?:s|tre|tez)\ à\ jour )
    | \b(?: обнов | запис | запиш )
    | 更新 | 记录 | 記錄 | 記録 | 写入 | 寫入 | 追加 | 追記 | 업데이트 | 갱신 | 기록
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What, standing before such a word, makes it no order.
_NO_ORDER = re.compile(
    r"""
    \b(?: never | not | don['’]t | no\ longer )\ (?:\w+\ ){0,2}$
    | \b(?: an? | the | this | each | last | session | decision | progress | running )\ $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORD_OR_PATH = re.compile(r"[\w./-]+", re.ASCII)
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


class Order(NamedTuple):
    """A line that says to write something, and the paths that it names."""

    source: str
    line: int
    text: str
    paths: list[str]


def orders_to_write(document: Document) -> Iterator[Order]:
    """In a list, the verb may be in the line that leads into it: `When you stop, update:`."""
    list_says_write = False
    for number, line in enumerate(document.prose_lines, 1):
        if not line.strip():
            continue
        says_write = _says_write(line)
        if not _LIST_ITEM.match(line):
            list_says_write = says_write and line.rstrip(" *").endswith((":", "："))
        if (says_write or list_says_write) and (paths := _paths(line)):
            yield Order(document.path, number, line.strip(), paths)


def _says_write(line: str) -> bool:
    words = line.replace("*", "")
    return any(
        not _NO_ORDER.search(words[max(verb.start() - 60, 0) : verb.start()])
        for verb in _WRITE.finditer(words)
    )


def _paths(line: str) -> list[str]:
    named = (word.rstrip(".").removeprefix("./") for word in _WORD_OR_PATH.findall(line))
    paths = [path.lstrip("/") for path in named if path.endswith(("/", ".md"))]
    if "memory bank" in line.lower():
        paths.append("memory-bank/")
    return [path for path in paths if path]
