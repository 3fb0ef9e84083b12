//! Identifiers and sentences as lower-case words.

use heck::ToSnakeCase;

/// Splits at punctuation and at changes of case.
///
/// ```
/// assert_eq!(machvive_audit::words("getHTTPStatus/{order_id}"), ["get", "http", "status", "order", "id"]);
/// ```
pub fn words(text: &str) -> Vec<String> {
    text.to_snake_case().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether `word` is in a list of words that spaces separate.
pub fn among(word: &str, list: &str) -> bool {
    // Most words are not there, and a search finds that out faster than splitting does.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// `deletes` as `delete`, `searches` as `search`.
pub(crate) fn stem(verb: &str) -> &str {
    let plain = verb.strip_suffix("es").filter(|stem| stem.ends_with("ch") || stem.ends_with("ss"));
    plain.or(verb.strip_suffix('s')).unwrap_or(verb)
}
