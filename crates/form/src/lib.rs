//! From a JSON Schema to a tree of fields, and from the fields to a JSON value.
