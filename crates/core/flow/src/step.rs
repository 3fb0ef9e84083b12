//! One step's effects, kept within the limits.

use machvive_model::{
    ConsoleLine, Dialog, EffectKind, Effects, Landing, RemovedText, Request, ShownText, Target, Thrown, cut,
};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::Millis;
use crate::limits::{self, shorten};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Step {
    pub id: SmolStr,
    pub ended_at: Option<Millis>,
    pub landing_delay_ms: Option<Millis>,
    /// Without the text of this document, which is in `shown` while it may still go.
    pub effects: Effects,
    #[serde(skip)]
    pub requests_in_flight: usize,
    /// The probe's id for each of the last of `effects.requests`: those of this document.
    #[serde(skip)]
    request_ids: Vec<u32>,
    /// How many of `effects.errors`, at the end, are of this document.
    #[serde(skip)]
    document_errors: usize,
    #[serde(skip)]
    shown: Vec<ShownText>,
    /// What has gone from this document and may yet come back, with the probe's ids.
    #[serde(skip)]
    removed: Vec<RemovedText>,
    #[serde(skip)]
    emptied: Vec<(u32, Target)>,
}

impl Step {
    pub fn new(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub fn to_effects(&self) -> Effects {
        let mut effects = self.effects.clone();
        self.shown.iter().for_each(|shown| push_once(&mut effects.text, &shown.text));
        self.removed.iter().for_each(|removed| push_once(&mut effects.removed, &removed.text));
        effects.emptied.extend(self.emptied.iter().map(|(_, field)| field.clone()));
        effects
    }

    pub fn note_cut(&mut self, kind: EffectKind) {
        if !self.effects.cut.contains(&kind) {
            self.effects.cut.push(kind);
        }
    }

    /// Adds a request, or replaces what was known of it. In a full step, a failure takes the place of a success.
    pub fn put_request(&mut self, id: u32, mut request: Request) {
        let earlier = self.effects.requests.len() - self.request_ids.len();
        let mut position = self.request_ids.iter().position(|known| *known == id);
        if position.is_none() && self.effects.requests.len() >= limits::REQUESTS {
            self.note_cut(EffectKind::Requests);
            let success = self.effects.requests[earlier..].iter().rposition(|known| !known.has_failed());
            let Some(success) = success.filter(|_| request.has_failed()) else { return };
            self.request_ids.remove(success);
            self.effects.requests.remove(earlier + success);
        }
        let position = earlier
            + *position.get_or_insert_with(|| {
                self.request_ids.push(id);
                self.effects.requests.push(Request::default());
                self.request_ids.len() - 1
            });
        self.effects.requests[position] = Request::default();

        let used: usize = self.effects.requests.iter().map(body_bytes).sum();
        // The answer to a failed request is the best evidence that a step has, so there is always room for its start.
        let reserve = if request.has_failed() { limits::MESSAGE_BYTES } else { 0 };
        let mut room = limits::STEP_BODY_BYTES.saturating_sub(used).max(reserve);
        for body in request.received.iter_mut().chain(&mut request.sent) {
            let Some(text) = &mut body.text else { continue };
            body.cut |= shorten(text, room.min(limits::BODY_BYTES));
            room -= text.len();
            body.text.take_if(|text| body.cut && text.is_empty());
        }
        if shorten(&mut request.url, limits::URL_BYTES) {
            self.note_cut(EffectKind::Requests);
        }
        self.effects.requests[position] = request;
    }

    /// Adds a request that is over, unless the step has that failure. It goes before those that have an id.
    pub fn add_failure(&mut self, mut request: Request) {
        let is_cut = shorten(&mut request.url, limits::URL_BYTES);
        let failures = || self.effects.failed_requests();
        if failures().any(|known| known.url == request.url && known.method == request.method) {
            return;
        }
        let is_full = failures().count() >= limits::REQUESTS;
        if !is_full {
            self.effects.requests.insert(self.effects.requests.len() - self.request_ids.len(), request);
        }
        if is_full || is_cut {
            self.note_cut(EffectKind::Requests);
        }
    }

    pub fn add_call(&mut self, tool: &str) {
        push_within(&mut self.effects.calls, tool.to_owned(), limits::CALLS);
    }

    pub fn add_console_line(&mut self, mut line: ConsoleLine) {
        let was_long = shorten(&mut line.text, limits::MESSAGE_BYTES);
        if !push_within(&mut self.effects.console, line, limits::CONSOLE_LINES) || was_long {
            self.note_cut(EffectKind::Console);
        }
    }

    pub fn add_error(&mut self, mut error: Thrown) {
        let was_long = shorten_error(&mut error);
        self.document_errors += usize::from(self.effects.errors.len() < limits::ERRORS);
        if !push_within(&mut self.effects.errors, error, limits::ERRORS) || was_long {
            self.note_cut(EffectKind::Errors);
        }
    }

    pub fn add_dialog(&mut self, mut dialog: Dialog) {
        let was_long = shorten(&mut dialog.message, limits::MESSAGE_BYTES)
            | dialog.answer.as_mut().is_some_and(|answer| shorten(answer, limits::VALUE_BYTES));
        if !push_within(&mut self.effects.dialogs, dialog, limits::DIALOGS) || was_long {
            self.note_cut(EffectKind::Dialogs);
        }
    }

    pub fn add_text(&mut self, mut shown: ShownText) {
        let was_long = shorten(&mut shown.text, limits::TEXT_BYTES);
        if !push_within(&mut self.shown, shown, limits::TEXTS) || was_long {
            self.note_cut(EffectKind::Text);
        }
    }

    /// Says whether it had any such text.
    pub fn remove_text(&mut self, is_gone: impl Fn(&ShownText) -> bool) -> bool {
        let before = self.shown.len();
        self.shown.retain(|shown| !is_gone(shown));
        self.shown.len() != before
    }

    /// Text that the step itself has shown, as it does a spinner, was only passing. Not so a loaded page's own.
    pub fn add_removal(&mut self, removed: &RemovedText) {
        let has_loaded = self.effects.landed.as_ref().is_some_and(|landed| landed.status.is_some());
        if has_loaded || !self.shown.iter().any(|shown| removed.text.lines().next() == Some(&shown.text)) {
            let mut removed = removed.clone();
            shorten(&mut removed.text, limits::TEXT_BYTES);
            push_within(&mut self.removed, removed, limits::REMOVALS);
        }
    }

    /// Says whether it had any such removal.
    pub fn drop_removals(&mut self, is_void: impl Fn(&RemovedText) -> bool) -> bool {
        self.removed.extract_if(.., |removed| is_void(removed)).count() > 0
    }

    pub fn add_emptied(&mut self, id: u32, field: &Target) {
        push_within(&mut self.emptied, (id, field.clone()), limits::REMOVALS);
    }

    pub fn drop_emptied(&mut self, id: u32) {
        self.emptied.retain(|(known, _)| *known != id);
    }

    pub fn land(&mut self, mut landing: Landing) {
        shorten(&mut landing.url, limits::URL_BYTES);
        shorten(&mut landing.title, limits::MESSAGE_BYTES);
        let mut room = limits::JSON_LD_BYTES;
        for block in &mut landing.json_ld {
            let text = block.to_string();
            match room.checked_sub(text.len()) {
                Some(left) => room = left,
                None => *block = serde_json::from_str(&cut::cut(&text, 0)).unwrap_or_default(),
            }
        }
        // A page that tidies its address as it starts is still the page that was loaded.
        landing.status = landing.status.or(self.effects.landed.as_ref().and_then(|landed| landed.status));
        self.effects.landed = Some(Landing { delay_ms: self.landing_delay_ms, ..landing });
    }

    /// Lets go of the probe's ids, which mean nothing in the next document.
    pub fn leave_document(&mut self, keeps_text: bool) {
        if keeps_text {
            self.effects = self.to_effects();
        } else {
            (self.effects.text, self.effects.removed, self.effects.emptied) = Default::default();
            self.effects.cut.retain(|kind| *kind != EffectKind::Text);
        }
        (self.shown, self.removed, self.emptied) = Default::default();
        self.request_ids.clear();
        (self.requests_in_flight, self.document_errors) = (0, 0);
    }

    /// Drops the requests and the errors that this document has had so far.
    pub fn forget_document(&mut self) {
        self.effects.requests.truncate(self.effects.requests.len() - self.request_ids.len());
        // A recorder learns of the earlier resources that have an error status, and of no others.
        self.effects.requests.retain(|request| !request.resource || request.status.is_some());
        self.effects.errors.truncate(self.effects.errors.len() - self.document_errors);
        self.request_ids.clear();
        (self.requests_in_flight, self.document_errors) = (0, 0);
    }
}

fn body_bytes(request: &Request) -> usize {
    request.sent.iter().chain(&request.received).filter_map(|body| body.text.as_ref()).map(String::len).sum()
}

fn push_once(texts: &mut Vec<String>, text: &str) {
    if texts.iter().all(|known| known != text) {
        texts.push(text.to_owned());
    }
}

/// Says whether there was room.
fn push_within<T>(list: &mut Vec<T>, item: T, limit: usize) -> bool {
    let has_room = list.len() < limit;
    list.extend(has_room.then_some(item));
    has_room
}

fn shorten_error(error: &mut Thrown) -> bool {
    let mut was_long = shorten(&mut error.message, limits::MESSAGE_BYTES);
    was_long |= error.stack.as_mut().is_some_and(|stack| shorten(stack, limits::MESSAGE_BYTES));
    error.fields.retain(|_, value| {
        let fits = value.to_string().len() <= limits::MESSAGE_BYTES;
        was_long |= !fits;
        fits
    });
    for inner in error.cause.as_deref_mut().into_iter().chain(&mut error.members) {
        was_long |= shorten_error(inner);
    }
    was_long
}
