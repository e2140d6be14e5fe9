"""What `run.py` times: each command and hook, the peers, and the floors that they stand on."""

import json
import re
from pathlib import Path
from typing import NamedTuple

LARGEST_PROJECTS = ("20,000 files", "10,000 wrap-ups")
PROJECTS = (*LARGEST_PROJECTS, "1,000 wrap-ups", "2,000 files", "20 files", "fresh")
SESSION = "<session>"  # each run has a new one, since a hook tells a session nothing twice


class Peer(NamedTuple):
    version: str
    arguments: str
    is_slow: bool = False


PEERS = {
    "memory-lint": Peer("0.1.0", "--config ../../memory-lint.yaml --corpus-root .", is_slow=True),
    "skillsaw": Peer("0.22.0", "lint -c ../../skillsaw.yaml", is_slow=True),
    "agsync": Peer("0.1.1", "check", is_slow=True),
    "rumdl": Peer("0.3.5", "check --no-cache --disable MD013 ."),
    "agnix": Peer("0.59.3", "--target claude-code ."),
}
PEER_SETTINGS = {
    "memory-lint.yaml": "version: 1\ncorpus_root: .\n"
    "profiles: {all: {include: ['**/*.md'], "
    "checks: {links: true, structure: {max_line_length: 9999}}}}\n",
    "skillsaw.yaml": "content-paths: ['memory/**/*.md', NOW.md, MEMORY.md]\n",
}

_FLOORS = ("click, mistune", "click, mistune, jsonschema", "cookiecutter.cli")
_WRAP_UP = "title = 'Timed'\nnow = 'Next'\nlessons = ['New']\n[[open_threads]]\nthread = 'New'\n"
_LESSON = "The supplier rejects an invoice without an order number"
_REQUEST = "Let's cache the invoice queue in Redis"  # the long histories have a lesson against it
_TURNS = [("user", _REQUEST), ("assistant", "The first part is done.")] * 20


class Job(NamedTuple):
    folder: Path
    command: list[str]
    stdin: str = ""
    says: str | None = None  # what its output must hold; "" is for none at all
    writes: bool = False
    before: tuple["Job", ...] = ()  # run first, and not timed
    exit_codes: tuple[int, ...] = (0,)


class Jobs:
    def __init__(self, work: Path, checkout: Path) -> None:
        self.work = work
        self.checkout = checkout

    def for_projects(self, projects: list[str], slow_peers: bool) -> dict[str, Job]:
        jobs = self.floors_and_set_up()
        for project in projects:
            folder = self.work / "projects" / project
            found = {"lint": self.pmm(folder, "lint")}
            if project != "20 files":
                found |= self.commands(folder) | self.edits(folder) | self.hooks(folder)
            if project not in ("20 files", *LARGEST_PROJECTS):
                found["0.1.0's search"] = self.search(folder, "released")
            if project.endswith("wrap-ups"):
                found |= self.repairs(folder)
            if project == "fresh":
                found |= self.seldom_used(folder)
                found |= {f"close of {n:,} threads": self.opening(folder, n) for n in (100, 1_000)}
            if project in ("20 files", "2,000 files"):
                found |= self.peers(folder, slow_ones=slow_peers or project == "20 files")
            jobs |= {f"{name}, {project}": job for name, job in found.items()}
        return jobs

    def floors_and_set_up(self) -> dict[str, Job]:
        fresh, python = self.work / "projects/fresh", f"{self.work}/ours/bin/python"
        generate = [python, "-m", "cookiecutter", str(self.checkout), "--no-input"]
        return {
            "python": Job(fresh, [python, "-c", "pass"]),
            **{f"import {n}": Job(fresh, [python, "-c", f"import {n}"]) for n in _FLOORS},
            "run.py lint": Job(fresh, [f"{self.work}/bare/bin/python", ".pmm/run.py", "lint"]),
            ".pmm/run lint": Job(fresh, [".pmm/run", "lint"]),
            "cookiecutter": Job(fresh, generate, writes=True),
            "init": self.pmm(fresh, "init", "new", "--no-input")._replace(writes=True),
        }

    def pmm(self, folder: Path, *arguments: str) -> Job:
        return Job(folder, [f"{self.work}/ours/bin/pmm", *arguments])

    def search(self, folder: Path, version: str) -> Job:
        return Job(folder, [f"{self.work}/{version}/bin/pmm", "search", "pricing", "redis"])

    def commands(self, folder: Path) -> dict[str, Job]:
        return {
            "wake": self.pmm(folder, "wake", "pricing"),
            "status": self.pmm(folder, "status"),
            "search": self.search(folder, "ours"),
            "log": self.pmm(folder, "log", "last month"),
            "view": self.pmm(folder, "view", "--no-open"),
            "tidy": self.pmm(folder, "tidy"),
            "reflect": self.pmm(folder, "reflect"),
            "thread list": self.pmm(folder, "thread", "list"),
            "route list": self.pmm(folder, "route", "list"),
            "close": self.pmm(folder, "close", "-")._replace(stdin=_WRAP_UP, writes=True),
        }

    def edits(self, folder: Path) -> dict[str, Job]:
        remember = self.pmm(folder, "remember", _LESSON)._replace(writes=True)
        forget = self.pmm(folder, "forget", "without an order number")
        return {
            "remember": remember,
            "forget": forget._replace(writes=True, before=(remember,)),
            "undo": self.pmm(folder, "undo")._replace(before=(remember,)),
            "thread add": self.pmm(folder, "thread", "add", "New")._replace(writes=True),
        }

    def repairs(self, folder: Path) -> dict[str, Job]:
        remember = self.pmm(folder, "remember", _LESSON)
        erase = self.pmm(folder, "erase", "--yes", "order number")
        clean = Job(folder, ["git", "clean", "-fdxq", "memory/diary"])
        return {
            "erase": erase._replace(says="Erased", writes=True, before=(remember,)),
            "restore": self.pmm(folder, "restore")._replace(says="Restored", before=(clean,)),
        }

    def seldom_used(self, folder: Path) -> dict[str, Job]:
        add = self.pmm(folder, "thread", "add", "New")
        close = self.pmm(folder, "thread", "close", "1", "Done")._replace(before=(add,))
        route = self.pmm(folder, "route", "add", "legal", "contracts")
        summary = hook(folder, "PostCompact", compact_summary="<diary>Done</diary>")
        return {
            **{
                name: self.pmm(folder, name) for name in ("explain", "gather", "resolve", "upgrade")
            },
            "thread close": close._replace(writes=True),
            "route add": route._replace(writes=True),
            "PreCompact": hook(folder, "PreCompact")._replace(says="<diary>"),
            "PostCompact": summary._replace(says="Diary saved", writes=True),
        }

    def opening(self, folder: Path, threads: int) -> Job:
        tables = "".join(f"[[open_threads]]\nthread = 'Task {n}'\n" for n in range(threads - 1))
        return self.pmm(folder, "close", "-")._replace(stdin=_WRAP_UP + tables, writes=True)

    def hooks(self, folder: Path) -> dict[str, Job]:
        transcript = self.work / "transcript.jsonl"
        records = ({"type": r, "message": {"role": r, "content": text}} for r, text in _TURNS)
        transcript.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
        recalled = "From project memory" if folder.name.endswith("wrap-ups") else None
        prompt = hook(folder, "UserPromptSubmit", prompt=_REQUEST)
        start = hook(folder, "SessionStart", source="startup")._replace(says="Session ")
        edit = after_tool(folder, "Edit", "src/unnamed.py")
        end = hook(folder, "SessionEnd", transcript_path=str(transcript))
        return {
            "SessionStart": start,
            "prompt hook": prompt._replace(says=recalled),
            "Read hook": after_tool(folder, "Read", "src/unnamed.py"),
            "Edit hook, other file": edit,
            "Edit hook, memory": after_tool(folder, "Edit", "NOW.md"),
            "SessionEnd": end._replace(writes=True, before=(start, edit)),
        }

    def peers(self, folder: Path, slow_ones: bool) -> dict[str, Job]:
        return {
            name: Job(
                folder,
                [f"{self.work}/peers/bin/{name}", *peer.arguments.split()],
                exit_codes=(0, 1),  # 1 is for findings
            )
            for name, peer in PEERS.items()
            if slow_ones or not peer.is_slow
        }


def hook(folder: Path, event: str, **details: object) -> Job:
    """The event, sent to the very command line that the project's settings give for it."""
    settings = json.loads((folder / ".claude/settings.json").read_text("utf-8"))
    (command,) = (
        handler["command"]
        for entry in settings["hooks"][event]
        if re.search(entry.get("matcher", ""), str(details.get("tool_name", "")))
        for handler in entry["hooks"]
    )
    payload = {"hook_event_name": event, "session_id": SESSION, "cwd": str(folder), **details}
    return Job(folder, ["/bin/sh", "-c", command], json.dumps(payload), says="")


def after_tool(folder: Path, tool: str, path: str) -> Job:
    return hook(folder, "PostToolUse", tool_name=tool, tool_input={"file_path": f"{folder}/{path}"})
