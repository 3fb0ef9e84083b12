//! The controls that are typed in: one line, several lines, a secret, a date or a file.

use js_sys::JsString;
use leptos::ev::{ClipboardEvent, DragEvent, KeyboardEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_form::{Edit, FieldView, Role, Widget};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, Event, HtmlInputElement, HtmlTextAreaElement};

use super::FieldHandle;
use super::control::common_attributes;
use super::file::FilePicker;
use super::labels::name;
use crate::focus;

/// Properties with these names usually hold several lines.
const LONG_NAMES: [&str; 9] =
    ["body", "comment", "content", "description", "details", "markdown", "message", "notes", "prompt"];

/// Which control a field's text gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextKind {
    layout: Layout,
    concealed: bool,
    /// It stays a text area, even if its line breaks are deleted again.
    pub has_had_lines: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Line,
    Number,
    Date,
    File,
    Lines,
    Json,
}

impl TextKind {
    pub fn of(view: &FieldView, concealed: bool, had_lines: bool) -> Self {
        let Widget::Text(text) = &view.widget else {
            let layout = if matches!(view.widget, Widget::Json(_)) { Layout::Json } else { Layout::Number };
            return Self { layout, concealed: false, has_had_lines: false };
        };
        let has_long_name = matches!(&view.role, Role::Member(name) if LONG_NAMES.contains(&name.as_str()));
        let is_long = !concealed && !view.about.base64 && (view.about.long || has_long_name);
        let has_had_lines = !is_long && (had_lines || text.contains(['\n', '\r']));
        let layout = match view.about.format.as_deref() {
            _ if view.about.base64 && !has_had_lines => Layout::File,
            _ if is_long || has_had_lines => Layout::Lines,
            Some("date") => Layout::Date,
            _ => Layout::Line,
        };
        Self { layout, concealed, has_had_lines }
    }
}

#[component]
pub(super) fn TextControl(field: FieldHandle, kind: TextKind) -> AnyView {
    match kind.layout {
        Layout::Line | Layout::Number => view! { class = "mv", <TextLine field kind /> }.into_any(),
        Layout::Lines | Layout::Json => view! { class = "mv", <TextArea field kind /> }.into_any(),
        Layout::File => {
            view! { class = "mv", <div class="with-picker"><TextLine field kind /><FilePicker field /></div> }
                .into_any()
        }
        Layout::Date => view! { class = "mv",
            <div class="with-picker">
                <TextLine field kind />
                <input
                    type="date"
                    tabindex="-1"
                    aria-label=move || format!("Pick a date for {}", name(&field.labels.read()))
                    on:input=move |event| field.edit(Edit::Input(event_target_value(&event)))
                />
            </div>
        }
        .into_any(),
    }
}

// A number is not `type="number"`, which hides from us whatever it cannot read, nor `inputmode`, whose keypads lack a minus.
#[component]
fn TextLine(field: FieldHandle, kind: TextKind) -> impl IntoView {
    let takes_lines = kind.layout != Layout::Number;
    let on_key = move |event: KeyboardEvent| {
        let is_line_break = event.key() == "Enter" && event.shift_key() && !event.ctrl_key() && !event.meta_key();
        if takes_lines && is_line_break && !event.is_composing() {
            insert_lines(field, &event, "\n");
        }
    };
    let receive = move |event: &Event, transfer: Option<DataTransfer>| {
        let text = transfer.and_then(|transfer| transfer.get_data("text").ok()).unwrap_or_default();
        // One line that was copied with its ending is still one line.
        if takes_lines && text.trim_end().contains(['\n', '\r']) {
            insert_lines(field, event, &text);
        }
    };
    view! { class = "mv",
        <input
            {..common_attributes(field)}
            type=if kind.concealed { "password" } else { "text" }
            autocomplete=kind.concealed.then_some("new-password")
            spellcheck="false"
            autocapitalize="off"
            placeholder=move || field.labels.read().about.default.clone()
            prop:value=move || field.value()
            on:input=move |event| field.edit(Edit::Input(event_target_value(&event)))
            on:keydown=on_key
            on:paste=move |event: ClipboardEvent| receive(&event, event.clipboard_data())
            on:drop=move |event: DragEvent| receive(&event, event.data_transfer())
        />
    }
}

#[component]
fn TextArea(field: FieldHandle, kind: TextKind) -> impl IntoView {
    view! { class = "mv",
        <textarea
            {..common_attributes(field)}
            class:mono={kind.layout == Layout::Json}
            class:concealed=kind.concealed
            rows="2"
            spellcheck="false"
            autocapitalize="off"
            placeholder=move || field.labels.read().about.default.clone()
            prop:value=move || field.value()
            on:input=move |event| field.edit(Edit::Input(event_target_value(&event)))
        />
    }
}

/// An `input` cannot hold a line break, so we insert the text ourselves, and the field becomes a text area.
fn insert_lines(field: FieldHandle, event: &Event, lines: &str) -> Option<()> {
    let (input, container) = (event_target::<HtmlInputElement>(event), field.form.element()?);
    let (start, end) = (input.selection_start().ok()??, input.selection_end().ok()??);
    event.prevent_default();
    let text = JsString::from(input.value());
    let (before, after) = (String::from(text.slice(0, start)), String::from(text.slice(end, text.length())));
    field.edit(Edit::Input(format!("{before}{lines}{after}")));
    spawn_local(async move {
        focus::drawn().await;
        let area = focus::first(&container, &[format!("textarea#{}", field.control_id())]);
        if let Some(area) = area.map(JsCast::unchecked_into::<HtmlTextAreaElement>) {
            let caret = area.text_length().saturating_sub(text.length() - end);
            _ = area.set_selection_range(caret, caret);
        }
    });
    Some(())
}
