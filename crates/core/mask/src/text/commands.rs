//! The one-letter options with which commands take a password.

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
    let mut range =
        quoted(text, start).unwrap_or_else(|| start..run_end(bytes, start, |byte| byte > b' ' && byte != b'"'));
    if bytes[at - 1] == b'u' {
        // With no password, the user is an API key.
        range = match text[range.clone()].split_once(':')? {
            (key, "") => range.start..range.start + key.len(),
            (user, _) => range.start + user.len() + 1..range.end,
        };
    }
    Secrecy::Password.grade(&text[range.clone()]).map(|_| Found::sure(range))
}
