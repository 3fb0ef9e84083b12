//! One JSON or YAML file as a value, within the limits.

use std::fs;
use std::path::Path;

use serde_json::Value;
use serde_saphyr::options::NonFiniteFloatPolicy;

use super::{DocumentError, MAX_BYTES};

const MAX_DEPTH: usize = 128;
/// How many values YAML aliases may repeat in all.
const MAX_REPEATED: usize = 1_000_000;

/// Reads a file, and takes its size off `allowance`.
pub(super) fn parse(path: &Path, allowance: &mut u64) -> Result<Value, DocumentError> {
    let unreadable = |reason: String| DocumentError::Unreadable { path: path.to_owned(), reason };
    let metadata = fs::metadata(path).map_err(|error| unreadable(error.to_string()))?;
    if !metadata.is_file() {
        return Err(unreadable("it is not a file".into()));
    }
    *allowance = allowance.checked_sub(metadata.len()).ok_or_else(|| DocumentError::TooLarge(path.to_owned()))?;
    let bytes = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(unreadable("it is not UTF-8 text; save it as UTF-8".into()));
    }
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        serde_json::from_str(&text).map_err(|error| unreadable(format!("it is not valid JSON: {error}")))
    } else {
        yaml(&text).map_err(|error| unreadable(format!("it is not valid YAML within the limits: {error}")))
    }
}

fn yaml(text: &str) -> Result<Value, serde_saphyr::Error> {
    // Only aliases can make a document larger than its text, so the budgets grow with the text.
    let values = text.len() + MAX_REPEATED;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: 2 * values,
            max_nodes: values,
            max_aliases: values,
            max_anchors: values,
            max_merge_keys: values,
            max_recorded_anchor_events: values,
            max_total_scalar_bytes: text.len() + MAX_BYTES as usize / 2,
            max_depth: MAX_DEPTH,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_REPEATED },
        // OpenAPI asks for YAML 1.2, where `no` and `1_000` are text.
        strict_booleans: true,
        allow_numeric_underscores: false,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options)
}
