//! What the end of a call adds to its entry.

use machvive_log::push_masked;
use machvive_mask::Scope;
use machvive_model::Status;
use machvive_model::json::{self, quote};
use wasm_bindgen::prelude::*;

use crate::describe::{describe, message_of, plain_json};
use crate::js::{self, Searchable};
use crate::masking::with_masker;

thread_local! {
    static IS_ERROR: JsValue = r#""isError":true"#.into();
}

/// The status, and an open JSON object of masked members. `ending` is an `Ending` of `js/contracts/hub.ts`.
pub fn describe_ending(ending: &str, value: &JsValue, text: JsValue, scope: &mut Scope) -> (Status, String) {
    let mut members = String::with_capacity(256) + "{";
    let mut push = |key, json: &str| with_masker(|masker| push_masked(&mut members, key, json, masker, scope));
    let status = match ending {
        "submitted" => Status::Ok,
        "returned" => {
            let plain = plain_json(value, text);
            let may_fail =
                !plain.is_string() || IS_ERROR.with(|flag| plain.unchecked_ref::<Searchable>().includes(flag));
            let mut failed = false;
            describe(value, &plain, &mut |result, plain| {
                push("result", result);
                plain.inspect(|plain| push("plainResult", plain));
                failed = may_fail && json::member(result, "isError") == Some("true");
                if failed {
                    push("error", &quote(&error_text(result)));
                }
            });
            if failed { Status::Error } else { Status::Ok }
        }
        _ => {
            push("error", &quote(&message_of(value)));
            js::get(value, "name").as_string().inspect(|name| push("errorName", &quote(name)));
            machvive_bridge::js::stack(value).inspect(|stack| push("stack", &quote(stack)));
            if ending == "cancelled" { Status::Cancelled } else { Status::Error }
        }
    };
    (status, members)
}

/// The text blocks of a result that has `isError`.
fn error_text(result: &str) -> String {
    let mut message = String::new();
    for (_, block) in json::children(json::member(result, "content").unwrap_or_default()) {
        if let Some(text) = json::member(block, "text").and_then(json::string) {
            message.extend([if message.is_empty() { "" } else { "\n" }, &text]);
        }
    }
    if message.is_empty() { "The tool returned isError.".to_owned() } else { message }
}
