//! How commands take a password: by a one-letter option, or on standard input.

use std::ops::Range;

use super::Found;
use super::assignments::quoted;
use crate::runs::{around, run_end};
use crate::secrecy::Secrecy;

/// `curl -u user:X`, `mysql -pX`, `docker login -p X`, `redis-cli -a X`; `at` is after the option's first letter.
pub(super) fn short_option(text: &str, at: usize) -> Option<Found> {
    let bytes = text.as_bytes();
    let name_end = if text[at - 1..].starts_with("user ") { at + 3 } else { at };
    let is_joined = bytes.get(name_end) != Some(&b' ');
    let (command, _) = around(text, at, 200);
    let runs = |programs: &[&str]| programs.iter().any(|program| command.contains(program));
    let takes_secret = match bytes[at - 1] {
        b'u' => !is_joined && runs(&["curl", "http"]),
        _ if bytes[at - 3] == b'-' => false,
        b'p' if is_joined => runs(&["mysql", "mariadb"]),
        b'p' => runs(&["sshpass", " login", "mongo"]) && !runs(&["ssh ", "docker run"]),
        _ => !is_joined && runs(&["redis-cli"]),
    };
    let start = takes_secret.then_some(name_end + usize::from(!is_joined))?;
    let mut range = argument(text, start);
    if bytes[at - 1] == b'u' {
        // With no password, the user is an API key.
        range = match text[range.clone()].split_once(':')? {
            (key, "") => range.start..range.start + key.len(),
            (user, _) => range.start + user.len() + 1..range.end,
        };
    }
    Secrecy::Password.grade(&text[range.clone()]).map(|_| Found::sure(range))
}

/// `echo X | docker login --password-stdin`, `gh auth login --with-token <<< X`.
pub(super) fn standard_input(text: &str, option: Range<usize>) -> Option<Found> {
    let (before, after) = around(text, option.start, 512);
    let range = match after.split_once("<<<") {
        Some((_, input)) => argument(text, option.start + after.len() - input.trim_start().len()),
        None => {
            let (line_start, (commands, _)) = (option.start - before.len(), before.rsplit_once('|')?);
            argument(&text[..line_start + commands.len()], line_start + printed_at(commands)?)
        }
    };
    let is_expanded = text[range.clone()].starts_with('$') && !text[..range.start].ends_with('\'');
    Secrecy::Password.grade(&text[range.clone()]).filter(|_| !is_expanded).map(|_| Found::sure(range))
}

/// Where the text starts that the last of these commands prints, if that is an `echo` or a `printf`.
fn printed_at(commands: &str) -> Option<usize> {
    let (_, arguments) = commands.rsplit_once("echo ").or_else(|| commands.rsplit_once("printf "))?;
    let is_format = |word: &&str| matches!(word.trim_matches(['"', '\'', ' ']), "-n" | "-e" | "%s" | "%s\\n");
    let formats: usize = arguments.split_inclusive(' ').take_while(is_format).map(str::len).sum();
    let start = commands.len() - arguments.len() + formats;
    let is_last = commands[argument(commands, start).end..].trim_matches(['"', '\'', ' ']).is_empty();
    is_last.then_some(start)
}

/// The argument that begins at `start`, without its quotes.
fn argument(text: &str, start: usize) -> Range<usize> {
    quoted(text, start).unwrap_or_else(|| start..run_end(text.as_bytes(), start, |byte| byte > b' ' && byte != b'"'))
}
