"""The diary entry for a session that had no wrap-up: what the user said, and what was found."""

import re
from collections.abc import Sequence

from pmm.memory.formats.diary import ASKED, NO_WRAP_UP, REPLIED, SAVED_ALREADY, TRANSCRIPT
from pmm.memory.formats.free_text import one_line
from pmm.text.damage import HIDDEN_CHARACTERS
from pmm.text.lasting import essence, sentences_in, tells_a_finding, weight, weight_of, weightiest
from pmm.text.secrets.scan import mask
from pmm.wording import some_of

_ENOUGH_REQUESTS = 3
_EACH, _OF_REQUESTS, _OF_REPLIES = 800, 8_000, 4_000  # characters
_MOST_READ = 9_000
_COVERED = 0.7  # the share of a sentence's weight that a saved text has, if it says the same


def is_worth_keeping(requests: Sequence[str], replies: Sequence[str], saved: Sequence[str]) -> bool:
    """Even one sentence is, if it states something that hasn't been saved."""
    if len(requests) >= _ENOUGH_REQUESTS or any(map(tells_a_finding, replies)):
        return True
    said = (sentence for request in requests for sentence in sentences_in(request[:_MOST_READ]))
    return any(weight(sentence) and not _is_among(sentence, saved) for sentence in said)


def _is_among(sentence: str, saved: Sequence[str]) -> bool:
    if not saved:
        return False
    from pmm.text.words import WordKind, terms, total_weight

    stems = {term.stem for text in saved for term in terms(text)}
    said = terms(sentence)
    lacking = [term for term in said if term.stem not in stems]
    if any(term.kind is WordKind.NUMBER for term in lacking):
        return False
    return total_weight(lacking) <= (1 - _COVERED) * total_weight(said)


def write_up(
    session: str,
    requests: Sequence[str],
    replies: Sequence[str],
    files: Sequence[str],
    saved: Sequence[str],
) -> dict[str, str]:
    """The entry's sections."""
    asked = _listed(ASKED, list(map(_gist, requests)), _OF_REQUESTS)
    telling = [gist for gist in map(_gist, replies) if weight_of(gist)]
    done = [f"- {SAVED_ALREADY}{text}" for text in saved]
    if files:
        done.insert(0, f"- Changed {some_of(files, 30)}")
    return {
        "task_summary": "\n".join([NO_WRAP_UP, *asked]),
        "work_done": "\n".join(done),
        "context": "\n".join([*_listed(REPLIED, telling, _OF_REPLIES), f"- {TRANSCRIPT}{session}"]),
    }


def _listed(label: str, texts: list[str], room: int) -> list[str]:
    texts = list(dict.fromkeys(texts))
    lines = [f"- {label}{texts[index]}" for index in weightiest(texts, room)]
    if len(lines) < len(texts):
        lines.append(f"- ({len(texts) - len(lines):,} more left out)")
    return lines


def _gist(text: str) -> str:
    """Masked while it has its lines: a table on one line has no columns."""
    return essence(one_line(writable(text[:_MOST_READ])), _EACH)


def writable(text: str) -> str:
    return mask(re.sub(f"[\0\ud800-\udfff]|{HIDDEN_CHARACTERS}", "", text))
