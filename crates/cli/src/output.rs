//! What every command shares: its verdict, and how it prints.

use std::fmt::{self, Display};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// How a command that could run turned out. An error is exit status 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Exit status 0.
    Fine,
    /// Exit status 1: differences, or errors found.
    Failed,
}

/// Standard output, for people or as JSON.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` under `--json`, else `text`. Colours are dropped where they cannot show.
    pub fn result(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if self.json { print_exactly(&(serde_json::to_string_pretty(value)? + "\n")) } else { print_styled(&text()) }
    }

    /// Says why a command could not run.
    pub fn error(self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        anstream::eprintln!("{BAD}error:{BAD:#} {}", Plain(&message));
        if self.json {
            // The message is on standard error already.
            let _ = print_exactly(&format!("{}\n", serde_json::json!({ "error": message })));
        }
    }
}

/// Mentions something on standard error.
pub fn warn(message: &str) {
    anstream::eprintln!("{WARN}warning:{WARN:#} {}", Plain(message));
}

/// Reads a file that the user named. A byte order mark chooses its encoding.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(!malformed, "{} is not UTF-8 text", path.display());
    Ok(text.into_owned())
}

/// Prints text that may hold colours.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints a file's text, byte for byte.
pub fn print_exactly(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // `| head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Text from a page or a file, with its control characters spelled out so that it cannot command the terminal.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::with_capacity(self.0.len());
        for c in self.0.chars() {
            if c.is_control() && c != '\n' && c != '\t' {
                text.extend(c.escape_default());
            } else {
                text.push(c);
            }
        }
        out.pad(&text)
    }
}
