//! Reads and masks what goes into a call and what comes out of it.

use js_sys::JsString;
use machvive_bridge::describe::describe;
use machvive_bridge::hub::{CallEnd, CallEnding};
use machvive_bridge::text::Text;
use machvive_bridge::thrown;
use machvive_log::{CallValue, Members, TextEntry, mask_and_cut};
use machvive_mask::{Masker, Scope};
use machvive_model::{Reading, Status};
use wasm_bindgen::JsValue;

use crate::masking::with_masker;

/// New members of a call.
#[derive(Default)]
pub struct Masked {
    pub members: Members,
    /// They held a secret that was not known before.
    pub found_secret: bool,
}

impl Masked {
    /// `text` is the params' JSON text, where the registry has it. It then holds nothing that JSON hides.
    pub fn params(params: &JsValue, text: Option<JsString>, scope: &mut Scope) -> Self {
        let mut masked = Self::default();
        let mut mask = |json: &str| masked.add_value(CallValue::Params, json, scope);
        match text {
            Some(text) => mask(Text::of(&text).as_str()),
            None => describe(params, JsValue::UNDEFINED, |json, _| mask(json)),
        }
        masked
    }

    /// What the end of a call adds, and the call's status.
    pub fn outcome(CallEnd { ending, value, text, call: _ }: CallEnd, scope: &mut Scope) -> (Self, Status) {
        let mut masked = Self::default();
        let status = match ending {
            CallEnding::Submitted => Status::Ok,
            CallEnding::Returned => {
                describe(&value, text.into(), |result, plain| masked.add_result(result, plain, scope))
            }
            CallEnding::Threw | CallEnding::Unserialisable | CallEnding::Cancelled => {
                let mut error = TextEntry::default();
                error.set_thrown(thrown::read(&value));
                masked.add_members(error, scope);
                if ending == CallEnding::Cancelled { Status::Cancelled } else { Status::Error }
            }
        };
        (masked, status)
    }

    fn add_result(&mut self, result: &str, plain: Option<&str>, scope: &mut Scope) -> Status {
        self.add_value(CallValue::Result, result, scope);
        plain.inspect(|plain| self.add_value(CallValue::PlainResult, plain, scope));
        let (status, failure) = match Reading::of_json(plain.unwrap_or(result)) {
            Reading::Success => return Status::Ok,
            Reading::ReportsFailure => (Status::Ok, TextEntry { reports_failure: true, ..TextEntry::default() }),
            Reading::Error(message) => (Status::Error, TextEntry { error: Some(message), ..TextEntry::default() }),
        };
        self.add_members(failure, scope);
        status
    }

    fn add_value(&mut self, member: CallValue, json: &str, scope: &mut Scope) {
        self.add(|members, masker| members.push_masked(member, json, masker, scope));
    }

    fn add_members(&mut self, mut entry: TextEntry, scope: &mut Scope) {
        self.add(|members, masker| {
            mask_and_cut(&mut entry, masker, scope);
            members.append(entry.into());
        });
    }

    fn add(&mut self, mask: impl FnOnce(&mut Members, &mut Masker)) {
        with_masker(|masker| {
            let known_before = masker.learnt();
            mask(&mut self.members, masker);
            self.found_secret |= masker.learnt() != known_before;
        });
    }
}
