//! The origins that `exposedTo`, `fromOrigins` and a descriptor may name.

use crate::js::{self, Fallible, ToJs, Value, args};
use crate::page::page;

const TRUSTWORTHY: &str =
    r"^(https|wss|file|chrome-extension):|^\w+://((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])(:\d+)?$";

fn origin_of(url: Value) -> Fallible {
    let url = js::try_new("URL", &[url])?;
    Ok(if url.get("protocol").is("file:") { "file://".to_js() } else { url.get("origin") })
}

/// Checks the list called `name`, which may be absent.
pub fn check_trustworthy(name: &'static str, list: Value) -> Fallible<()> {
    if list.is_undefined() || list.items().all(|url| origin_of(url).is_ok_and(|origin| origin.matches(TRUSTWORTHY))) {
        return Ok(());
    }
    Err(js::dom_error("SecurityError", js::concat(args!["Only secure origins are allowed in the ", name, " list."])))
}

/// The origin that a descriptor names.
pub fn parse(text: Value) -> Fallible {
    if text.is(page().origin()) {
        return Ok(text);
    }
    let problem = match origin_of(text) {
        Ok(origin) if !origin.is("null") => return Ok(origin),
        Ok(_) => "Cannot execute tools that live in a document with an opaque origin.",
        Err(_) => "The provided origin is invalid.",
    };
    Err(js::dom_error("NotSupportedError", problem))
}
