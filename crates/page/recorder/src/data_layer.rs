//! Hands a call to Google Tag Manager's `dataLayer`, without personal data.

use machvive_log::Row;
use machvive_mask::Scope;
use machvive_model::json::{self, push_member, push_text_member};

use crate::{js, masking};

/// Says whether the page's `dataLayer` took it.
pub fn push(row: &Row) -> bool {
    let mut event = String::from(r#"{"event":"webmcp_tool_call""#);
    push_text_member(&mut event, "webmcp_tool", &row.context.tool);
    push_text_member(&mut event, "webmcp_status", row.status.as_str());
    push_member(&mut event, "webmcp_duration_ms", row.duration());
    let mut scope = Scope::personal();
    for (member, name) in [("params", "webmcp_params"), ("error", "webmcp_error")] {
        if let Some(value) = json::member(row.body(), member) {
            masking::with(|masking| push_member(&mut event, name, &masking.personal.mask_json(value, &mut scope)));
        }
    }
    let event = js::parse(&(event + "}"));
    // Tag Manager keeps a variable until a later push names it, so an earlier error must be unset.
    js::set(&event, "webmcp_error", &js::get(&event, "webmcp_error"));
    if js::global("dataLayer").is_falsy() {
        js::set(&js::window(), "dataLayer", &js::array(&[]));
    }
    js::call(&js::global("dataLayer"), "push", &[&event]).is_ok()
}
