//! A call as the log keeps it: a few numbers to sort and filter by, and the rest as JSON text.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use machvive_mask::{Masker, Scope};
use machvive_model::cut::{MAX_VALUE_BYTES, cut};
use machvive_model::json::{self, push_member, push_text_member};
use machvive_model::{Caller, Status, Time};

/// A value of more bytes than this is cut when the log is short of room.
const LARGE_VALUE_BYTES: usize = 1024;

/// What many calls have in common. Each member is JSON-escaped, and empty where it is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context {
    pub tool: String,
    pub url: String,
    pub visit: String,
    pub descriptor: String,
    pub stable_key: String,
}

/// When a call started, in milliseconds since 1970, and its turn among the calls of that millisecond.
pub type Position = (i64, u32);

/// All of a row but its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    pub position: Position,
    /// Of two copies of one call, the one with the higher revision knows more.
    pub revision: u32,
    pub status: Status,
    pub caller: Option<Caller>,
    pub context: Rc<Context>,
}

/// One call. A change makes a new row, so views and stored pages can share rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub head: Head,
    /// The escaped id, the duration and the body, separated by tabs.
    text: Box<str>,
    id_end: usize,
    body_start: usize,
    /// The number of the latest search that read this row, and whether it matched.
    pub(super) searched: Cell<(u32, bool)>,
}

impl std::ops::Deref for Row {
    type Target = Head;

    fn deref(&self) -> &Head {
        &self.head
    }
}

impl Row {
    /// `id` is escaped, `duration` is a JSON number, and `body` is a JSON object, on one line, of the other members.
    pub fn new(head: Head, id: &str, duration: &str, body: &str) -> Self {
        let text = [id, "\t", duration, "\t", body].concat().into();
        Self { head, text, id_end: id.len(), body_start: id.len() + duration.len() + 2, searched: Cell::default() }
    }

    /// The inverse of [`Self::text`].
    pub(super) fn from_text(head: Head, text: &str) -> Option<Self> {
        let tab_from = |at: usize| text.bytes().skip(at).position(|byte| byte == b'\t').map(|found| at + found);
        let id_end = tab_from(0)?;
        Some(Self { head, id_end, body_start: tab_from(id_end + 1)? + 1, text: text.into(), searched: Cell::default() })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Escaped.
    pub fn id(&self) -> &str {
        &self.text[..self.id_end]
    }

    /// Milliseconds, as a JSON number.
    pub fn duration(&self) -> &str {
        &self.text[self.id_end + 1..self.body_start - 1]
    }

    /// A JSON object of the params, result, error and note.
    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    /// About what it takes to store.
    pub fn bytes(&self) -> usize {
        self.text.len() + 24
    }

    /// The order of the log. Two rows are equal in it when they are the same call.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.position.cmp(&other.position).then_with(|| self.id().cmp(other.id()))
    }

    /// A later revision with another body.
    pub(super) fn with_body(&self, body: &str) -> Self {
        Self::new(Head { revision: self.revision + 2, ..self.head.clone() }, self.id(), self.duration(), body)
    }

    /// This call with an id, if it had none: one that is the same each time that its file is read.
    /// Mask it first, or the id would be a hash of its secrets.
    /// `undated` is the start that was given to calls with none.
    pub fn with_id(self, undated: i64) -> Self {
        if !self.id().is_empty() {
            return self;
        }
        let mut timeless = self.clone();
        timeless.head.position.0 *= i64::from(self.position.0 != undated);
        let mut id = super::content_key(&timeless.to_json()) + "-";
        json::push_digits(&mut id, self.position.1.into(), 10, 1);
        Self::new(self.head.clone(), &id, self.duration(), self.body())
    }

    /// This call, once it has ended. `members` is an open object of what the end adds to the body.
    pub fn ended(&self, status: Status, duration: &str, members: &str) -> Self {
        // Higher than that of a copy which another tab has marked as interrupted.
        let head = Head { revision: self.revision + 4, status, ..self.head.clone() };
        let (earlier, added) = (self.text.strip_suffix('}').unwrap_or_default(), &members[1..]);
        let earlier = earlier.get(self.body_start..).unwrap_or("{");
        let comma = if earlier.len() > 1 && !added.is_empty() { "," } else { "" };
        let text = [self.id(), "\t", duration, "\t", earlier, comma, added, "}"].concat().into();
        Self {
            head,
            text,
            id_end: self.id_end,
            body_start: self.id_end + duration.len() + 2,
            searched: Cell::default(),
        }
    }

    /// This call, as one whose page went away.
    pub fn interrupted(&self) -> Self {
        let mut row = self.with_body(self.body());
        row.head.status = Status::Interrupted;
        row
    }

    /// Whether [`Self::with_large_values_cut`] might free anything.
    pub(super) fn is_large(&self) -> bool {
        self.body().len() > LARGE_VALUE_BYTES
            && json::children(self.body()).any(|member| is_over(member, LARGE_VALUE_BYTES))
    }

    pub(super) fn with_large_values_cut(&self) -> Self {
        Self::new(self.head.clone(), self.id(), self.duration(), &cut_members(self.body(), LARGE_VALUE_BYTES))
    }

    /// This call with every secret masked.
    pub fn masked(&self, masker: &mut Masker, scope: &mut Scope) -> Self {
        let mut body = String::with_capacity(self.body().len() + 32);
        body.push('{');
        for (key, value) in json::children(self.body()) {
            if matches!(key, "params" | "result" | "plainResult" | "error" | "errorName" | "stack" | "note") {
                push_masked(&mut body, key, value, masker, scope);
            } else {
                // A member of someone else's may be secret by its own name.
                let wrapped = ["{\"", key, "\":", value, "}"].concat();
                push_member(&mut body, key, json::member(&masker.mask_json(&wrapped, scope), key).unwrap_or(value));
            }
        }
        body.push('}');
        let body = masker.mask_echoes(&body, scope).unwrap_or(body);
        let mut row = Self::new(self.head.clone(), self.id(), self.duration(), &body);
        masker.mask_url(&self.context.url, scope).inspect(|url| row.set_url(url));
        row
    }

    /// This call with the known secrets masked, if it holds any.
    pub fn without_echoes(&self, masker: &mut Masker, scope: &mut Scope) -> Option<Self> {
        let body = masker.mask_echoes(self.body(), scope);
        let suspect_url = masker.may_echo(&self.context.url, scope);
        let url = suspect_url.then(|| masker.mask_echoes(&self.quoted_url(), scope)).flatten();
        (body.is_some() || url.is_some()).then(|| {
            let mut row = self.with_body(body.as_deref().unwrap_or(self.body()));
            url.inspect(|url| row.set_url(url));
            row
        })
    }

    fn quoted_url(&self) -> String {
        ["\"", &self.context.url, "\""].concat()
    }

    fn set_url(&mut self, quoted: &str) {
        if let Some(url) = json::unquoted(quoted).filter(|url| *url != self.context.url) {
            Rc::make_mut(&mut self.head.context).url = url.to_owned();
        }
    }

    /// Opens an object with the members that a list of calls shows.
    pub(super) fn push_summary(&self, out: &mut String) {
        out.push('{');
        push_text_member(out, "id", self.id());
        push_text_member(out, "tool", &self.context.tool);
        push_text_member(out, "status", self.status.as_str());
        out.push_str(",\"startedAt\":\"");
        out.push_str(&Time::from_millis(self.position.0).to_string());
        out.push('"');
        push_member(out, "durationMs", self.duration());
        push_text_member(out, "caller", self.caller.map_or("", Caller::as_str));
        push_text_member(out, "visit", &self.context.visit);
    }

    /// Appends the entry as a recording has it.
    pub fn push_json(&self, out: &mut String) {
        self.push_summary(out);
        push_text_member(out, "url", &self.context.url);
        push_text_member(out, "descriptor", &self.context.descriptor);
        push_text_member(out, "stableKey", &self.context.stable_key);
        let members = self.body().get(1..).unwrap_or("}");
        if members != "}" {
            out.push(',');
        }
        out.push_str(members);
    }

    /// The entry as a recording has it.
    pub fn to_json(&self) -> String {
        let mut out = String::with_capacity(self.text.len() + 256);
        self.push_json(&mut out);
        out
    }
}

/// Appends a member to an open body: masked first, then cut if it is too large.
pub fn push_masked(body: &mut String, key: &str, value: &str, masker: &mut Masker, scope: &mut Scope) {
    let masked = masker.mask_json(value, scope);
    if masked.len() > MAX_VALUE_BYTES {
        push_member(body, key, &cut(&masked, 16 << 10));
    } else {
        body.reserve(masked.len() + 32);
        push_member(body, key, &masked);
    }
}

/// Cuts each member that has more than `most` bytes.
pub(super) fn cut_members(body: &str, most: usize) -> String {
    let mut out = String::from("{");
    for (key, value) in json::children(body) {
        if is_over((key, value), most) {
            push_member(&mut out, key, &cut(value, most / 8));
        } else {
            push_member(&mut out, key, value);
        }
    }
    out + "}"
}

/// What a person wrote is never cut for room.
fn is_over((key, value): (&str, &str), most: usize) -> bool {
    value.len() > most && key != "note"
}
