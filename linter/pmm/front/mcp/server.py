"""Serves the tools on stdio. Only this module needs the `mcp` extra."""

import gc
from collections.abc import Sequence
from typing import Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from pmm import __version__
from pmm.front.mcp.definitions import INSTRUCTIONS, definitions
from pmm.front.mcp.tools import answer, by_name


def serve(folders: Sequence[str]) -> None:
    gc.enable()  # commands are too short to need it
    gc.freeze()  # so that a collection passes over the libraries
    anyio.run(_serve, by_name(folders))


async def _serve(projects: dict[str, str]) -> None:
    tools = [types.Tool.model_validate(tool) for tool in definitions(list(projects))]
    # Operations share a stemmer, and cookiecutter changes the working folder.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        text, is_error = await anyio.to_thread.run_sync(
            answer, projects, request.name, request.arguments or {}, limiter=one_at_a_time
        )
        gc.collect()  # files and their items refer to each other, and would pile up
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    server = Server(
        "project-memory",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
