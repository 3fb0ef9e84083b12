//! Logged calls: their format, masking, comparison, replay and reports.
