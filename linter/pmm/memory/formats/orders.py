"""Sentences in the user's instructions that name a file, and what they say to do with it."""

import re
from collections.abc import Iterator
from functools import cached_property

from pmm.memory.formats.layout import BEGIN, END
from pmm.text.document import Document

_WRITE = r"""(?ix)
    \b(?: update | write | rewrite | overwrite | append | record | save | log | add | note
        | document | maintain | capture | persist | refresh | store | keep | track | mark
      )(?=\ +(?!of\b|(?:pour|for|para|per|für)\ )[\w`\[@])
    | \b(?: update | write | record | save | append )(?:\ to|\ in)?:$
    | \b(?: be | is | are | gets? )\ (?: updated | written | recorded | logged | saved | kept )
    | \bupdates\ (?: occur | happen )
    | \b(?: go | goes | belongs? )\ (?: in | into | to )\b
    | \b(?: actuali[zs] | atualiz | aktualisier | aggiorn | met(?:s|tre|tez)\ à\ jour | bijwerk )
    | \b(?: registr[aeo]r? | anot[ae]r? | escrib[ei]r? | escrev[ae]r? | schreibe?n? | eintragen
          | ajoute[rz]? | consigne[rz]? | rédige[rz]? | maintenue? | manten[ei]r )\b
    | \b(?: обнов | запис | запиш | фиксир | онов )
    | 更新 | 记录 | 記錄 | 記録 | 写入 | 寫入 | 追加 | 追記 | 書き | 업데이트 | 갱신 | 기록
"""
# What, standing before such a word, makes it no order.
_NO_ORDER = r"""(?ix)
    \b(?: never | not | don['’]t | no\ longer )\ (?:\w+\ ){0,2}$
    | \b(?: an? | the | this | each | last | session | decision | progress | running )\ $
"""
_AT_THE_START = r"""(?ix)
    \b(?: first | start(?:s|ing|up)? | begin\w* | resum\w+ | every\ session | each\ session
        | primer[oa]? | primeiro | in[ií]ci\w+ | début | abord | reprise | reprendre
        | retom\w+ | zuerst | eerst | prima
        | начал\w+ | сначала | старт\w* )\b
    | 开始 | 開始 | 启动 | 啟動 | 最初 | 首先 | 先读 | 先讀 | 시작 | 먼저
"""
_READ = r"""(?ix)
    \b(?: read | review | check | load | open | lee | leer | leia | ler | lis | lire | lisez | lies
        | lesen | lees | leggi | leggere | проч\w+ | чита\w+ )\b
    | 读 | 讀 | 読 | 確認 | 읽 | 확인
"""
# Outside backticks and spaces a name is ASCII, since Chinese and Japanese put no spaces around it.
_PATH = r"(?a)`@?([^`]+\.md)`|([\w./<>*{}-]+)"
_OUTSIDE = r"(?<![\w./])(?:~|\$HOME|/root|/home|/Users|[A-Z]:)[/\\][^\s`]*(?:\.md|[/\\](?!\w))"
_SENTENCE_END = r"(?<=[.!?])\s+(?=[A-Z])|(?<=。)"
_LIST_ITEM = r"\s*(?:[-*+]|\d+[.)])\s"
_OF_MEMORY = r"(?i)(?:\bm[eé]m[oó](?:ry|ria|ire)(?: system| files| bank)?|память|[記记][憶忆])\W*$"
_ANY_PATH = r"(?i)\.md|/|memory bank"


class Mention:
    """A sentence, and the Markdown files and the folders that it names.

    What it says about them is seldom asked, and the patterns for that are slow to compile.
    """

    def __init__(self, source: str, line: int, text: str, heading: str, lead_in: str) -> None:
        self.source, self.line, self.text = source, line, text
        self._sentence, self._heading, self._lead_in = " ".join(text.split()), heading, lead_in
        self.paths = _paths(self._sentence)

    @property
    def is_of_memory(self) -> bool:
        """Whether it stands under a heading such as `Project memory`."""
        return bool(re.search(_OF_MEMORY, self._heading))

    @cached_property
    def says_write(self) -> bool:
        if _says_write(self._sentence):
            return True
        return not re.search(_READ, self._sentence) and _says_write(self._lead_in)

    @cached_property
    def says_read_first(self) -> bool:
        around = f"{self._heading} {self._lead_in} {self._sentence}"
        return bool(re.search(_READ, around) and re.search(_AT_THE_START, around))


def mentions(document: Document) -> list[Mention]:
    """In a list, the verb may be in the line that leads into it: `When you stop, update:`."""
    found, heading, lead_in = [], "", ""
    for number, line in _unwrapped(document):
        item = re.match(_LIST_ITEM, line)
        if item and not re.search(_ANY_PATH, " ".join(line.split())):  # as most lessons are
            continue
        sentences = re.split(_SENTENCE_END, line[item.end() if item else 0 :].strip())
        if line.startswith("#"):
            heading = line
        if not item:
            lead_in = sentences[-1] if sentences[-1].rstrip("*").endswith((":", "：")) else ""
        for text in sentences:
            if re.search(_ANY_PATH, " ".join(text.split())):
                start = number + line.count("\n", 0, line.index(text))
                found.append(Mention(document.path, start, text, heading, lead_in))
    return [mention for mention in found if mention.paths]


def _unwrapped(document: Document) -> list[tuple[int, str]]:
    """Each of the user's lines, with those that go on with its sentence."""
    lines: list[tuple[int, str]] = []
    for number, line in _their_lines(document):
        first, above = lines[-1] if lines else (0, "#")
        follows = number == first + above.count("\n") + 1 and not above.startswith(("#", "|"))
        if follows and (line.lstrip()[0].islower() or line.lstrip()[0] in "`(["):
            lines[-1] = first, f"{above}\n{line}"
        else:
            lines.append((number, line))
    return lines


def _their_lines(document: Document) -> Iterator[tuple[int, str]]:
    is_ours = False
    for number, line in enumerate(document.prose_lines, 1):
        if (marker := document.line(number).strip()) in (BEGIN, END):
            is_ours = marker == BEGIN
        elif line.strip() and not is_ours:
            yield number, line


def orders_to_write(document: Document) -> list[Mention]:
    return [mention for mention in document.cached(mentions) if mention.says_write]


def paths_outside(document: Document) -> list[str]:
    """The Markdown files and the folders that it names in somebody's home folder."""
    return [path.replace("\\", "/") for path in re.findall(_OUTSIDE, document.text)]


def _says_write(sentence: str) -> bool:
    words = sentence.replace("*", "")
    return any(
        not re.search(_NO_ORDER, words[max(verb.start() - 60, 0) : verb.start()])
        for verb in re.finditer(_WRITE, words)
    )


def _paths(sentence: str) -> list[str]:
    words = (quoted or bare for quoted, bare in re.findall(_PATH, sentence.replace("**", " ")))
    spaced = (word for word in sentence.split() if not word.isascii() and word.endswith(".md"))
    named = (word.rstrip(".").removeprefix("./") for word in (*words, *spaced))
    paths = [path.lstrip("/") for path in named if path.lower().endswith(("/", ".md"))]
    if "memory bank" in sentence.lower():
        paths.append("memory-bank/")
    return list(dict.fromkeys(filter(None, paths)))
