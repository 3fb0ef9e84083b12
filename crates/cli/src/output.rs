//! What every command shares: its verdict, and how it prints.

use std::fmt::{self, Display};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use machvive_mask::Cleared;
use serde::Serialize;

use crate::masking::new_gate;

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
    /// Exit status 2: a part could not run, and the output says why.
    Incomplete,
}

/// Standard output, for people or as JSON.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` under `--json`, else its text. Colours are dropped where they cannot show.
    pub fn show<T: Serialize>(self, value: &Cleared<T>, text: impl FnOnce(&T) -> String) -> Result<()> {
        self.result(value, || text(value))
    }

    /// As [`Self::show`], for what holds nothing from a page or a recording.
    pub fn result(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self.json {
            true => write(std::io::stdout().lock(), &(serde_json::to_string_pretty(value)? + "\n")),
            false => write(anstream::stdout().lock(), &text()),
        }
    }

    /// Says why a command could not run.
    pub fn error(self, error: &anyhow::Error) {
        let message = cleared(&format!("{error:#}"));
        anstream::eprintln!("{BAD}error:{BAD:#} {}", Plain(&message));
        if self.json {
            // The message is on standard error already.
            let _ = write(std::io::stdout().lock(), &format!("{}\n", serde_json::json!({ "error": message })));
        }
    }
}

/// Mentions something on standard error.
pub fn warn(message: &str) {
    anstream::eprintln!("{WARN}warning:{WARN:#} {}", Plain(&cleared(message)));
}

/// A message can quote an address or a page's words.
fn cleared(message: &str) -> String {
    new_gate().map_or_else(|error| error.to_string(), |mut gate| gate.text(message).into_inner())
}

/// Reads a project's own file, such as its `package.json`.
pub fn read_text(path: &Path) -> Result<String> {
    crate::files::read_text_within(path, 128 << 20)
}

/// Prints text that may hold colours.
pub fn print_styled(text: &Cleared<String>) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints a file's text, byte for byte.
pub fn print_exactly(text: &Cleared<String>) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

/// The one way past the gate, which `--unmasked` asks for.
pub fn print_unmasked(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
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
