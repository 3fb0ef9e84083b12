//! The origins that `exposedTo`, `fromOrigins` and a descriptor may name.

use js_sys::RegExp;
use web_sys::Url;

use crate::js::{self, Fallible};
use crate::page;

/// What a sandboxed document has for an origin.
pub const OPAQUE: &str = "null";

const TRUSTWORTHY: &str =
    r"^(https|wss|file|chrome-extension):|^\w+://((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])(:\d+)?$";

pub fn of(url: &str) -> Option<String> {
    let url = Url::new(url).ok()?;
    Some(if url.protocol() == "file:" { "file://".into() } else { url.origin() })
}

pub fn is_trustworthy(origin: &str) -> bool {
    RegExp::new(TRUSTWORTHY, "").test(origin)
}

/// The origins of the addresses in the option called `name`, all of which must be trustworthy.
pub fn parse_list(name: &str, urls: &[String]) -> Fallible<Vec<String>> {
    let refusal = || js::dom_error("SecurityError", &format!("Only secure origins are allowed in the {name} list."));
    urls.iter().map(|url| of(url).filter(|origin| is_trustworthy(origin)).ok_or_else(refusal)).collect()
}

/// The origin that a descriptor names.
pub fn parse(text: String) -> Fallible<String> {
    if text == page::origin() {
        return Ok(text);
    }
    let problem = match of(&text) {
        Some(origin) if origin != OPAQUE => return Ok(origin),
        Some(_) => "Cannot execute tools that live in a document with an opaque origin.",
        None => "The provided origin is invalid.",
    };
    Err(js::dom_error("NotSupportedError", problem))
}
