"""Which operation stands behind each use of a tool, and with which arguments."""

from collections.abc import Mapping
from typing import NamedTuple

from pmm.memory.formats.wrap_up import FIELDS

THREAD_DETAILS = next(field.keys[1:] for field in FIELDS if field.key == "open_threads")


class Use(NamedTuple):
    """`text=words` means that the tool's `text` is the operation's `words`."""

    operation: str
    needs: str = ""
    takes: str = ""
    fixed: Mapping[str, object] = {}

    @property
    def names(self) -> dict[str, str]:
        pairs = (each.partition("=") for each in f"{self.needs} {self.takes}".split())
        return {key: name or key for key, _, name in pairs}


_DETAILS = " ".join(field.key for field in THREAD_DETAILS)

# For each command in `TOOLS`, but `close`, whose arguments are one wrap-up.
USES = {
    "wake": Use("wake_chat", takes="request"),
    "search": Use("search", "words", "limit"),
    "read": Use("read_file", "file", "line"),
    "thread list": Use("list_threads"),
    "thread list --due": Use("list_threads", fixed={"due": True}),
    "thread list --all": Use("list_threads", fixed={"closed_too": True}),
    "log": Use("log", takes="words=period"),
    "status": Use("status"),
    "tidy": Use("tidy"),
    "lint": Use("lint"),
    "reflect": Use("reflect", takes="words=period"),
    "route list": Use("list_routes"),
    "remember": Use("remember", "text", "file section replaces when from=start until"),
    "forget": Use("forget", "text=words"),
    "undo": Use("undo"),
    "tidy --done": Use("settle", "id"),
    "thread add": Use("add_thread", "text=thread", _DETAILS),
    "thread edit": Use("edit_thread", "id=thread_id", f"text=thread resolution {_DETAILS}"),
    "thread close": Use("close_thread", "id=thread_id resolution"),
    "thread reopen": Use("reopen_thread", "id=thread_id"),
    "thread renumber": Use("renumber_thread", "id=thread_id", "text=title"),
    "init": Use("set_up", takes="name=project_name preset layout text=routes"),
    "route add": Use("add_route", "name text=tasks"),
    "route remove": Use("remove_route", "name"),
    "route rename": Use("rename_route", "name text=new_name"),
    "view": Use("view"),
    "lint --fix": Use("lint", fixed={"fix": True}),
    "gather": Use("gather"),
    "resolve": Use("resolve"),
    "restore": Use("restore"),
    "restore --discard": Use("restore", fixed={"discard": True}),
    "erase": Use("erase", "text", "confirm", fixed={"claudes_too": False}),
}
