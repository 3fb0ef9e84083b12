//! Whatever JavaScript threw.

use leptos::prelude::*;
use machvive_model::Thrown;
use serde_json::Value;

use crate::{Disclosure, Glyph, Icon, LongText, format, json_tree::members_only, paged::paged};

/// An error with its own fields, its stack, its members and its cause.
#[component]
pub fn ThrownView(
    thrown: Thrown,
    /// Whether the stack starts open.
    #[prop(default = true)]
    stack_open: bool,
) -> impl IntoView {
    view! { class = "mv",
        <div class="thrown">
            <Icon glyph=Glyph::ALERT />
            {parts(thrown, stack_open)}
        </div>
    }
}

fn parts(thrown: Thrown, stack_open: bool) -> AnyView {
    let frames = frames(&thrown).map(str::to_owned);
    let Thrown { name, message, cause, members, fields, .. } = thrown;
    let name = name.map(|name| if message.is_empty() { name } else { name + ": " });
    let fields = (!fields.is_empty()).then(|| members_only(&Value::Object(fields).into(), 12));
    let stack = frames.map(|frames| view! { class = "mv", <Stack frames open=stack_open /> });
    let members = (!members.is_empty())
        .then(|| inner(format::counted(members.len(), "error"), paged(members, |member| parts(member.clone(), false))));
    let cause = cause.map(|cause| inner("Caused by".to_owned(), parts(*cause, false)));
    view! { class = "mv",
        <div class="thrown-parts">
            <p class="thrown-message"><strong>{name}</strong> <LongText text=message.into() first=1000 /></p>
            {fields} {stack} {members} {cause}
        </div>
    }
    .into_any()
}

fn inner(heading: String, errors: AnyView) -> impl IntoView {
    view! { class = "mv", <div class="thrown-inner"><p class="block-kind">{heading}</p> {errors}</div> }
}

#[component]
fn Stack(frames: String, open: bool) -> impl IntoView {
    let summary = view! { class = "mv", <span class="thrown-stack-label">"Stack"</span> }.into_any();
    let frames = StoredValue::new(frames.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    view! { class = "mv",
        <div><Disclosure summary open><pre class="thrown-stack"><LongText text=frames.get_value().into() /></pre></Disclosure></div>
    }
}

/// The stack without the name and message, which Chromium puts first.
fn frames(thrown: &Thrown) -> Option<&str> {
    let stack = thrown.stack.as_deref()?;
    Some(stack.strip_prefix(&thrown.to_string()).unwrap_or(stack).trim()).filter(|frames| !frames.is_empty())
}
