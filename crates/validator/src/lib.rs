//! JSON Schema validation and the audit, for the panels.
