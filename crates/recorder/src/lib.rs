//! Captures tool calls and keeps them in IndexedDB.
