//! WebMCP tool names, descriptors and results.
