"""The MCP server, for clients that have neither hooks nor a shell."""
