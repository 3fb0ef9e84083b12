//! Findings, for a terminal.

use std::fmt::{self, Display, Write};

use machvive_audit::{Finding, Severity};

use crate::output::{BAD, BOLD, DIM, GOOD, Plain, WARN};

/// How many findings there are of each severity.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
}

impl Tally {
    pub fn of(findings: &[Finding]) -> Self {
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        Self { errors, warnings: findings.len() - errors }
    }
}

impl Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let style = match (self.errors, self.warnings) {
            (0, 0) => GOOD,
            (0, _) => WARN,
            _ => BAD,
        };
        write!(out, "{style}{}, {}{style:#}", count(self.errors, "error"), count(self.warnings, "warning"))
    }
}

/// `1 tool`, `2 tools`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Each tool's findings under its name.
pub fn list(findings: &[Finding]) -> String {
    let mut text = String::new();
    for group in findings.chunk_by(|left, right| left.index == right.index) {
        let heading = match (group[0].tool.as_deref(), group[0].index) {
            (Some(""), Some(index)) => format!("Tool {index}"),
            (name, _) => name.unwrap_or("All tools").to_owned(),
        };
        let _ = writeln!(text, "{BOLD}{}{BOLD:#}", Plain(&heading));
        for Finding { rule, severity, place, message, fix, .. } in group {
            let (style, label) = if *severity == Severity::Error { (BAD, "error") } else { (WARN, "warning") };
            let _ = writeln!(text, "  {style}{label:7}{style:#}  {rule}  {DIM}{}{DIM:#}", Plain(place));
            let _ = writeln!(text, "           {}\n           {DIM}Fix:{DIM:#} {}", Plain(message), Plain(fix));
        }
        text.push('\n');
    }
    text
}
