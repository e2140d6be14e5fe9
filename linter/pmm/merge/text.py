"""A three-way merge for notes. Unlike git's, it only objects to one sentence changed two ways."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple


class Clash(NamedTuple):
    """The merged text holds `ours`. Markers are added once all other edits are made."""

    ours: str
    theirs: str


class _Edits(NamedTuple):
    became: dict[int, str | None]  # by index in the base; None was deleted
    added_before: dict[int, list[str]]


def _edits(base: Sequence[str], side: Sequence[str]) -> _Edits:
    edits = _Edits({}, {})
    for tag, start, end, first, last in SequenceMatcher(None, base, side).get_opcodes():
        new = list(side[first:last])
        one_for_one = end - start == len(new)
        for index in range(start, end) if tag != "equal" else ():
            twin = new[:1] if one_for_one else get_close_matches(base[index], new[:50], 1, 0.5)
            edits.became[index] = twin[0] if twin else None
            if twin:
                position = new.index(twin[0])
                edits.added_before.setdefault(index, []).extend(new[:position])
                new = new[position + 1 :]
        if tag != "equal":
            edits.added_before.setdefault(end, []).extend(new)
    return edits


def _blocks(lines: list[str]) -> Iterator[list[str]]:
    """Sections, items, rows and paragraphs, each with the blank lines above it."""
    block: list[str] = []
    gap: list[str] = []
    in_section = False
    for line in lines:
        if not line.strip():
            gap.append(line)
            continue
        stands_alone = not in_section and (gap or re.match(r"[-*+] |\d+\. |\|", line))
        if line.startswith("#") or (stands_alone and line[0] not in " \t"):
            yield block
            block, in_section = [], line.startswith("##")
        block += [*gap, line]
        gap = []
    yield from (block, gap)


def merge_lines(
    base: list[str], ours: list[str], theirs: list[str], clashes: list[Clash]
) -> list[str]:
    if theirs in (base, ours) or base == ours:
        return theirs if base == ours else ours
    mine, other = _edits(base, ours), _edits(base, theirs)
    have = {"\n".join(b).strip() for lines in mine.added_before.values() for b in _blocks(lines)}
    merged: list[str] = []
    for index in range(len(base) + 1):
        own = mine.added_before.get(index, [])
        merged += own
        for block in _blocks(other.added_before.get(index, [])):
            text = "\n".join(block).strip()
            if (text and text not in have) or not (text or own):
                joins_list = (
                    own and merged[-1].startswith(("- ", "|")) and text[:1] == merged[-1][0]
                )
                merged += [text] if joins_list else block
        if index < len(base):
            line = base[index]
            merged += _merge_line(
                line, mine.became.get(index, line), other.became.get(index, line), clashes
            )
    return merged


def _merge_line(base: str, ours: str | None, theirs: str | None, clashes: list[Clash]) -> list[str]:
    if ours is None or theirs is None:  # a rewording outlives a deletion
        return [line for line in (ours, theirs) if line is not None and line != base]
    merged = merge_sentences(base, ours, theirs)
    if merged is None:
        clashes.append(Clash(ours, theirs))
    return [ours if merged is None else merged]


def merge_sentences(base: str, ours: str, theirs: str) -> str | None:
    """None if both changed the same sentence."""
    if theirs in (base, ours) or not ours.strip():
        return ours if theirs == base else theirs
    if ours == base or not theirs.strip():
        return theirs if ours == base else ours
    if not base.strip():
        return f"{ours} {theirs}"
    old, one, two = (re.split(r"(?<=[.!?。])(?= )|(?= \| )", text) for text in (base, ours, theirs))
    mine, other = _edits(old, one), _edits(old, two)
    merged = []
    for index, sentence in enumerate([*old, ""]):
        added = mine.added_before.get(index, []) + other.added_before.get(index, [])
        versions = {edits.became[index] for edits in (mine, other) if index in edits.became}
        if len(versions) > 1:
            return None
        merged += [*dict.fromkeys(added), (versions.pop() or "") if versions else sentence]
    return "".join(merged)
