//! `--mock`: answers a page's requests as the recording says that the server did.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use machvive_mask::{placeholders, stand_ins};
use machvive_model::Request;
use machvive_replay::Plan;
use machvive_replay::address::{Address, comparable};
use serde::Serialize;

use crate::browser::{Paused, Reply};

/// Each as `GET /api/cart 200`, in the order in which the page made them.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Requests {
    /// From the recording.
    pub answered: Vec<String>,
    /// The recording has no answer to these, so they went to the server.
    pub passed_on: Vec<String>,
}

/// Clones share their state.
#[derive(Clone)]
pub struct Mock(Rc<RefCell<State>>);

struct State {
    recorded: Vec<Recorded>,
    /// The index of the step that is running. `None` while the first page opens.
    step: Option<usize>,
    requests: Requests,
}

struct Recorded {
    step: Option<usize>,
    request: Request,
    /// Its path and query.
    place: String,
    is_used: bool,
}

impl Mock {
    pub fn new(plan: &Plan) -> Self {
        let mut recorded = Vec::new();
        let openings = plan.flows.iter().filter_map(|flow| Some((None, flow.opening.as_ref()?)));
        let steps = plan.steps.iter().enumerate().filter_map(|(at, step)| Some((Some(at), step.effects.as_ref()?)));
        for (step, effects) in openings.chain(steps) {
            let read = |request: &Request| Recorded {
                step,
                request: request.clone(),
                place: place(&request.url),
                is_used: false,
            };
            recorded.extend(effects.requests.iter().filter(|request| !request.resource).map(read));
        }
        Self(Rc::new(RefCell::new(State { recorded, step: None, requests: Requests::default() })))
    }

    pub fn set_step(&self, step: usize) {
        self.0.borrow_mut().step = Some(step);
    }

    pub fn requests(&self) -> Requests {
        self.0.borrow().requests.clone()
    }

    pub fn answer(&self, live: &Paused) -> Reply {
        let State { recorded, step, requests } = &mut *self.0.borrow_mut();
        let place = place(&live.url);
        let intended = live.header("Access-Control-Request-Method");
        let method = intended.unwrap_or(&live.method);
        let candidates = recorded
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.request.method == method && is_alike(&it.place, &place));
        let number = |step: Option<usize>| step.map_or(0, |index| index + 1);
        // One address often serves several requests, as with GraphQL, or a list before and after a change.
        let best = candidates.max_by_key(|(order, it)| {
            let sent = it.request.sent.as_ref().and_then(|body| body.text.as_deref());
            let has_like_body = sent.zip(live.body.as_deref()).is_some_and(|(old, new)| is_alike(old, new));
            let order = *order as isize;
            let nearness = (it.step <= *step, Reverse(number(it.step).abs_diff(number(*step))));
            (has_like_body, it.place == place, nearness, !it.is_used, if it.is_used { order } else { -order })
        });
        let line = format!("{method} {place}");
        match best.and_then(|(_, found)| Some((reply(&found.request, live)?, found))) {
            None if intended.is_some() => Reply::Continue,
            Some(_) if intended.is_some() => Reply::Respond { status: 204, headers: cors(live), body: String::new() },
            None => {
                requests.passed_on.push(line);
                Reply::Continue
            }
            Some((reply, found)) => {
                found.is_used = true;
                let status = found.request.status.map_or_else(|| "failed".to_owned(), |status| status.to_string());
                requests.answered.push(format!("{line} {status}"));
                reply
            }
        }
    }
}

/// The recorded server may have had another host or port.
fn place(url: &str) -> String {
    let Address { path, query, .. } = Address::new(url);
    comparable(&[path, query].concat(), "")
}

/// `None` where the recording does not have the whole answer.
fn reply(recorded: &Request, live: &Paused) -> Option<Reply> {
    if recorded.failure.is_some() {
        return Some(Reply::Fail);
    }
    let (status, body) =
        (recorded.status.filter(|status| *status >= 200)?, recorded.received.clone().unwrap_or_default());
    let has_no_body = matches!(status, 204 | 205) || recorded.method == "HEAD";
    // A write that was recorded must not reach the server, even if only its status can be given.
    let is_enough = has_no_body || status >= 400 || recorded.method != "GET";
    let text = body.text.filter(|_| !body.cut).or_else(|| is_enough.then(String::new))?;
    // The recording has the text, which is sent as UTF-8 whatever it once was.
    let kind = body.content_type.as_deref().and_then(|kind| kind.split(';').next());
    let kind = kind.map(|kind| ("Content-Type", format!("{kind}; charset=utf-8")));
    Some(Reply::Respond { status, headers: cors(live).into_iter().chain(kind).collect(), body: text })
}

/// Allows what the request asks for.
fn cors(live: &Paused) -> Vec<(&'static str, String)> {
    let echoed = [
        ("Access-Control-Allow-Origin", "Origin"),
        ("Access-Control-Allow-Methods", "Access-Control-Request-Method"),
        ("Access-Control-Allow-Headers", "Access-Control-Request-Headers"),
    ];
    let echoed = echoed.into_iter().filter_map(|(name, asked)| Some((name, live.header(asked)?.to_owned())));
    echoed.chain([("Access-Control-Allow-Credentials", "true".to_owned())]).collect()
}

/// Whether two addresses or bodies differ only in what each run makes afresh, and in what the recording hides.
fn is_alike(recorded: &str, live: &str) -> bool {
    const SEPARATORS: [char; 6] = ['/', '?', '&', '=', '"', ','];
    let is_generated = |part: &str| part.len() >= 8 && part.bytes().any(|byte| byte.is_ascii_digit()) && !is_date(part);
    let is_hidden = |part: &str| placeholders(part).next().is_some() || stand_ins(part).next().is_some();
    let fits = |(old, new): (&str, &str)| old == new || is_hidden(old) || (is_generated(old) && is_generated(new));
    let (old, new) = (recorded.split(SEPARATORS), live.split(SEPARATORS));
    old.clone().count() == new.clone().count() && old.zip(new).all(fits)
}

/// A date alone, such as 2027-01-31, is a choice that someone made.
fn is_date(part: &str) -> bool {
    part.split('-').map(str::len).eq([4, 2, 2])
}

#[cfg(test)]
mod tests {
    use super::is_alike;

    #[test]
    fn only_fresh_and_hidden_values_may_differ() {
        assert!(is_alike("/api/cart?_=1767225600000", "/api/cart?_=1767225999999"));
        assert!(is_alike("/api/me?token=[masked:0123456789ab]", "/api/me?token=abc"));
        assert!(!is_alike("/api/search?q=tea", "/api/search?q=coffee"));
        assert!(!is_alike("/api/items/7", "/api/items/8"));
        assert!(!is_alike("/api/slots?day=2027-01-04", "/api/slots?day=2027-01-05"));
        assert!(!is_alike("/api/items", "/api/items/7"));
    }
}
