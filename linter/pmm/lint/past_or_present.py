"""Tells what memory states as current from what it records, plans or takes back.

The words are English, with the commonest ones for removal in a few other languages.
"""

import re
from datetime import date
from functools import lru_cache

from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.next_steps import is_generated, is_marked_finished, says_finished
from pmm.memory.items import File
from pmm.text.blocks import BlockKind
from pmm.text.dates import find_date, read_date
from pmm.text.document import Document

_A_DAY = r"20\d\d[-_]?[01]\d[-_]?[0-3]\d"
_RECORD_FILE = r"""(?ix)
    (?<![a-z]) (?: (?:change|work|dev)?logs? | journals? | history | progress | sessions?
                 | decisions? | adrs? | plans? | tasks? | todos? | roadmap
                 | reviews? | audits? | reports? | (?:phase|sprint)[-_]?\d+ )
    (?![a-z])
"""
_RECORD_HEADING = r"""(?ix)
    \b (?: change\s?log | history | recent(?:ly)? | previous | earlier
         | (?:ses+i[oó]ne?|sess[aã]o) \s\#?(?:\d+|(?-i:[A-Z])) | commit\s`?[0-9a-f]{7,}
         | completed? | done | closed | resolved | fixed | accomplish\w* | shipped
         | created | added | changed | changes | modified | touched
         | removed | deleted | retired | deprecated | legacy | archived? | obsolete
         | plan(?:s|ned)? | proposed | roadmap | future ) \b
  | 删除 | 完成 | 历史 | 変更 | 完了 | 履歴 | 완료 | 변경 | истори | удал
"""
_WORK_DONE = r"""(?ix)
    ~~ | ✅ | \[x\]
  | \b (?: added | created | wrote | implemented | updated | modified | fixed | refactored
         | removed | deleted | dropped | moved | renamed | migrated | replaced | merged | extracted
         | retired | superseded | consumed ) \b
  | 删 | 移除 | 退役 | 迁 | 改名 | 新增 | 削除 | 移動 | 廃止 | 追加 | 삭제 | 제거 | 이동 | 추가
  | удал[её]н | бывш | перен[её]с | переимен | добавлен
  | gelöscht | entfernt | verschoben | umbenannt | supprimé | déplacé | renommé
  | eliminad | borrad | movid | renombrad | renomead
"""
_GENERATED = r"""(?ix)
    \b (?: (?:generated|created|written|produced|built) \s (?:on|at|during) \s (?:the\s)?
               (?:first|each|every|build|run|start)
         | (?:is|are|gets?|be) \s (?:\w+ly\s)? (?:generated|created)
         | generated \s (?:by|when|from) | auto-?generated | created \s (?:automatically|when)
         | if \s (?:it\s)? (?:exists|present) | not \s yet \s (?:written|created) ) \b
"""
_ELSEWHERE = r"(?i)\b(?:out(?:side)?[ -](?:of[ -])?(?:the |this )?repo|git history|another repo)"
_OUTPUT = r"""(?ix) \b (?: generate[sd] | creates? | writes | (?:write|written|saved?) \s to
    | uploads? | outputs? | produce[sd] ) \b"""
_ABSENCE = r"""(?ix)
    \b (?: no | not | never | don.t | doesn.t | gone | missing | absent | empty | dead | stale
         | old | former(?:ly)? | previous(?:ly)? | original(?:ly)? | legacy | deprecated | obsolete
         | used \s to | instead | replaces | supersedes | until | before | once | had | was | were
         | remov\w+ | delet\w+ | renam\w+ | e\.g | example | will | would ) \b
  | → | -> | 旧 | 原 | 不再 | 以前 | раньше | больше \s не | стар
"""
_FOR_EXAMPLE = r"(?i)(?:\b(?:e\.g|ej|ex|z\. ?B|for example|such as|например)|例如?|예)[.,:： ]*`?"
_DATE_LINE = r"(?i)\W*(?:date|dat[ae]|datum|fecha|дата|日[付期]|날짜)\W{0,2} ?[:：]"
_MANAGED_BLOCK = r"""(?sx) <!--\ (?: BEGIN:?\ ? | (?i: begin:?\ ?(?=immutable|generated|managed) ) )
    (\w{1,40}) \b [^\n>]{0,200} > .{0,20000}? <!--\ (?i:end):?\ ?\1"""
_DAY_SAVED = r"\(\d{4}-\d\d-\d\d\)\s*$"  # how our lessons and facts end
_NAME_OR_PATH = r"(?a)`[^`\n]*`|(?<![\w.-])[\w.-]*/[\w./-]*"
_SENTENCE_END = r"[.!?]\s+(?=[A-Z])|。|\(Why:"
_LONGEST_STATEMENT = 3000
_OPENING = 8  # lines
_MANY_TICKS = 10
_MANY_SESSIONS = 5


def is_a_record(path: str) -> bool:
    """Whether a note's name, or a folder's, says that it tells of the past or of a plan."""
    return bool(re.search(_RECORD_FILE, path)) or is_named_for_a_day(path)


def is_named_for_a_day(path: str) -> bool:
    return bool(re.search(_A_DAY, path))


def is_of_one_day(document: Document) -> bool:
    """A note that opens with `Date: …` tells how things were then. Not so with `Updated: …`."""
    return any(re.match(_DATE_LINE, line) and find_date(line) for line in document.lines[:_OPENING])


def is_a_task_list(path: str) -> bool:
    return path.lower().rpartition("/")[2] in ("todo.md", "todos.md", "tasks.md", "backlog.md")


def is_a_collection_of_lessons(path: str) -> bool:
    """There, running text tells what happened. In MEMORY.md it states facts."""
    return not path.lower().endswith("memory.md")


def is_finished(document: Document) -> bool:
    """A report on work done, a program's output, or a plan with every box ticked."""
    if re.search(r"(?i)(?:report|summary|analysis)\.md$", document.path) or is_generated(document):
        return True
    return document.text.lower().count("- [x]") >= _MANY_TICKS and "- [ ]" not in document.text


def says_where_it_went(statement: str, commit: str) -> bool:
    return commit[:7] in statement or _says(_ELSEWHERE, statement)


def lines_under_record_headings(document: Document) -> set[int]:
    """The lines in sections such as "Recent changes", or under a date."""
    return {
        number
        for heading in document.headings
        if heading.level > 1
        if find_date(heading.title)
        or _says(_RECORD_HEADING, heading.title)
        or says_finished(heading.title)
        or is_marked_finished(document, heading)
        for number in range(heading.line, heading.end + 1)
    }


def lines_of_other_programs(document: Document) -> set[int]:
    """A tool writes its block again, and describes every project in the same words."""
    return {
        number
        for block in re.finditer(_MANAGED_BLOCK, document.text)
        for number in range(document.line_at(block.start()), document.line_at(block.end()))
    }


def is_buried(file: File, line: int) -> bool:
    """In a handoff that grows at its top, what lies below many sessions is older than they are."""
    if file.kind is not FileKind.HANDOFF:
        return False
    days = [day for number, day in file.document.cached(_dated_headings) if number < line]
    return len(days) >= _MANY_SESSIONS and days[0] > days[-1]


def _dated_headings(document: Document) -> list[tuple[int, date]]:
    return [(h.line, day) for h in document.headings if (day := read_date(h.title))]


def is_dated(statement: str) -> bool:
    return find_date(re.sub(_DAY_SAVED, "", statement)) is not None


def tells_of_work_done(statement: str) -> bool:
    return _says(_WORK_DONE, statement)


def is_an_example_folder(name: str, statement: str) -> bool:
    """It shows how to name one. A file that is given as an example is there to be read."""
    return name.endswith("/") and bool(re.search(_FOR_EXAMPLE + re.escape(name), statement))


def says_it_is_generated(statement: str) -> bool:
    return _says(_GENERATED, statement)


def tells_of_an_output(statement: str) -> bool:
    return _says(_GENERATED, statement) or _says(_OUTPUT, statement)


def hints_at_absence(statement: str) -> bool:
    """A wide net, for text that may have been written in the knowledge that a file is gone."""
    return any(_says(words, statement) for words in (_ABSENCE, _WORK_DONE, _OUTPUT))


@lru_cache(maxsize=16)  # one statement may name many paths
def _says(words: str, text: str) -> bool:
    """Code and paths don't count: `src/removed.py` says nothing about removal."""
    return bool(re.search(words, re.sub(_NAME_OR_PATH, " ", text)))


def sentence_with(name: str, statement: str) -> str:
    """The sentences of a statement that hold `name`, after the label of its list."""
    label, _, text = statement.partition("\n")
    sentences = re.split(_SENTENCE_END, text)
    return " ".join([label, *(sentence for sentence in sentences if name in sentence)])


def statement_at(file: File, line: int) -> str:
    """The paragraph, list item or row that holds a line, below the label that leads into it."""
    item = file.item_at(line)
    while (part := item.part_at(line)) is not item:
        item = part
    block = next((block for block in item.blocks if line in block.lines), item.blocks[0])
    label, text = item.lead_in, block.text
    if item.parent and item.parent.form is BlockKind.BULLET:
        label = item.parent.title
    if block.kind is BlockKind.CODE:  # such as a tree of files, whose lines stand apart
        text = file.document.line(line)
    return re.sub(r"<!--.*?-->", "", f"{label}\n{text}"[:_LONGEST_STATEMENT])
