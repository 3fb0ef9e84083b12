//! Turns an entry's JSON text into a row.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Context, Head, Row};
use machvive_model::json::{self, push_key};
use machvive_model::{Caller, Status, Time};

/// Checks entries, ours or the JavaScript package's, and fills in what they leave out.
#[derive(Default)]
pub struct EntryParser {
    /// The start of an entry that gives none.
    pub started: i64,
    /// The next entry's turn within its millisecond.
    pub order: u32,
    /// The escaped id of an entry that gives none. If this is empty, see [`Row::with_id`].
    pub id: String,
    /// Nothing will ever complete a pending call of a file.
    from_file: bool,
    contexts: FxHashSet<Rc<Context>>,
    context: Context,
    body: String,
}

impl EntryParser {
    /// For the entries of a file, in order.
    pub fn for_file() -> Self {
        Self { from_file: true, ..Self::default() }
    }

    /// `entry` is valid JSON. The error completes "entry 3 …".
    pub fn parse(&mut self, entry: &str) -> Result<Row, &'static str> {
        if !entry.starts_with('{') {
            return Err("is not an object");
        }
        let (mut id, mut duration, mut status, mut caller, mut failed) = (self.id.as_str(), "0", None, None, false);
        let Context { tool, url, visit, descriptor, stable_key } = &mut self.context;
        let mut texts =
            [("tool", tool), ("url", url), ("visit", visit), ("descriptor", descriptor), ("stableKey", stable_key)];
        texts.iter_mut().for_each(|(_, text)| text.clear());
        let body = &mut self.body;
        body.clear();
        body.push('{');
        let mut params_last = None;
        for (key, value) in json::children(entry) {
            let text = json::unquoted(value);
            let is_number = value.starts_with(|first: char| first.is_ascii_digit());
            let name = json::unescape(key);
            match &*name {
                // Params come first, because masking them tells what else to mask.
                "params" if body.len() > 1 => params_last = Some(value),
                "params" | "result" | "plainResult" => push_compact(body, &name, value),
                _ if value == "null" => {}
                "id" if is_number => id = value,
                "id" => id = text.ok_or("has an \"id\" that is not text")?,
                "durationMs" if is_number => duration = value,
                "durationMs" => return Err("has a \"durationMs\" that is not a number of 0 or more"),
                "status" => status = Some(text.and_then(Status::from_name).ok_or("has an unknown \"status\"")?),
                "caller" => caller = Some(text.and_then(Caller::from_name).ok_or("has an unknown \"caller\"")?),
                "startedAt" => {
                    let millis = || value.parse().ok().filter(|millis| (0..253_402_300_800_000).contains(millis));
                    let started = json::string(value).map_or_else(millis, |text| text.parse().ok().map(Time::millis));
                    self.started = started.ok_or("has a \"startedAt\" that is not like 2030-01-31T12:00:00Z")?;
                }
                "error" | "errorName" | "stack" | "note" => {
                    failed |= name == "error";
                    push_key(body, &name);
                    body.push_str(&text.map_or_else(|| json::quote(value), |_| value.to_owned()));
                }
                _ => match texts.iter_mut().find(|(known, _)| *known == name) {
                    // Escaped our way, so that one name has one spelling.
                    Some((_, field)) => json::push_escaped(field, &json::string(value).unwrap_or_default()),
                    None => push_compact(body, key, value),
                },
            }
        }
        if let Some(params) = params_last {
            let others = body.split_off(1);
            push_compact(body, "params", params);
            body.extend([",", &others]);
        }
        body.push('}');
        if self.context.tool.is_empty() {
            return Err("has no \"tool\" name");
        }
        let status = match status.unwrap_or(if failed { Status::Error } else { Status::Ok }) {
            Status::Pending if self.from_file => Status::Interrupted,
            status => status,
        };
        let id = json::escape(&json::unescape(id));
        let head =
            Head { position: (self.started, self.order), revision: 2, status, caller, context: self.shared_context() };
        self.order += 1;
        Ok(Row::new(head, &id, duration, &self.body))
    }

    fn shared_context(&mut self) -> Rc<Context> {
        self.contexts.get(&self.context).cloned().unwrap_or_else(|| {
            let context = Rc::new(self.context.clone());
            self.contexts.insert(context.clone());
            context
        })
    }
}

fn push_compact(body: &mut String, key: &str, value: &str) {
    push_key(body, key);
    json::push_formatted(body, value, 0, 0);
}
