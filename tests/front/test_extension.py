"""The desktop extension: built, checked by the official tool, and started as its manifest says."""

import json
import sys
from datetime import date, timedelta

import pytest

from chat import chatting
from machines import needs
from pmm import __version__
from support import REPOSITORY, Folder, run


@needs("uv", "mcpb")
@pytest.mark.slow
def test_it_takes_an_empty_folder_through_a_first_day(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    unpacked, folder = tmp_path / "Claude Extensions", Folder(tmp_path / "My Café")
    folder.path.mkdir()
    run("uv", "run", "--no-project", "extension/build.py", tmp_path, cwd=REPOSITORY)
    run("mcpb", "unpack", "project-memory.mcpb", unpacked, cwd=tmp_path)
    run("mcpb", "validate", "manifest.json", cwd=unpacked)
    manifest = json.loads((unpacked / "manifest.json").read_text("utf-8"))
    assert manifest["version"] == __version__ and manifest["server"]["type"] == "uv"

    run("uv", "sync", cwd=unpacked)  # as the app does when it installs one
    config = manifest["server"]["mcp_config"]
    values = {"${__dirname}": unpacked, "${user_config.folders}": folder.path}
    command = [config["command"], *(values.get(word, word) for word in config["args"])]
    assert "Pick one" in run(*command[:-1], cwd=tmp_path, check=False, input="").stderr
    soon = str(date.today() + timedelta(days=3))
    with chatting(command=command) as chat:
        assert "set_up(" in chat.ok("wake", request="Set up my memory")
        chat.ok("set_up", name="My Café")
        chat.ok("remember", text="Catering: 18 a head", file="sales/terms.md")
        chat.ok("remember", text="Catering: 21 a head", replaces="Catering: 18")
        chat.ok("thread", action="add", text="Renew the licence", due=soon)
        chat.ok("close", title="Prices", now="Next: print menus", diary={"context": "Busy"})
    with chatting(command=command) as chat:
        told = chat.ok("wake", request="Draft a quote, with the pricing for catering")
    assert all(text in told for text in ("21 a head", "Renew the licence", "print menus"))
    assert "18 a head" not in told and folder.rules() == []
    assert "Busy" not in folder.commit().git("show").stdout and "Busy" in folder.all_text()
