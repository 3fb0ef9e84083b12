//! From an OpenAPI document to tool modules.
