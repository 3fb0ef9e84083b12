//! Addresses as a browser has written them. A replay opens recorded paths, but never a recorded host.

use machvive_mask::placeholders;
use percent_encoding::percent_decode_str;

/// The parts of a URL. Each keeps the sign that leads it, and is empty where the URL has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'a> {
    pub origin: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Address<'a> {
    /// Splits a whole URL, or one that starts at its path.
    pub fn new(url: &'a str) -> Self {
        let split = |text: &'a str, sign: char| text.split_at(text.find(sign).unwrap_or(text.len()));
        let (rest, fragment) = split(url, '#');
        let (rest, query) = split(rest, '?');
        let host = rest.find("://").filter(|at| !rest[..*at].contains('/')).map(|at| at + 3);
        let (origin, path) = rest.split_at(host.map_or(0, |host| host + split(&rest[host..], '/').0.len()));
        Self { origin, path: if path.is_empty() { "/" } else { path }, query, fragment }
    }

    /// The host, with its port.
    pub fn host(&self) -> &'a str {
        self.origin.split_once("://").map_or("", |(_, host)| host)
    }

    /// All that follows the origin.
    pub fn local(&self) -> String {
        [self.path, self.query, self.fragment].concat()
    }

    /// The same path on another origin. `None` for an address that has no path, such as `about:blank`.
    pub fn on(&self, origin: &str) -> Option<String> {
        (self.path.starts_with('/') && !origin.is_empty()).then(|| format!("{origin}{}", self.local()))
    }

    /// Each `name=value` of the query.
    pub(crate) fn params(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.query.trim_start_matches('?').split('&').filter(|param| !param.is_empty())
    }

    pub(crate) fn with_params<'p>(&self, params: impl IntoIterator<Item = &'p str>) -> String {
        let query = params.into_iter().collect::<Vec<_>>().join("&");
        [self.origin, self.path, if query.is_empty() { "" } else { "?" }, &query, self.fragment].concat()
    }
}

pub(crate) fn param_name(param: &str) -> &str {
    param.split('=').next().unwrap_or_default()
}

/// An address as it is compared: decoded, and without its origin if that is `own`.
pub fn comparable(url: &str, own: &str) -> String {
    let Address { origin, path, query, fragment } = Address::new(url);
    let origin = if origin == own { "" } else { origin };
    let spaced = [query, fragment].concat().replace('+', " ");
    percent_decode_str(&[origin, path, spaced.trim_end_matches(['#', '?'])].concat()).decode_utf8_lossy().into_owned()
}

/// Where a flow that was recorded from `recorded` starts on the page `tested`, with `added` in its query.
pub(crate) fn start(recorded: &str, tested: &str, added: &[String]) -> Option<String> {
    let (recorded, tested) = (Address::new(recorded), Address::new(tested));
    let is_whole = |text: &str| placeholders(&comparable(text, "")).next().is_none();
    // What was masked is taken from the tested address, or left out.
    let of_tested = |name| tested.params().find(|param| param_name(param) == name);
    let fill = |param| if is_whole(param) { Some(param) } else { of_tested(param_name(param)) };
    let params = recorded.params().filter_map(fill).chain(added.iter().map(String::as_str));
    let fragment = if is_whole(recorded.fragment) { recorded.fragment } else { tested.fragment };
    let local = Address { origin: "", fragment, ..recorded }.with_params(params);
    is_whole(recorded.path).then(|| Address { origin: "", path: &local, query: "", fragment: "" }.on(tested.origin))?
}
