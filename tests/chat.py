"""A real MCP client, on a server that it starts."""

import contextlib
import os

import pytest

from support import PMM


class Chat:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def _call(self, tool, arguments, is_error):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error == is_error, result.content[0].text
        return result.content[0].text

    def ok(self, tool, /, **arguments):
        return self._call(tool, arguments, is_error=False)

    def refused(self, tool, /, **arguments):
        return self._call(tool, arguments, is_error=True)


@contextlib.contextmanager
def chatting(*folders, command=(*PMM, "mcp")):
    mcp = pytest.importorskip("mcp", reason="the extra `mcp` is not installed")
    from anyio.from_thread import start_blocking_portal

    program, *arguments = map(str, [*command, *folders])
    server = mcp.StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server)) as client,
    ):
        yield Chat(portal, client)
