//! Stands for the end of a large form until it is needed: by scrolling, by the Tab key, or by the browser's Find.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::ev::Event;
use leptos::task::spawn_local;
use leptos::{html, prelude::*};
use machvive_form::FieldView;
use machvive_kit::browser::next_frame;
use machvive_kit::format;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::FormHandle;
use super::labels::name;
use crate::focus;

/// About how tall a field is, which keeps the scroll bar honest.
const FIELD_HEIGHT_PX: usize = 76;
/// Fields are drawn this far below what can be seen, so that Tab always has a next one to go to.
const AHEAD_PX: f64 = 300.0;
/// Fewer than this are not worth a drawing of their own.
const LEAST_ADDED: usize = 6;

#[component]
pub(super) fn UndrawnFields(form: FormHandle) -> impl IntoView {
    let count = Memo::new(move |_| form.session.read_value().watch(|input| input.undrawn().len()));
    let has_any = Memo::new(move |_| count.get() > 0);
    move || has_any.get().then(|| view! { class = "mv", <Placeholder form count /> })
}

#[component]
fn Placeholder(form: FormHandle, count: Memo<usize>) -> impl IntoView {
    let placeholder = NodeRef::<html::Div>::new();
    let draw = move |more| _ = form.session.try_get_value().map(|session| session.write(|input| input.draw_more(more)));
    let draw_near_screen = move || {
        let element = placeholder.try_get_untracked().flatten();
        element.and_then(|element| fields_in_reach(&element)).map(draw);
    };
    Effect::new(move |_| {
        count.track();
        spawn_local(async move {
            next_frame().await;
            draw_near_screen();
        });
    });
    // The effect keeps the listeners that it returns.
    Effect::new(move |_| {
        let scroller = placeholder.get()?.closest(".scroll").ok()??;
        let (window, options) = (window(), EventListenerOptions::run_in_capture_phase());
        let listen = |target, name| EventListener::new_with_options(target, name, options, move |_| draw_near_screen());
        Some([
            listen(&scroller, "scroll"),
            listen(&scroller, "focusin"),
            listen(&window, "scroll"),
            listen(&window, "resize"),
        ])
    });

    // Only Shift+Tab from below the form gets here, and it is meant for the last field.
    let focus_last = move |_| {
        draw(usize::MAX);
        let container = form.element();
        spawn_local(async move {
            focus::drawn().await;
            _ = container.and_then(|container| last_control(&container)).map(|control| control.focus());
        });
    };
    let words = Memo::new(move |_| {
        form.session.read_value().watch(|input| input.undrawn().iter().map(|view| searchable(view)).collect::<String>())
    });
    view! { class = "mv",
        <div
            class="undrawn-fields"
            data-undrawn=""
            tabindex="0"
            node_ref=placeholder
            style:height=move || format!("{}px", count.get() * FIELD_HEIGHT_PX)
            on:focus=focus_last
        >
            {move || format!("{} more", format::counted(count.get(), "field"))}
            <div hidden="until-found" on:beforematch=move |_: Event| draw(usize::MAX)>{words}</div>
        </div>
    }
}

/// How many more fields it takes to fill the screen, if any.
fn fields_in_reach(placeholder: &Element) -> Option<usize> {
    let area = placeholder.get_bounding_client_rect();
    let scroller = placeholder.closest(".scroll").ok()??.get_bounding_client_rect();
    let bottom = scroller.bottom().min(window().inner_height().ok()?.as_f64()?);
    let gap = bottom + AHEAD_PX - area.top();
    (area.height() > 0.0 && gap > 0.0).then(|| LEAST_ADDED + gap as usize / FIELD_HEIGHT_PX)
}

fn last_control(container: &Element) -> Option<HtmlElement> {
    let controls = container.query_selector_all("[data-pointer], .group-action").ok()?;
    controls.item(controls.length().checked_sub(1)?).map(JsCast::unchecked_into)
}

/// The words that Find should see of a field.
fn searchable(view: &FieldView) -> String {
    let about = &view.about;
    let [title, description] = [&about.title, &about.description].map(|text| text.as_deref().unwrap_or_default());
    [title, &name(view), description, &about.hints, ""].join(" ")
}
