//! What the end of a call adds to its entry.

use machvive_bridge::describe::describe;
use machvive_bridge::hub::{CallEnd, CallEnding};
use machvive_bridge::thrown;
use machvive_log::{JsonText, TextEntry};
use machvive_model::{Reading, Status};

/// The call's status, and its new members. They are not masked yet.
pub fn read(CallEnd { ending, value, text, call: _ }: CallEnd) -> (Status, TextEntry) {
    let mut members = TextEntry::default();
    let status = match ending {
        CallEnding::Submitted => Status::Ok,
        CallEnding::Returned => describe(&value, text.into(), |result, plain| {
            members.result = Some(JsonText::serialised(result.to_owned()));
            members.plain_result = plain.map(|plain| JsonText::serialised(plain.to_owned()));
            match Reading::of_json(plain.unwrap_or(result)) {
                Reading::Success => {}
                Reading::ReportsFailure => members.reports_failure = true,
                Reading::Error(message) => members.error = Some(message),
            }
            if members.error.is_some() { Status::Error } else { Status::Ok }
        }),
        CallEnding::Threw | CallEnding::Unserialisable | CallEnding::Cancelled => {
            members.set_thrown(thrown::read(&value));
            if ending == CallEnding::Cancelled { Status::Cancelled } else { Status::Error }
        }
    };
    (status, members)
}
