"""Times the MCP tools against the commands: `python benchmarks/mcp_calls.py`.

It also watches the server's memory. It needs the extra `mcp`, and Linux.
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from mcp import Client, StdioServerParameters

from workloads import Builder

WRAP_UPS, ROUNDS, CALLS = 1_000, 9, 1_200


def jobs(name: str) -> list[tuple[list[str], str, dict[str, Any]]]:
    """Each command, and the tool's call that does the same. `name` makes a saved text new."""
    request = "cache the invoice queue"
    return [
        (["wake", request], "wake", {"request": request}),
        (["search", request], "search", {"words": request}),
        (["remember", f"Typed {name}"], "remember", {"text": f"Called {name}"}),
        (["thread", "add", f"Typed {name}"], "thread", {"action": "add", "text": f"Called {name}"}),
        (["close", "--title", name, "--now", name], "close", {"title": "A", "now": f"Next {name}"}),
        (["gather"], "set_up", {"action": "gather"}),
    ]


async def call(client: Client, tool: str, arguments: dict[str, Any]) -> None:
    if (result := await client.call_tool(tool, arguments)).is_error:
        sys.exit(f"{tool} failed: {result.content}")


def megabytes_of_server() -> float:
    (child,) = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    pages = Path(f"/proc/{child}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def measure(builder: Builder) -> None:
    arguments = ["-m", "pmm", "mcp", str(builder.root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    times: dict[str, list[tuple[float, float]]] = {}
    async with Client(server) as client:
        for number in range(ROUNDS + 1):
            for command, tool, given in jobs(f"round{number}"):
                start = time.perf_counter()
                builder.pmm(*command)
                middle = time.perf_counter()
                await call(client, tool, given)
                times.setdefault(tool, []).append((middle - start, time.perf_counter() - middle))
        for tool, (_cold, *warm) in times.items():
            by_command, by_tool = (1000 * median(each) for each in zip(*warm, strict=True))
            print(f"{tool}: command {by_command:.0f} ms, tool {by_tool:.0f} ms")
        for number in range(CALLS // 6):
            for _, tool, given in jobs(f"call{number}"):
                await call(client, tool, given)
            if (number + 1) % 20 == 0:
                print(f"After {6 * (number + 1):,} calls: {megabytes_of_server():.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        builder = Builder(Path(scratch, "project"), seed=1)
        builder.start()
        builder.history(WRAP_UPS)
        asyncio.run(measure(builder))
