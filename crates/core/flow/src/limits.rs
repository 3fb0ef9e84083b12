//! How long a step lasts, and how much it keeps. `docs/flows.md` states these limits.

use crate::Millis;

/// The page is quiet when it has done nothing for this long.
pub const QUIET_MS: Millis = 500.0;
/// A step is over this long after its end, even if the page is not quiet.
pub const AFTER_END_MS: Millis = 2000.0;
/// How long a step waits for a page that it asked for.
pub const NAVIGATION_MS: Millis = 30_000.0;
/// A navigation that the page starts by itself belongs to a step that ended at most this long before.
pub const LATE_NAVIGATION_MS: Millis = 5000.0;
/// So does an uncaught error, a resource that fails, a call by the page, or a navigation that nobody prompted.
pub const LATE_EFFECT_MS: Millis = 30_000.0;

/// Of the steps that overlap, this many of the latest share an effect.
pub const SHARING_STEPS: usize = 8;

pub const REQUESTS: usize = 100;
pub const BODY_BYTES: usize = 64 << 10;
/// All the bodies of one step together.
pub const STEP_BODY_BYTES: usize = 512 << 10;
pub const URL_BYTES: usize = 8 << 10;
pub const CONSOLE_LINES: usize = 50;
pub const ERRORS: usize = 20;
pub const DIALOGS: usize = 20;
pub const CALLS: usize = 20;
/// A console line, a dialog's message, a title, or an error's message or stack.
pub const MESSAGE_BYTES: usize = 4 << 10;
pub const TEXTS: usize = 100;
pub const TEXT_BYTES: usize = 300;
/// Removed texts, and emptied fields.
pub const REMOVALS: usize = 20;
/// All the JSON-LD of one page together.
pub const JSON_LD_BYTES: usize = 256 << 10;
/// What a person typed into one field.
pub const VALUE_BYTES: usize = 64 << 10;

/// How many actions wait in a tab in which no tool has been called.
pub const WAITING_ACTIONS: usize = 100;
/// The size of those actions together, as JSON.
pub const WAITING_BYTES: usize = 256 << 10;

/// Shortens a text to at most `bytes`, and says whether that left something out.
pub(crate) fn shorten(text: &mut String, bytes: usize) -> bool {
    let is_long = text.len() > bytes;
    if is_long {
        // The masker would not know the first half of a secret, so the cut goes back to the start of a word.
        let start = machvive_model::json::prefix(text, bytes);
        let word = start.rfind([' ', '\n', ',', '&']).filter(|at| bytes - at < 256 && *at > 0);
        text.truncate(word.unwrap_or(start.len()));
    }
    is_long
}
