//! The panel that shows the call log, replays it and exports bug reports.
