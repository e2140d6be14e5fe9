"""The handoffs that a briefing shows, and what has overtaken them."""

from collections.abc import Iterator
from datetime import timedelta

from pmm.commands import in_short
from pmm.memory.config import DEFAULT_BUDGETS
from pmm.memory.formats.archive import ArchivedHandoff, read_handoffs
from pmm.memory.formats.branch_notes import name_in_a_note
from pmm.memory.formats.handoff import Handoff, read_handoff, says_something
from pmm.memory.formats.ids import find_mentions
from pmm.memory.formats.layout import ARCHIVE, BRANCH_NOTES, FileKind
from pmm.memory.formats.threads import joined_parts, read_threads
from pmm.memory.history import archived_documents
from pmm.memory.memory import Memory
from pmm.memory.series import all_threads
from pmm.memory.startup import loaded_at_start
from pmm.operations.views.fitting import BriefingPart
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten

_FILES_SEARCHED = 12  # about a year of handoffs
_ORIGINS_SHOWN = 3  # each costs questions to git


def handoff_parts(memory: Memory, hook: bool) -> list[BriefingPart]:
    """For a `hook`, without what CLAUDE.md has imported already."""
    if memory.layout.is_own:
        from pmm.operations.views.their_work import their_work

        return list(their_work(memory, hook))
    handoff = memory.layout_document(FileKind.HANDOFF)
    parts = list(_earlier(memory, hook))
    if handoff and not parts and not (hook and is_imported(memory, handoff)):
        parts.append(_part("Where we are", handoff, where_to_read(memory, handoff)))
    if handoff and (origin := _origin(memory, handoff)):
        parts.append(BriefingPart("", [f"The handoff in {handoff.path} is {origin}"], ""))
    others = parallel_handoffs(memory)
    title = "Replaced unseen, from sessions that ran in parallel:"
    lines = [f"- {' / '.join(_lines(document))}" for document in others]
    for index, document in enumerate(others[:_ORIGINS_SHOWN]):
        if origin := _origin(memory, document):
            lines[index] = f"- It is {origin} It says: {lines[index][2:]}"
    parts.append(BriefingPart(title, lines, f"read {others[-1].path}" if others else ""))
    if (own := _of_this_branch(memory)) and all(own.text != other.text for other in others):
        title = "This branch's own last one"
        parts.append(_part(title, own, f"read {own.path}"))
        others.append(own)
    closed = list(_closed_since(memory, [handoff, *others] if handoff else others))
    return [*parts, BriefingPart("", closed, f"`{in_short('thread list --all')}`")]


def is_imported(memory: Memory, document: Document) -> bool:
    """No import reaches a private file from a worktree, or one still on its way from there."""
    return _is_here(memory, document) and document in memory.cached(loaded_at_start)


def where_to_read(memory: Memory, document: Document) -> str:
    if _is_here(memory, document):
        path = document.path
    else:
        path = memory.tree.real_path(document.path)
    return f"read {path}"


def _is_here(memory: Memory, document: Document) -> bool:
    return memory.tree.real_path(document.path) == memory.tree.on_disk(document.path)


def _lines(document: Document) -> list[str]:
    return [line for line in mask(document.loaded_text).splitlines() if line.strip()]


def _part(
    title: str, document: Document, rest: str, written: dict[int, float] | None = None
) -> BriefingPart:
    if document.size <= DEFAULT_BUDGETS["now_characters"] or read_handoff(document.text).written:
        return BriefingPart(f"{title}:", _lines(document), rest)
    from pmm.memory.formats.latest import Background
    from pmm.operations.views.excerpt import excerpt

    return excerpt(title, document, rest, Background(written or {}))


def _earlier(memory: Memory, hook: bool) -> Iterator[BriefingPart]:
    if says_something(memory.layout_document(FileKind.HANDOFF)):  # the usual case spares the import
        return
    from pmm.memory.work_in_hand import earlier_handoff

    earlier = earlier_handoff(memory)
    if earlier and not (hook and earlier.document.path in memory.imports.reached):
        path = earlier.document.path
        age = memory.activity.age(earlier.time)
        title = f"Where we are, from {path} (changed {age}; nothing is wrapped up here yet)"
        yield _part(title, earlier.document, f"read {path}", memory.activity.of_lines(path))


def _newest_first(memory: Memory, holding: str = "") -> Iterator[tuple[str, ArchivedHandoff]]:
    for back in range(1, _FILES_SEARCHED + 1):
        documents = archived_documents(memory, FileKind.OLD_HANDOFFS, last=back)
        if len(documents) < back:
            return
        if holding in documents[0].text:
            yield from ((documents[0].path, h) for h in reversed(read_handoffs(documents[0])))


def parallel_handoffs(memory: Memory) -> list[Document]:
    """Those replaced unseen since the last ordinary wrap-up."""
    found = []
    for path, archived in _newest_first(memory):
        if not archived.parallel:
            break
        found.append(Document(path, archived.text))
    return found


def _of_this_branch(memory: Memory) -> Document | None:
    """Where another branch's has taken its place. On the default branch, a merged one should."""
    clone, handoff = memory.state.clone, memory.layout_document(FileKind.HANDOFF)
    if not clone or not clone.branch or not handoff:
        return None
    if read_handoff(handoff.text).branch in ("", clone.branch):
        return None
    if memory.is_shared(handoff.path) and memory.branches.is_on_default:
        return None
    for path, archived in _newest_first(memory, holding=f" on {clone.branch}"):
        if read_handoff(archived.text).branch == clone.branch:
            return Document(path, archived.text)
    return None


def _origin(memory: Memory, document: Document) -> str:
    """Whose handoff this is. Nothing for the user's own, on this branch."""
    handoff, clone = read_handoff(document.text), memory.state.clone
    if not clone or not handoff.written:
        return ""
    is_foreign = handoff.branch not in ("", clone.branch)
    if not is_foreign and not clone.has_remote:
        return ""
    author, is_merged = "", False
    if memory.is_shared(document.path):
        branches = memory.branches
        merged_by = _committer(memory, handoff, branches.default_refs)
        author, is_merged = merged_by or _committer(memory, handoff, ["HEAD"]), bool(merged_by)
    elif is_foreign:
        is_merged = _has_been_merged(memory, handoff)
    said = []
    if author and not memory.git.text("var", "GIT_AUTHOR_IDENT").startswith(f"{author} <"):
        said.append(f"by {shorten(author, 60)}")
    if is_foreign:
        said.append(f"from another branch, {handoff.branch}")
    if is_foreign and is_merged and handoff.branch != memory.branches.default:
        said.append("which has been merged: that work is finished")
    return f"{', '.join(said)}.".removeprefix(".")


def _committer(memory: Memory, handoff: Handoff, refs: list[str]) -> str:
    """The author of the first commit of these that has the handoff."""
    assert handoff.written
    stamp = handoff.fingerprint or handoff.written.isoformat()
    since = handoff.written - timedelta(1)  # a clock may be wrong
    options = ("--full-history", "--reverse", "--format=%an", f"--since={since}", f"-S{stamp}")
    places = (memory.layout_files[FileKind.HANDOFF], ARCHIVE)
    return memory.branches.history(refs, *options, "--", *places).partition("\n")[0]


def _has_been_merged(memory: Memory, handoff: Handoff) -> bool:
    """For one that git doesn't carry. After a squash, only the branch's note can show it."""
    branches = memory.branches
    own = [ref for ref in branches.refs if ref.endswith(f"/{handoff.branch}")]
    beyond = [f"^{ref}" for ref in branches.default_refs]
    if own and beyond and not branches.history([*own, *beyond], "-1", "--format=%h"):
        return not branches.history(own, "-1", "--format=%H").startswith(handoff.commit)
    notes = f"{BRANCH_NOTES}/????-??-??-{name_in_a_note(handoff.branch)}-??????????.md"
    assert handoff.written
    options = ("-1", "--format=%h", "--full-history", f"--since={handoff.written}")
    return bool(branches.history(branches.default_refs, *options, "--", notes))


def _closed_since(memory: Memory, handoffs: list[Document]) -> Iterator[str]:
    named = {m.number for handoff in handoffs for m in find_mentions(handoff.loaded_text)}
    if live := memory.layout_document(FileKind.THREADS):
        named -= {thread.number for thread in live.cached(read_threads) if thread.is_open}
    if not live or not named:  # the usual case, which spares reading the archive
        return
    for thread in memory.cached(all_threads):
        if thread.number in named and not thread.is_open:
            named.remove(thread.number)
            how = shorten(joined_parts(thread.cell("resolution"))[0], 100)
            yield f"The handoff names {thread.id}, closed since ({thread.cell('closed')}): {how}"
