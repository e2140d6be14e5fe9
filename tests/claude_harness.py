"""Runs the real Claude Code client against a scripted mock of the Messages API.

Both run in a network namespace that has only loopback. The client gets a clean environment, a
throwaway home and a dummy key.
"""

import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

UNSHARE = ["unshare", "--net", *(["--map-root-user"] if getattr(os, "geteuid", int)() else [])]
COMPACTION_PHRASE = "create a detailed summary of"  # the only mark of a request for a summary


def why_unavailable(client="claude"):
    if not shutil.which(client):
        return f"the client {client} is not on the PATH (.ci/run installs it)"
    if (
        not shutil.which("unshare")
        or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode
    ):
        return "there is no network namespace here in which to isolate the client"
    return ""


def say(text, input_tokens=100):
    return {"block": {"type": "text", "text": text}, "input_tokens": input_tokens}


def call(tool, **arguments):
    return {"block": {"type": "tool_use", "name": tool, "input": arguments}, "input_tokens": 100}


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text") or text_of(part.get("content", "")) for part in content)


def new_text(request):
    """What follows the model's latest reply."""
    messages = request["messages"]
    start = max((i + 1 for i, m in enumerate(messages) if m["role"] == "assistant"), default=0)
    return text_of(messages[start:])


class Session(NamedTuple):
    requests: list  # of the conversation
    compactions: list
    denials: list  # tool calls that were refused, or would have prompted a person


def run_session(project, prompts, replies=(), summaries=(), env=None, mode="default", trusted=()):
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".claude.json").write_text(
            json.dumps(
                {
                    "projects": {
                        str(p): {"hasTrustDialogAccepted": True} for p in (project, *trusted)
                    }
                }
            )
        )
        environment = {
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"],
            **(env or {}),
            **dict.fromkeys(["HOME", "TMPDIR", "CLAUDE_CONFIG_DIR"], home),
            "ANTHROPIC_API_KEY": "dummy-key-for-the-local-mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        command = [
            os.path.realpath(shutil.which("claude")),
            "-p",
            "--verbose",
            "--permission-mode",
            mode,
        ]
        command += ["--input-format", "stream-json", "--output-format", "stream-json"]
        child = subprocess.run(
            [*UNSHARE, sys.executable, "-I", __file__],
            input=json.dumps([command, prompts, replies, summaries]),
            cwd=project,
            env=environment,
            capture_output=True,
            text=True,
        )
    assert child.returncode == 0, child.stderr
    return Session(*json.loads(child.stdout))


def _stream(reply, model):
    block = reply["block"]
    if block["type"] == "text":
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty = block | {"input": {}, "id": f"toolu_{uuid.uuid4().hex}"}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    usage = {"input_tokens": reply["input_tokens"], "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    stop = {"stop_reason": "end_turn" if block["type"] == "text" else "tool_use"}
    events = {
        "message_start": {"message": message | {"model": model, "content": [], "usage": usage}},
        "content_block_start": {"index": 0, "content_block": empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": stop, "usage": usage},
        "message_stop": {},
    }
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
        for name, data in events.items()
    ).encode()


def _mock(session, replies, summaries):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.partition("?")[0] != "/v1/messages":
                return self.send_error(404)
            seen, script = (session.requests, replies) if request.get("tools") else ([], [])
            if COMPACTION_PHRASE in new_text(request):
                seen, script = session.compactions, summaries
            seen.append(request)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            return self.wfile.write(
                _stream(script.pop(0) if script else say("ok"), request["model"])
            )

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def start_loopback():
    """Fails unless it is the only network that there is."""
    import fcntl  # which Windows lacks

    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP


def _inside_the_namespace(command, prompts, replies, summaries):
    start_loopback()
    session = Session([], [], [])
    env = os.environ | {"ANTHROPIC_BASE_URL": _mock(session, replies, summaries)}
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as client:
        watchdog = threading.Timer(120, client.kill)
        watchdog.start()
        for prompt in prompts:
            print(
                json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}),
                file=client.stdin,
                flush=True,
            )
            result = next((e for e in map(json.loads, client.stdout) if e["type"] == "result"), {})
            session.denials.extend(result.get("permission_denials", []))
        client.communicate()
        watchdog.cancel()
    assert client.returncode == 0, f"the client ended with {client.returncode}"
    return session


if __name__ == "__main__":
    json.dump(_inside_the_namespace(*json.load(sys.stdin)), sys.stdout)
