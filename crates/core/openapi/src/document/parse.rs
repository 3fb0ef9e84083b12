//! One JSON or YAML file as a value, within the limits.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{DocumentError, yaml};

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
        yaml::parse(&text).map_err(|error| unreadable(format!("it is not valid YAML within the limits: {error}")))
    }
}
