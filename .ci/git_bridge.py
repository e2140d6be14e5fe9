"""Lends Linux's git to Python under wine, where no Windows build of git runs.

`serve DRIVE` runs on Linux. `install`, under wine, makes a git.exe that passes each call to it.
They meet on the loopback interface, and only who can read the drive knows the port and the key.
"""

import json
import os
import socket
import sys

ADDRESS = "bridge/address.json"
READS_STDIN = ("--stdin", "--batch", "--index-info", "fast-import")


def call_git() -> None:
    with open(f"C:/{ADDRESS}", encoding="utf-8") as file:
        port, key = json.load(file)
    has_input = "-" in sys.argv or any(argument.startswith(READS_STDIN) for argument in sys.argv)
    request = {
        "key": key,
        "arguments": sys.argv[1:],
        "folder": os.getcwd(),
        "settings": {k: v for k, v in os.environ.items() if k.startswith("GIT_")},
        "input": sys.stdin.buffer.read().hex() if has_input else "",
    }
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))
        connection.sendall(json.dumps(request).encode() + b"\n")
        code, output, errors = json.load(connection.makefile("rb"))
    sys.stdout.buffer.write(bytes.fromhex(output))
    sys.stderr.buffer.write(bytes.fromhex(errors))
    sys.exit(code)


def install() -> None:
    import shutil

    from pip._vendor.distlib.scripts import ScriptMaker

    shutil.copy(__file__, os.path.join(sys.prefix, "Lib", "git_bridge.py"))
    maker = ScriptMaker(None, "C:/bridge")
    maker.clobber, maker.variants = True, {""}
    maker.make("git = git_bridge:call_git", {"interpreter_args": ["-I", "-S"]})


def serve(drive: str) -> None:
    import re
    import secrets
    import socketserver
    import subprocess

    key, roots = secrets.token_hex(), {"C": drive, "Z": ""}

    def for_linux(text: str) -> str:
        path = re.fullmatch(r"((?:[\w.-]+=|file://)?)/?([CZ]):([\\/].*)", text, re.IGNORECASE)
        return path[1] + roots[path[2].upper()] + path[3].replace("\\", "/") if path else text

    class Call(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            request = json.loads(self.rfile.readline())
            if not secrets.compare_digest(request["key"], key):
                return
            result = subprocess.run(
                ["git", *map(for_linux, request["arguments"])],
                cwd=for_linux(request["folder"]),
                env=os.environ | {k: for_linux(v) for k, v in request["settings"].items()},
                input=bytes.fromhex(request["input"]),
                capture_output=True,
            )
            answer = [result.returncode, result.stdout.hex(), result.stderr.hex()]
            self.wfile.write(json.dumps(answer).encode())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Call) as server:
        os.makedirs(f"{drive}/bridge", mode=0o700, exist_ok=True)
        with open(f"{drive}/{ADDRESS}", "w", encoding="utf-8") as file:
            json.dump([server.server_address[1], key], file)
        server.serve_forever()


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(os.path.realpath(sys.argv[2]))
    else:
        install()
