//! Errors that a framework catches for the page, and only writes to the console, as Angular, Vue and React do.

use std::sync::LazyLock;

use machvive_model::{ConsoleLevel, Effects, Thrown};
use regex_lite::Regex;

/// Finds the name and the message of a programming error in a console line, or of any that Angular's handler logs.
pub const LOGGED_ERROR: &str = r"(?:^ERROR (\w*Error)|\b(TypeError|ReferenceError)): (.*)";
/// How browsers word the `TypeError` of a request that got no answer. That is judged as a request.
pub const NETWORK_ERROR: &str = "Failed to fetch|NetworkError|Load failed";

static PATTERNS: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [LOGGED_ERROR, NETWORK_ERROR].map(|source| Regex::new(source).expect("the expression is valid")));

/// The errors among a step's console lines.
pub fn errors(effects: &Effects) -> impl Iterator<Item = Thrown> {
    effects.console.iter().filter(|line| line.level == ConsoleLevel::Error).filter_map(|line| {
        let [logged, network] = &*PATTERNS;
        let found = logged.captures(&line.text).filter(|_| !network.is_match(&line.text))?;
        let name = found.get(1).or(found.get(2)).map(|name| name.as_str().to_owned());
        Some(Thrown { name, message: found[3].to_owned(), ..Thrown::default() })
    })
}
