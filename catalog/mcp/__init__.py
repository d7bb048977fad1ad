"""The MCP server, through which an AI assistant reads a catalog."""
