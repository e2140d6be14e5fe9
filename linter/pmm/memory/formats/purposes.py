"""What the words in a file's name say that it is for. They count only beside other signs."""

import posixpath
import re
from functools import lru_cache

from pmm.memory.formats.layout import FileKind

HANDOFF_IN_ASIA = "引き?継ぎ?|交接|인수인계"
_PURPOSES = {
    FileKind.LESSONS: r"""(?x) lessons? | learnings? | learned | pitfalls | gotchas | mistakes
        | traps | napkin | rex | lecciones | li[cç][oõ]es | aprendiza\w+ | le[cç]ons | lezioni
        | .*(?:教[訓训]|교훈).*""",
    FileKind.LOG: r"""(?x) (?:session|work|dev)?log | journal | diary | history | sessions
        | notebook
        | bit[aá]cora | di[aá]rio | sesiones | sessioni | sess[oõ]es
        | .*(?:日[志誌]|作業ログ|일지).*""",
    FileKind.HANDOFF: rf"""(?x) hand(?:off|over)s? | state | status | todos? | tasks | progress
        | continuity | continuar | reprise | checkpoint | hot | stand | session
        | next | now | pending | backlog | focus | tracker | estado | stato | durum | статус
        | [eé]tat | pendientes | pend[eê]ncias | progres+o | traspaso | [uü]e?bergabe
        | .*(?:{HANDOFF_IN_ASIA}|[进進]度|進捗|待[办辦]|[状狀][态態況]|현황).*""",
}
_FILLERS = r"""(?x) project | current | last | latest | active | open | steps | actions | phase
    | notes | claude | agent | ai | work | pro(?:yecto|jeto?|getto) | ac?tual | del? | do
    | courant | research | lab"""
_THE_WORK_IN_HAND = r"""(?ix) (?: memory/(?:current|active) | (?:current|active)[-_](?:work|task)
    | active[-_]?context
    | (?:claude|agent|ai|project|session)[-_]memory | ^ m[eé]mo(?:ria|ire) ) \.md$"""
_A_SPEC = r"(?i)(?<![a-z])(?:design|spec|architecture|requirements|prd|guide|report)"


def words_in_name(path: str) -> list[str]:
    return re.findall(r"[^\W_\d]+", posixpath.basename(path).lower().removesuffix(".md"))


def purpose(path: str) -> FileKind | None:
    said = set(map(_purpose_of_word, words_in_name(path)))
    return next((kind for kind in _PURPOSES if kind in said), None)


@lru_cache(maxsize=4096)  # thousands of notes have few words between them
def _purpose_of_word(word: str) -> FileKind | None:
    return next((kind for kind, words in _PURPOSES.items() if re.fullmatch(words, word)), None)


def plain_purpose(path: str) -> FileKind | None:
    """If it says nothing else: `LAST_SESSION.md` or `state/current.md`, not `state-tree.md`."""
    if re.search(_THE_WORK_IN_HAND, path):
        return FileKind.HANDOFF
    words = words_in_name(path)
    if words and all(_purpose_of_word(word) or re.fullmatch(_FILLERS, word) for word in words):
        return purpose(path) or purpose(posixpath.dirname(path))
    return None


def is_in_a_memory_folder(path: str) -> bool:
    return bool(re.search(r"(?i)^\.?(?:\w+/)?[._]?memor[^/]*/", path))


def is_a_spec(path: str) -> bool:
    """It may list next steps and be kept up, and still not say where things stand."""
    return bool(re.search(_A_SPEC, posixpath.basename(path)))
