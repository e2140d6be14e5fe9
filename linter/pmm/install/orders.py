"""Lines in the user's instructions that tell an agent to write its notes to a file or folder."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pmm.text.document import Document

_WRITE = re.compile(
    r"""
    \b(?: update | write | rewrite | overwrite | append | record | save | log | add | note
        | document | maintain | capture | persist | refresh | store | keep )(?=\ +(?!of\b)[\w`\[@])
    | \b(?: update | write | record | save | append )(?:\ to|\ in)?:$
    | \b(?: be | is | are | gets? )\ (?: updated | written | recorded | logged | saved | kept )
    | \bupdates\ (?: occur | happen )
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
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=。)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


class Order(NamedTuple):
    """A sentence that says to write something, and the paths that it names."""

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
        item = _LIST_ITEM.match(line)
        sentences = _SENTENCE_END.split(line[item.end() if item else 0 :].strip())
        if not item:
            leads_into_a_list = sentences[-1].rstrip("*").endswith((":", "："))
            list_says_write = leads_into_a_list and _says_write(sentences[-1])
        for sentence in sentences:
            if (paths := _paths(sentence)) and (list_says_write or _says_write(sentence)):
                yield Order(document.path, number, sentence, paths)


def _says_write(sentence: str) -> bool:
    words = sentence.replace("*", "")
    return any(
        not _NO_ORDER.search(words[max(verb.start() - 60, 0) : verb.start()])
        for verb in _WRITE.finditer(words)
    )


def _paths(sentence: str) -> list[str]:
    named = (word.rstrip(".").removeprefix("./") for word in _WORD_OR_PATH.findall(sentence))
    paths = [path.lstrip("/") for path in named if path.endswith(("/", ".md"))]
    if "memory bank" in sentence.lower():
        paths.append("memory-bank/")
    return [path for path in paths if path]
