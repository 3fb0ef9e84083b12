use gloo_timers::callback::Interval;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};
use machvive_model::duration_text;
use send_wrapper::SendWrapper;
use web_sys::{AbortController, Element};

use crate::focus;
use crate::session::now;
use crate::workbench::Current;

const CLOCK_TICK_MS: u32 = 100;

/// A call's clock, and Cancel.
#[component]
pub(super) fn RunningCall(session: Current, since: f64, cancel: SendWrapper<AbortController>) -> impl IntoView {
    let elapsed = RwSignal::new(now() - since);
    StoredValue::new_local(Interval::new(CLOCK_TICK_MS, move || _ = elapsed.try_set(now() - since)));
    let on_cancel = move |event: MouseEvent| {
        let workbench = event_target::<Element>(&event).closest(".workbench").ok().flatten();
        workbench.and_then(|workbench| focus::first(&workbench, &["[part=run]"]));
        cancel.abort();
    };
    let waits_for_submit = session.read_value().read(|input| input.definition.waits_for_submit());
    view! { class = "mv",
        <div class="bench-result" part="result" data-status="running">
            <div class="result-head">
                <span class="badge accent"><span class="spinner" /> "Running"</span>
                <span class="muted figures" role="timer">{move || duration_text(elapsed.get())}</span>
                <span class="spacer" />
                <button type="button" class="btn small danger" on:click=on_cancel><Icon glyph=Glyph::STOP /> "Cancel"</button>
            </div>
            <p class="result-body muted" hidden=!waits_for_submit>"The page's form is filled in. The call ends when you submit it."</p>
        </div>
    }
}
