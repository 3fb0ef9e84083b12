//! The rule that a call which failed says so.

use std::sync::LazyLock;

use machvive_model::{Effects, Entry, Reading, Request, Status};
use regex::Regex;

use super::{plain_result, text_of};
use crate::{Finding, Rule};

const FIX: &str = "Return isError: true with the reason, so that the agent does not tell the person that it worked.";
/// A longer text that opens with such words is content, such as an article or a log.
const MAX_MESSAGE_BYTES: usize = 400;

static OPENS_WITH_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    let openings = r"[a-z]*error(?::|!|\.|$| - | while | when | occurred)|error [a-z]+ing\b|failed(?: to\b|:|\.|$)|(?:could not|couldn't|cannot|can't|unable to) |invalid |(?:an? (?:unexpected )?error (?:has )?occurred|something went wrong)";
    Regex::new(&format!("(?i-u)^(?:{openings})")).expect("the pattern is valid")
});

pub(super) fn check(entry: &Entry) -> Option<Finding> {
    let result = plain_result(entry);
    let reading = result.map_or(Reading::Success, Reading::of);
    if entry.status != Status::Ok || matches!(reading, Reading::Error(_)) {
        return None;
    }
    let text = result.map(text_of).unwrap_or_default();
    let is_error_text = text.len() <= MAX_MESSAGE_BYTES && OPENS_WITH_FAILURE.is_match(text.trim());
    let (place, sign) = match reading == Reading::ReportsFailure || is_error_text {
        true => ("/result".to_owned(), "its result tells of a failure".to_owned()),
        false => in_effects(entry.effects.as_deref()?, entry.url.as_deref().unwrap_or_default())?,
    };
    Some(Finding::new(Rule::FailureAsSuccess, place, format!("The call counts as a success, but {sign}."), FIX))
}

/// The place of what went wrong in the page, and the words for it.
fn in_effects(effects: &Effects, page: &str) -> Option<(String, String)> {
    let was_retried = |at: usize, failed: &Request| {
        let is_same = |later: &&Request| (&later.method, &later.url) == (&failed.method, &failed.url);
        effects.requests[at..].iter().filter(is_same).any(|later| !later.has_failed())
    };
    let mut requests = effects.requests.iter().enumerate();
    if let Some((at, request)) = requests.find(|&(at, request)| matters(request, page) && !was_retried(at, request)) {
        let address = request.url.split(['?', '#']).next().unwrap_or_default();
        let status = request.status.map_or_else(|| "no answer".to_owned(), |status| format!("status {status}"));
        return Some((format!("/effects/requests/{at}"), format!("{} {address} got {status}", request.method)));
    }
    if let Some(status) = effects.landed.as_ref().and_then(|landed| landed.status).filter(|&status| status >= 400) {
        return Some(("/effects/landed".into(), format!("it led to a page with status {status}")));
    }
    effects.errors.first().map(|_| ("/effects/errors/0".into(), "the page threw an error meanwhile".into()))
}

/// A lookup may well get a 404, and a browser may well block another site's tracker. An image is not the tool's work.
fn matters(request: &Request, page: &str) -> bool {
    let host = |url| str::split(url, '/').nth(2);
    match request.status {
        _ if request.resource => false,
        Some(status) => status >= 500 || (status >= 400 && request.method != "GET"),
        None => request.has_failed() && (!request.url.contains("://") || host(&request.url) == host(page)),
    }
}
