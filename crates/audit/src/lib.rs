//! Rules that find unsafe or unclear WebMCP tools.
