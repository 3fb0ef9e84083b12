//! The patterns of `safety.exclude`.

use machvive_audit::words;

use crate::ledger::Given;
use crate::risk::fixed_parts;

/// Whether a pattern covers an operation with these tags. Case never matters.
pub(crate) fn covers(pattern: &str, operation: &Given, tags: &[String]) -> bool {
    let pattern = pattern.trim().to_lowercase();
    let (own_method, own_path) = operation.method_and_path();
    let own_path = own_path.split('#').next().unwrap_or_default();
    let path = own_path.to_lowercase();
    let names = [&operation.name].into_iter().chain(&operation.operation_id).chain(tags).map(String::as_str);

    if let Some((method, rest)) = pattern.split_once(' ').filter(|(_, rest)| rest.starts_with(['/', '*'])) {
        return method.eq_ignore_ascii_case(own_method) && covers(rest, operation, tags);
    }
    if pattern.starts_with('/') {
        // A family includes its root, wherever that is mounted: `/admin/*` covers `/v1/admin`.
        let root = pattern.trim_end_matches('*').strip_suffix('/').unwrap_or(&pattern);
        return glob(&format!("*{root}/*"), &format!("{path}/"));
    }
    if pattern.contains('*') {
        return names.map(str::to_lowercase).chain([path]).any(|text| glob(&pattern, &text));
    }
    let wanted = words(&pattern).concat();
    let path = fixed_parts(own_path);
    !wanted.is_empty() && names.chain([path.as_str()]).any(|text| has_words(text, &wanted))
}

/// Whether some run of the text's words spells `wanted`, or its plural.
fn has_words(text: &str, wanted: &str) -> bool {
    let words = words(text);
    let spells = |run: &[String]| run.concat().trim_end_matches('s') == wanted.trim_end_matches('s');
    (0..words.len()).any(|start| (start + 1..=words.len()).any(|end| spells(&words[start..end])))
}

/// `*` stands for any text, slashes included.
fn glob(pattern: &str, text: &str) -> bool {
    wildmatch::WildMatch::new(pattern).matches(text)
}
