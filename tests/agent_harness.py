"""Runs one session of the real Codex, Gemini or Copilot against a scripted mock of its model.

As for Claude Code, both run in a network namespace that has only loopback, and the client gets a
clean environment, a throwaway home and a dummy key.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from claude_harness import UNSHARE, start_loopback

KEY = "dummy-key-for-the-local-mock"


def _save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


class Codex:
    # The second stands for the user's yes in /hooks. The sandbox stays as it is by default.
    command = "codex exec --dangerously-bypass-hook-trust --skip-git-repo-check"

    def shell(self, line):
        return ["exec_command", {"cmd": line, "yield_time_ms": 30_000}]

    def write(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
        return self.shell(f"apply_patch <<'END'\n{patch}\nEND")

    def settle_in(self, home, project, url):
        settings = [
            'model = "mock"\nmodel_provider = "mock"',
            f'model_providers.mock = {{name = "mock", base_url = "{url}", wire_api = "responses"}}',
            f'projects.{json.dumps(project, ensure_ascii=False)}.trust_level = "trusted"',
            # The cache is among the temporary files here. A real one can't be written either.
            "sandbox_workspace_write.exclude_slash_tmp = true",
            "check_for_update_on_startup = false\nanalytics.enabled = false",
            *(f"features.{name} = false" for name in ("apps", "plugins", "daemon_auto_start")),
        ]
        _save(home / ".codex/config.toml", "\n".join(settings))
        return {}

    def events(self, step):
        if isinstance(step, str):
            content = [{"type": "output_text", "text": step}]
            item = {"type": "message", "role": "assistant", "content": content}
        else:
            item = {"type": "function_call", "name": step[0], "arguments": json.dumps(step[1])}
            item["call_id"] = uuid.uuid4().hex
        yield {"type": "response.created", "response": {"id": "1"}}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {"id": "1"}}


class Gemini:
    # `auto_edit` stands for the user's yes to a file's being written.
    command = "gemini --model gemini-2.5-pro --approval-mode auto_edit --prompt"

    def shell(self, line):
        return ["run_shell_command", {"command": line}]

    def write(self, path, text):
        return ["write_file", {"file_path": str(path), "content": text}]

    def settle_in(self, home, project, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        _save(home / ".gemini/settings.json", json.dumps(settings))
        _save(home / ".gemini/trustedFolders.json", json.dumps({project: "TRUST_FOLDER"}))
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}

    def events(self, step):
        part = {"text": step}
        if not isinstance(step, str):
            part = {"functionCall": {"name": step[0], "args": step[1]}}
        yield {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]
        }


class Copilot:
    # These stand for the user's yes to our command, and to a file's being written.
    command = "copilot --allow-tool shell(.pmm/run:*) --allow-tool write --prompt"

    def shell(self, line):
        return ["bash", {"command": line, "description": "Run it", "initial_wait": 120}]

    def write(self, path, text):
        return ["create", {"path": str(path), "file_text": text}]

    def settle_in(self, home, project, url):
        _save(home / ".copilot/config.json", json.dumps({"trustedFolders": [project]}))
        given = {"PROVIDER_BASE_URL": url, "PROVIDER_API_KEY": KEY, "MODEL": "mock"}
        given |= {"OFFLINE": "true", "AUTO_UPDATE": "false"}
        return {f"COPILOT_{name}": value for name, value in given.items()}

    def events(self, step):
        delta, reason = {"content": step}, "stop"
        if not isinstance(step, str):
            call = {"index": 0, "id": uuid.uuid4().hex, "type": "function"}
            call["function"] = {"name": step[0], "arguments": json.dumps(step[1])}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
        yield {"id": "1", "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}


AGENTS = {"codex": Codex(), "gemini": Gemini(), "copilot": Copilot()}


def run_agent(name, project, prompt, steps=(), folder=""):
    """A step is a tool's call, or a text to say. Returns all that each request told the model."""
    programs = [sys.executable, shutil.which(name), shutil.which("node")]
    with tempfile.TemporaryDirectory() as home:
        os.mkdir(f"{home}/tmp")
        environment = {
            "PATH": ":".join([*map(os.path.dirname, programs), "/usr/bin", "/bin"]),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "HOME": home,
            "TMPDIR": f"{home}/tmp",
            "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"],
        }
        child = subprocess.run(
            [*UNSHARE, sys.executable, __file__],
            input=json.dumps([name, str(project), prompt, list(steps)]),
            cwd=Path(project, folder),
            env=environment,
            capture_output=True,
            text=True,
        )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


def _texts(value):
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key != "tools"]
    if isinstance(value, list):
        return "\n".join(map(_texts, value))
    return str(value)


def _inside_the_namespace(name, project, prompt, steps):
    agent, told = AGENTS[name], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            step = "ok"
            if any(request.get("tools") or []):  # or else it only asks for a title, or the like
                told.append(_texts(request))
                step = steps.pop(0) if steps else step
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in agent.events(step):
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *arguments):
            pass

    start_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    own = agent.settle_in(Path.home(), project, f"http://127.0.0.1:{server.server_port}")
    subprocess.run(
        [*agent.command.split(), prompt],
        env=os.environ | own,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        timeout=240,
        check=True,
    )
    return told


if __name__ == "__main__":
    json.dump(_inside_the_namespace(*json.load(sys.stdin)), sys.stdout)
