//! Leptos components and browser helpers that the panels share.
