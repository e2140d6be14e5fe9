"""Credentials that only their place gives away: after a label, under one, in a URL or command."""

import re
from collections.abc import Callable, Iterable, Iterator

from pmm.text.secrets import values
from pmm.text.secrets.signs import FOREIGN_LABELS, Secret

Judge = Callable[[str], bool]

# A sentence may be wrapped at any word, but doesn't run on into the next bullet.
_SPACE = r"(?: \  | \r?\n [ \t]{0,8} (?!-\ ) )"
_LABEL = re.compile(
    rf"""(?ix)
    (?P<word> pass (?: word | wd | wort | phrase | code | e )? | pwd | secret | token | key
            | (?<![a-z]) pw (?= [*_]{{0,2}} \ ? [:=：] ) )
    (?: [_-] (?: base | prod | production | staging | dev | live | \d ) )?
    [*_`"'\]\\]{{0,4}}                                              # what closes the label
    (?: {_SPACE} (?: for | of | to | on | at ) (?: {_SPACE} [^\s:=|,;]{{1,30}} ){{1,6}}?
        (?= : | {_SPACE} (?: is | was ) \b )
      | \ \( [^\n()]{{1,30}} \) \*{{0,2}} )?                        # whose it is
    (?: [ ]{{0,40}} (?P<cell> \| )
      | (?: : \*{{0,2}} \r?\n [ \t]{{0,8}} (?: [-*]\  )?           # on the line below
          | [ \t]{{0,20}} (?P<sign> := | :- | => | [:=：] )
          | {_SPACE} (?P<verb> is | was | ist | est ) (?: \ now | \ still | \ set\ to )? :? \r? \s
            (?! [ \t]{{0,8}} (?-i: [a-z]{{1,11}} ) [.,]? \s )       # a sentence that goes on
          | {_SPACE} (?: to\ | [-–—→]\ | ->\ )?                     # the weakest of links
            (?= [^\s\d]{{0,40}} \d ) )
        (?: [*_]{{1,2}} (?=\s) )? [ \t\xa0]{{0,20}} (?= \S{{6}} ) )
    """
)
_LONGEST_JUDGED = 200
_VALUE = rf"""(?x)
    [ ]{{0,40}} (?: \*\* )?
    (?: \\? ["'`“‘] (?P<quoted> (?=\S) [^\n"'`”’]{{1,{_LONGEST_JUDGED}}}? ) \\? ["'`”’]
      | ["'`]? (?P<bare>
          (?: (?! [;&,] \w{{1,30}} (?: \ \w{{1,9}} )? = | \]\( )    # up to the next setting
              [!#-&(-_a-~¡-ɏ…]                                      # Latin, and no quotes
          ){{1,{_LONGEST_JUDGED}}} ) )
"""
_START_OF_A_REMARK = r"[A-Z][a-z]+ ?[^\W\d_a-zA-Zß-ÿ]|[A-Z][a-z]+ [A-Za-z]"  # SECRET=Copied from…
_URL = r"""(?x)
    :// (?P<user> [^\s:/?#"'`<>()\[\]]{0,64} )
    : (?! \d+ [?#,;|] ) (?P<password> [^\s/"`<>\[\]]{1,128} )       # digits alone are a port
    @ (?P<host> [\w.-]+ | \[ )
"""
# In a command, after a login, and after a label in another alphabet. Each has its own judge.
_PLACES: dict[str, Judge] = {
    r"""echo ["']?([^\s"'|]{1,128})["']? ?\| ?sudo -S""": values.could_be_password,
    r"""sshpass -p ?["']?([^\s"'`]{1,128})""": values.could_be_password,
    r"""mysql (?:[^\n`|]{0,80}? )?-p["']?([^\s"'`]{1,128})""": values.could_be_password,
    r"(?<!\S)(?:root|admin) ?/ ?([^\s/.`]{8,128})(?!\S)": values.looks_like_strong_password,
    r"(?a)授权码[*:：（( `]{1,6}([a-z]{16})\b": values.could_be_password,  # a mailbox's, for apps
    rf"(?:{'|'.join(FOREIGN_LABELS)})\*{{0,2}} ?[:：=][* `]{{0,4}}([!-_a-~]{{1,128}})": (
        values.looks_like_password
    ),
}
_SECRET_KEY = r"""(?x) _KEY$ | (?i:
    api | access | account | app | application | auth | client | consumer | encryption | licen[cs]e
    | master | private | recovery | role | secret | service | signing | subscription
) [ _.-]? (?i: key ) $"""
# Keys and tokens that anyone may see, or that only identify something.
_NOT_SECRET = r"""(?ix) (?<![a-z]) (?: public | publishable | anon )
    | (?: site | cache | idempotency | partition | foreign | sort | object | host | gpg ) .? key $
    | (?: page | next | continuation | cursor | doc(?:ument)? ) .? token $
"""
_ONLY_A_PART = r"(?i)\((?:(?:first|last) [1-9]\d?(?: char\w*)?|prefix|truncated)\)"
_WIDEST_ROW = 1000
_RULE_BELOW = re.compile(rf".{{0,{_WIDEST_ROW}}}\n *\|[ :]*-[ :|-]*\r?(?!.)")
_NEXT_ROW = re.compile(r"\n *(?!\|[ :]*--?[-:|])\|.*")
_TASKS = ("forgot", "reset", "change")  # `ForgotPassword` heads no column of passwords


def labelled_values(text: str, stems: Iterable[int]) -> Iterator[Secret]:
    """The secrets that have a label, given each position where a label's last word may start."""
    covered = 0
    for stem in sorted(stems):
        if stem < covered or not (label := _LABEL.match(text, stem)):
            continue
        in_table = bool(label["cell"])
        for position in _labelled_cells(text, label) if in_table else [label.end()]:
            if secret := _secret_at(text, position, label):
                yield secret
                covered = covered if in_table else secret.end


def url_passwords(text: str) -> Iterator[Secret]:
    for url in re.finditer(_URL, text):
        password, host = url["password"], url["host"]
        # On this machine, and in containers, whose names have no dot, most are harmless defaults.
        is_local = "." not in host or host.startswith(("127.", "0.0.0.0"))
        if is_local and not values.looks_random(password):
            continue
        if password != url["user"] and values.could_be_password(password):
            yield Secret("password in a URL", *url.span("password"))


def passwords_by_place(text: str) -> Iterator[Secret]:
    for pattern, judge in _PLACES.items():
        for found in re.finditer(pattern, text):
            if judge(found[1]):
                yield Secret("password", *found.span(1))


def _secret_at(text: str, position: int, label: re.Match[str]) -> Secret | None:
    found = re.compile(_VALUE).match(text, position)
    if not found:
        return None
    start, end = found.span("quoted" if found["quoted"] else "bare")
    value = found["quoted"] or found["bare"].rstrip(".,;:)]}*\\|")
    is_cut_short = "..." in text[start + len(value) : end] or value.endswith("...")
    if len(value) < values.SHORTEST_PASSWORD or is_cut_short:
        return None
    if found["bare"] and re.compile(_START_OF_A_REMARK).match(text, start):
        return None
    word = label["word"].lower()
    if word in ("key", "token", "secret"):
        kind, judge = word, _judge_of_keys(label)
    else:
        kind, judge = "password", _judge_of_passwords(label, quoted=bool(found["quoted"]))
    if not judge or not judge(value):
        return None
    if end - start == _LONGEST_JUDGED and (whole := re.compile(r"[^\s\"'`]+").match(text, start)):
        value = whole[0]
    return Secret(kind, start, start + len(value))


# The less a label proves, the more its value has to. No judge means that this is no label.


def _judge_of_keys(label: re.Match[str]) -> Judge | None:
    name, word = _name_of(label), label["word"].lower()
    if re.search(_ONLY_A_PART, label[0]):  # which tells keys apart, and opens nothing
        return None
    if word == "secret" and _is_setting(label):
        return values.could_be_password
    if re.search(_NOT_SECRET, name) or (word == "key" and not re.search(_SECRET_KEY, name)):
        return None
    if _is_weakly_linked(label):
        return _is_key_and_no_hash
    return values.could_be_key


def _judge_of_passwords(label: re.Match[str], quoted: bool) -> Judge | None:
    name, word = _name_of(label), label["word"].lower()
    if name.lower().endswith("1password"):  # the vault, and what follows names an item in it
        return None
    # Except in `DB_PASS` and `mot de passe`, this is mostly a verb or the end of another word.
    if word in ("pass", "passe") and not re.search(r"(?i)(?:[a-z]_| de )passe?$", name):
        is_label = label["sign"] in (":", "=") and re.search(r"(?i)\bpass$", name)
        if not is_label:
            return None
        return values.looks_like_strong_password
    if _is_weakly_linked(label):
        return values.looks_like_strong_password
    if _is_setting(label) or (quoted and (label["verb"] or word == "passphrase")):
        return values.could_be_password
    return values.looks_like_password


def _is_setting(label: re.Match[str]) -> bool:
    """Whether this is a shell, a query or a connection string, where a bare word is no variable."""
    return label[0].endswith("=") and bool(re.search(r"(?:[A-Z]{3}|[;&?]\w+)$", _name_of(label)))


def _is_weakly_linked(label: re.Match[str]) -> bool:
    return not (label["sign"] or label["verb"] or label["cell"])


def _name_of(label: re.Match[str]) -> str:
    """The label from the start of the word before it, such as `API key` or `set DB_PASSWORD`."""
    line = label.string[max(0, label.start() - 60) : label.end("word")].rpartition("\n")[2]
    return " " + " ".join(line.split()[-2:])


def _is_key_and_no_hash(value: str) -> bool:
    return values.could_be_key(value) and not re.fullmatch("[0-9a-f]{12}|[0-9a-f]{40}", value)


def _labelled_cells(text: str, label: re.Match[str]) -> Iterator[int]:
    """Where the cells start that a label in a table speaks of: its column, or the next cell."""
    before = text[max(0, label.start() - _WIDEST_ROW) : label.start()].rpartition("\n")[2]
    if len(before) == _WIDEST_ROW or not before.lstrip().startswith("|"):
        return
    if before.rstrip().lower().endswith(_TASKS):
        return
    column = before.count("|") - before.count("\\|")
    if not (rule := _RULE_BELOW.match(text, label.end())):
        if column == 1:
            yield label.end()
        return
    up_to_cell = re.compile(rf" *\|(?:(?:[^|\n]|(?<=\\)\|)*(?<!\\)\|){{{column - 1}}}")
    position = rule.end()
    while row := _NEXT_ROW.match(text, position):
        if cell := up_to_cell.match(text, position + 1):  # a short row has none
            yield cell.end()
        position = row.end()
