//! What the validator says of a call: params that break the tool's schema, and the audit's findings in the result.

use super::open_call::OpenCall;
use crate::widgets::{Findings, Section, audit};
use crate::{state::Panel, task::Scope};
use leptos::{either::Either, prelude::*};
use machvive_bridge::validator::{ValidatorPart, Violation};
use machvive_kit::{Json, Notice, Tone, browser::next_frame};
use machvive_mask::{is_cut, placeholders};
use machvive_model::json;
use serde_json::Value;

const MOST_VIOLATIONS: usize = 20;

/// Draws what `check` finds. The validator loads only once the detail has been painted.
fn checked<Found, View>(
    check: impl Fn(&ValidatorPart) -> Result<Vec<Found>, String> + Send + Sync + 'static,
    draw: impl Fn(Vec<Found>) -> View + Send + 'static,
) -> impl IntoView
where
    Found: Clone + PartialEq + Send + Sync + 'static,
    View: IntoView + 'static,
{
    let services = Panel::current().services();
    let validator = RwSignal::new(None);
    Scope::current().spawn(async move {
        next_frame().await;
        validator.set(Some(services.validator().await.map_err(|failure| failure.message)));
    });
    let found = Memo::new(move |_| validator.read().as_ref().map(|validator| check(validator.as_ref()?)));
    move || match found.get()? {
        Ok(found) => (!found.is_empty()).then(|| Either::Left(draw(found))),
        Err(message) => Some(Either::Right(view! { class = "mv", <p class="faint">"Not checked: " {message}</p> })),
    }
}

#[component]
pub fn ParamsCheck(call: OpenCall) -> impl IntoView {
    let check = move |validator: &ValidatorPart| match (call.descriptor().input_schema, call.params.get()) {
        (Some(schema), Some(params)) => violations(validator, &schema, &params),
        _ => Ok(Vec::new()),
    };
    checked(check, |violations| view! { class = "mv", <Violations violations /> })
}

#[component]
pub fn AuditOfCall(call: OpenCall) -> impl IntoView {
    let log = Panel::current().log();
    let check = move |validator: &ValidatorPart| {
        call.result.track();
        audit(validator, &log, call.stored.read_untracked().as_slice())
    };
    checked(check, |findings| view! { class = "mv", <Section title="Audit"><Findings findings /></Section> })
}

#[component]
fn Violations(violations: Vec<Violation>) -> impl IntoView {
    let line =
        |Violation { pointer, message, .. }| view! { class = "mv", <li><code>{pointer}</code> " " {message}</li> };
    view! { class = "mv",
        <Notice tone=Tone::Warning>
            <p class="finding-message">"These params break the tool’s schema"</p>
            <ul class="violations">{violations.into_iter().map(line).collect_view()}</ul>
        </Notice>
    }
}

fn violations(validator: &ValidatorPart, schema: &Value, value: &Json) -> Result<Vec<Violation>, String> {
    let violations = validator.compile(&schema.to_string())?.check(value.text())?;
    let value = json::read(value.text()).unwrap_or_default();
    Ok(violations.into_iter().filter(|broken| !may_come_of_masking(broken, &value)).take(MOST_VIOLATIONS).collect())
}

/// The log holds a placeholder for a secret or a cut value, so a rule on that value says nothing of the real call.
fn may_come_of_masking(violation: &Violation, whole: &Value) -> bool {
    let holds_secret = |text: &str| placeholders(text).next().is_some();
    match (violation.keyword.as_str(), whole.pointer(&violation.pointer)) {
        ("additionalProperties" | "unevaluatedProperties" | "propertyNames", _) => false,
        (_, Some(Value::String(text))) => is_cut(text) || holds_secret(text),
        ("anyOf" | "oneOf" | "not" | "enum" | "const" | "contains", Some(value)) => holds_secret(&value.to_string()),
        _ => false,
    }
}
