"""The MCP server. Most tests call the tools in process; the last ones use a real client."""

import gc
import inspect
import json
import re
import sys
from datetime import date, timedelta
from importlib import import_module

import pytest
import time_machine

from chat import chatting
from machines import needs_links
from pmm.commands import TOOLS, how_to
from pmm.front.cli.main import cli
from pmm.front.mcp.definitions import definitions
from pmm.front.mcp.tools import answer, by_name
from pmm.front.mcp.uses import USES
from pmm.operations.table import OPERATIONS
from support import TOKEN, Folder, run

A_COMMAND = re.compile(r"\.pmm/run|`pmm |(?<![\w!-])--[a-z]")
LESSON = "Never quote before a site visit"


class Tools:
    def __init__(self, *folders):
        self.folders = folders
        self.projects = by_name([str(folder.path) for folder in folders])

    def _call(self, tool, arguments, is_error):
        text, has_failed = answer(self.projects, tool, arguments)
        assert has_failed == is_error and not A_COMMAND.search(text), text
        return text

    def ok(self, tool, /, **arguments):
        return self._call(tool, arguments, is_error=False)

    def refused(self, tool, /, **arguments):
        before = [folder.snapshot() for folder in self.folders]
        text = self._call(tool, arguments, is_error=True)
        assert [folder.snapshot() for folder in self.folders] == before
        return text

    def new_chat(self):
        return re.search(r"chat-\w+", self.ok("wake", request="Hello"))[0]


@pytest.fixture
def tools(project):
    project.close("Visit", "Next: call Acme", lessons=[LESSON], open_threads=["Pay rent"])
    project.ok("remember", "Globex: 900 a day", "--in", "sales/terms.md")
    return Tools(project)


@pytest.mark.parametrize("projects", [["one"], ["Bakery", "Novel", "Allotment"]])
def test_the_definitions_are_short(projects):
    tools = definitions(projects)
    assert len(tools) == 6 and len(json.dumps(tools, separators=(",", ":"))) <= 6_000


def test_each_daily_command_has_a_tool_with_all_its_options():
    others = {"adopt", "explain", "upgrade", "uninstall", "mcp", "hook"}
    commands = set(cli.list_commands(None)) - others
    assert commands <= {command.split()[0] for command in [*USES, "close"]}
    assert set(TOOLS) == {*USES, "close"}  # or a hint could name an action that is refused
    offered = {tool["name"]: tool["inputSchema"]["properties"] for tool in definitions(["one"])}
    for command, use in USES.items():
        assert use.names.keys() <= offered[TOOLS[command][0]].keys(), command
        module = import_module(f"pmm.operations.{OPERATIONS[use.operation]}")
        signature = inspect.signature(getattr(module, use.operation))
        signature.bind_partial(**dict.fromkeys({*use.names.values(), *use.fixed} - {"confirm"}))
        if command == "remember":
            assert {"call", *use.names.values()} == set(signature.parameters)


def test_the_first_wake_gives_all_and_later_ones_what_is_new(project, tools):
    project.append("memory/project-profile.md", "\n- Likes short emails\n")
    project.ok("remember", "The van's insurer is Hartwell Mutual", "--in", "operations/vendors.md")
    first = tools.ok("wake", request="Work out the pricing for a proposal")
    for text in (
        "call Acme",
        LESSON,
        "[medium] Pay rent",
        "short emails",
        "Globex: 900",
        "## Routing",
    ):
        assert first.count(text) == 1, text
    chat = re.search(r"chat-\w+", first)[0]
    assert tools.ok("wake", request="More pricing", session=chat) == "Nothing new."
    later = tools.ok("wake", request="Is Hartwell Mutual the van's insurer?", session=chat)
    assert later.count("is Hartwell Mutual") == 1 and LESSON not in later
    assert LESSON in tools.ok("wake", request="Hello")  # another chat


def test_a_chat_hears_of_others_changes_and_not_of_its_own(project, tools):
    chat = tools.new_chat()
    tools.ok("wake", request="The pricing for a proposal", session=chat)
    tools.ok("remember", text="Send invoices on Fridays", session=chat)
    tools.ok("thread", action="add", text="Book the van")
    assert tools.ok("wake", request="Hello", session=chat) == "Nothing new."
    project.ok("remember", "Globex: 1,050 a day", "--replaces", "Globex: 900")
    project.append("MEMORY.md", "- Typed by hand\n").ok("thread", "add", "Order toner")
    news = tools.ok("wake", request="Hello", session=chat)
    assert all(text in news for text in ("1,050", "Typed by hand", "Order toner"))
    assert LESSON not in news


def test_a_long_chat_hears_of_a_deadline_when_it_comes_near(tools):
    day = date.today() + timedelta(days=60)
    tools.ok("thread", action="add", text="File the return", due=str(day))
    chat = tools.new_chat()
    with time_machine.travel(day):
        assert "File the return" in tools.ok("wake", request="Hello", session=chat)


def test_two_chats_dont_lose_each_others_handoff(tools):
    one, other = tools.new_chat(), tools.new_chat()
    tools.ok("close", title="A", now="Next: paint the door", session=one)
    tools.ok("close", title="B", now="Next: fix the roof", session=other)
    told = tools.ok("wake", request="Hello")
    assert "paint the door" in told and "fix the roof" in told


def test_the_read_only_tools_change_nothing_and_name_no_command(project, tools):
    project.write("memory/sales/extra.md", "[gone](gone.md)\n").add_active("| ot-9 | Odd | |\n")
    project.append("CLAUDE.md", "\n| Task Type | Workspace | Load Path |\n|---|---|---|\n")
    project.append("CLAUDE.md", "".join(f"| job {n} | w{n} | `NOW.md` |\n" for n in range(30)))
    before, search = project.snapshot(), definitions(["one"])[1]
    for action in search["inputSchema"]["properties"]["action"]["enum"]:
        assert tools.ok("search", action=action, file="NOW.md" * (action == "read"))
    assert "900 a day" in tools.ok("search", words="Globex")
    assert "Lint" in tools.ok("wake", request="Hello") and project.snapshot() == before


def test_the_tools_leave_what_the_commands_would(generated, tmp_path):
    by_tool, by_command = generated(tmp_path / "a"), generated(tmp_path / "b")
    tools, day = Tools(by_tool), str(date.today() + timedelta(days=9))
    for line, tool, arguments in [
        (
            "remember Acme:$950 --in sales/terms.md",
            "remember",
            "text=Acme:$950 file=sales/terms.md",
        ),
        (f"remember Shut --until {day}", "remember", f"text=Shut until={day}"),
        ("forget Acme", "remember", "action=forget text=Acme"),
        (f"thread add Tax --due {day} --every year", "thread", f"text=Tax due={day} every=year"),
        ("thread edit 1 --priority high", "thread", "action=edit id=1 priority=high"),
        ("thread close 1 Paid", "thread", "action=close id=1 resolution=Paid"),
        ("route add legal contracts", "set_up", "action=add_route name=legal text=contracts"),
        ("route rename legal law", "set_up", "action=rename_route name=legal text=law"),
        ("route remove marketing", "set_up", "action=remove_route name=marketing"),
    ]:
        given = dict(pair.split("=") for pair in arguments.split())
        if tool == "thread":
            given.setdefault("action", "add")
        by_command.ok(*line.split())
        tools.ok(tool, **given)
        assert by_tool.snapshot() == by_command.snapshot(), line


def test_a_chat_gets_what_waits_in_a_branchs_note(project, tools):
    project.write("pmm.toml", "branch_notes = true\n" + project.read("pmm.toml")).commit()
    project.git("switch", "-c", "offer")
    tools.ok("remember", text="Initech: 700 a day", file="sales/terms.md")
    tools.ok("remember", text="Initech pays late")
    assert "Initech" not in project.read("memory/sales/terms.md") + project.read("MEMORY.md")
    told = tools.ok("wake", request="The pricing for Initech: is it 700 a day? Initech pays late?")
    assert told.count("700 a day") == told.count("pays late") == 1
    assert "700 a day" in tools.ok("search", action="read", file="sales/terms.md")
    project.commit().git("branch", "-M", "main")
    tools.ok("set_up", action="gather")
    assert "700 a day" in project.read("memory/sales/terms.md")


def test_a_chat_files_a_session_that_had_no_wrap_up(project, tools):
    for name, prompt in [("SessionStart", ""), *[("UserPromptSubmit", "Acme pays 40 now")] * 3]:
        event = {"hook_event_name": name, "session_id": "lazy", "prompt": prompt}
        project.ok("hook", stdin=json.dumps(event))
    project.ok("hook", stdin=json.dumps(event | {"hook_event_name": "SessionEnd"}))
    told = tools.ok("wake", request="Hello")
    key = re.search(r'action="settle", id="(\w+)"', told)[1]
    assert "Acme pays 40" in told and key in tools.ok("search", action="tidy")
    tools.ok("remember", action="settle", id=key)
    assert "Acme pays 40" not in tools.ok("wake", request="Hello")


def test_a_price_that_changed_within_a_chat_is_not_told_to_the_next(tools):
    tools.ok("remember", text="Catering: 18 a head", file="sales/terms.md")
    tools.ok("remember", text="Catering: 21 a head", replaces="Catering: 18")
    tools.ok("remember", text="Delivery: 5 a mile", file="sales/terms.md")
    fact = {"file": "sales/terms.md", "text": "Delivery: 7 a mile", "replaces": "Delivery: 5"}
    tools.ok("close", title="Prices", now="Next: menus", facts=[fact])
    told = tools.ok("wake", request="Hello")
    assert "21 a head" in told and "18 a head" not in told and "5 a mile" not in told


def test_undo_takes_back_a_tools_save(project, tools):
    before = project.snapshot()
    tools.ok("remember", text="Globex: 90 a day", replaces="Globex: 900")
    tools.ok("remember", action="undo")
    assert project.snapshot() == before


def test_a_hint_can_be_followed(project, tools):
    hint = tools.ok("remember", text="Globex: 1,050 a day", file="sales/terms.md")
    tool, arguments = re.search(r"(remember)\((.*)\)", hint).groups()
    pairs = re.findall(r'(\w+)=("(?:[^"\\]|\\.)*")', arguments)
    tools.ok(tool, **{key: json.loads(value) for key, value in pairs})
    assert "900" not in project.read("memory/sales/terms.md")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("remembre", {}, "did you mean 'remember'"),
        ("remember", {}, "needs 'text'"),
        ("remember", {"text": 5}, "text"),
        ("remember", {"txt": "x"}, "txt"),
        ("remember", {"text": f"The key is {TOKEN}"}, "holds a secret"),
        ("remember", {"text": "x", "file": "../outside.md"}, "outside.md"),
        ("remember", {"text": "x", "file": "CLAUDE.md"}, "CLAUDE.md"),
        ("remember", {"text": "x", "from": "soon"}, "soon"),
        ("remember", {"text": "x", "project": "other"}, "project"),
        ("thread", {"action": "close", "id": 99, "resolution": "x"}, "OT-099"),
        ("thread", {"action": "reopen", "id": "1", "context": "lost"}, "no use for 'context'"),
        ("thread", {"action": "edit", "id": "1"}, "say what to change"),
        ("close", {"title": "x"}, "now"),
        ("close", {"title": "x", "now": "y", "facts": [{"txet": "z"}]}, "facts"),
        ("search", {"action": "read", "file": "../demo/pmm.toml"}, "no memory file"),
        ("search", {"action": "read", "file": "salaries.md"}, "no memory file"),
        ("set_up", {"action": "erase", "text": "Globex"}, "confirm=true"),
    ],
)
def test_bad_arguments_get_a_cause_and_change_nothing(project, tools, tool, arguments, cause):
    project.write("salaries.md", "Not memory\n")
    said = tools.refused(tool, **arguments)
    assert cause in said and TOKEN not in said
    assert not (project.path.parent / "outside.md").exists()


def test_blank_arguments_count_as_left_out(project, tools):
    lesson = {"text": "Knead longer", "when": None, "replaces": ""}
    threads = [{"thread": "Buy flour", "priority": "", "due": None}]
    tools.ok("close", title="A", now="B", files=[], lessons=[lesson], open_threads=threads)
    assert "Knead" in tools.ok("search", words="knead", action="", limit=2.0)
    assert "[medium] Buy flour" in tools.ok("wake")


@needs_links
def test_it_reads_only_memory_and_only_inside(project, tools, tmp_path):
    (tmp_path / "outside.md").write_text("Beyond the folder\n")
    (project.path / "memory/sales/linked.md").symlink_to(tmp_path / "outside.md")
    project.write("salaries.txt", "Beyond the memory\n")
    project.append("CLAUDE.md", "@salaries.txt\n@../outside.md\n@memory/sales/linked.md\n")
    told = tools.ok("wake", request="Hello") + tools.ok("search", words="beyond")
    told += tools.refused("search", action="read", file="sales/linked.md")
    assert "Beyond" not in told
    below = Tools(Folder(project.path / "planning"))
    assert "set_up(" in below.refused("search", words="Globex")


def test_erase_stays_out_of_claude_codes_own_memory(project, tools):
    from pmm.memory.auto_memory import auto_memory_folder
    from pmm.memory.memory import open_memory

    memory = open_memory(str(project.path))
    own = Folder(auto_memory_folder(memory.tree, memory.git)).write("MEMORY.md", "- Globex\n")
    assert "not searched" in tools.ok("set_up", action="erase", text="Globex", confirm=True)
    assert "Globex" not in project.all_text() and "Globex" in own.read("MEMORY.md")


def test_projects_keep_their_own_secrets_and_format(generated, tmp_path):
    one, other = generated(tmp_path / "one"), generated(tmp_path / "other")
    one.replace("pmm.toml", "[secrets]\n", "[secrets]\npatterns = ['ACME-\\d{6}']\n")
    for folder in (one, other):
        folder.append("MEMORY.md", f"- The door takes ACME-123456\n- Deploy with {TOKEN}\n")
    tools = Tools(one, other)
    assert "one, other" in tools.refused("wake", request="Hello")
    told = tools.ok("wake", request="Hello", project="one")
    told += tools.ok("search", action="read", file="MEMORY.md", project="one")
    assert "The door takes" in told and "123456" not in told and TOKEN not in told
    assert "123456" in tools.ok("search", words="door", project="other")
    assert ".pmm/run" in how_to("wake")  # nothing of a call outlives it
    other.replace("pmm.toml", "format = 1", "format = 99")
    assert "format 99" in tools.refused("remember", text="x", project="other")
    assert "format 99" in tools.refused("wake", request="Hello", project="other")


def test_set_up_keeps_what_is_there_and_can_be_repeated(empty):
    tools = Tools(empty.write("menu.txt", "Soup"))
    assert "memory/catering/" in tools.ok("set_up", name="Café", text="catering: menus -> prices")
    before = empty.snapshot()
    assert "already" in tools.ok("set_up", name="Other") and empty.snapshot() == before
    assert empty.read("menu.txt") == "Soup" and empty.rules() == []
    assert not (empty.path / ".github").exists()


def test_set_up_can_take_the_way_out_that_a_refusal_names(empty):
    tools = Tools(empty.write("NOW.md", "---\npermalink: /now\n---\nWhat I am up to\n"))
    layout = re.search(r"layout=([\w-]+)", tools.refused("set_up", name="Site"))[1]
    tools.ok("set_up", name="Site", layout=layout)
    tools.ok("close", title="A", now="Next: the footer")
    assert "the footer" in tools.ok("wake", request="Hello") and "up to" in empty.read("NOW.md")


def test_view_opens_the_page(tools, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    tools.ok("set_up", action="view")
    assert len(opened) == 1 and opened[0].startswith("file:")


def test_calls_leave_nothing_behind(tools):
    def objects_after(rounds):
        for number in range(rounds):
            tools.ok("wake", request=f"The pricing of job {number}")
            tools.ok("search", words=f"Globex job{number}")
        gc.collect()
        return len(gc.get_objects())

    warm = objects_after(5)
    assert objects_after(30) - warm < 30


def test_without_the_extra_the_command_says_how_to_get_it(project):
    code = "import sys; sys.modules['mcp'] = None; from pmm.__main__ import main; main()"
    result = run(sys.executable, "-c", code, "mcp", cwd=project.path, check=False, input="")
    assert result.returncode == 2 and ".[mcp]" in result.stderr


def test_a_real_client_is_served_through_errors_and_parallel_saves(project):
    from concurrent.futures import ThreadPoolExecutor

    with chatting(project.path) as chat:
        hints = {tool.name: tool.annotations for tool in chat.tools() if tool.title}
        assert [name for name in hints if hints[name].read_only_hint] == ["wake", "search"]
        assert [name for name in hints if hints[name].destructive_hint] == ["set_up"]
        assert "action" in chat.refused("thread", action="explode")
        titles = ["Rent", "Tax", "Van", "Café"]
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda title: chat.ok("thread", action="add", text=title), titles))
        assert all(title in chat.ok("search", action="threads") for title in titles)
    assert len({thread["id"] for thread in project.threads()}) == 4
