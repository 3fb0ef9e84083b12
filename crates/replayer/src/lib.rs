//! Drives replays and writes bug reports in the browser.
