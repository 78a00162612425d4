"""The MCP server. Each tool is a thin call of the library, on the Studio of whoever asks."""
