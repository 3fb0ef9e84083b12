//! One step's report: what differs, and both results side by side.

use super::{Session, verdict};
use crate::contracts::{json, list, number, text};
use crate::reactive::{live, memo};
use crate::shell::Toast;
use crate::state::Panel;
use crate::widgets::{button, on_plain_key, section, status_badge};
use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::{Glyph, LongText, Notice, Tone, format, js};
use wasm_bindgen::prelude::*;

const MOST_POINTERS: usize = 20;
const LINES_PER_PAGE: usize = 300;
const LINE_START: u32 = 600;

pub fn step(panel: Panel) -> AnyView {
    let session = panel.session();
    let shown = memo(move || session.shown_step());
    let report = memo(move || shown.get().map(|step| session.result(step)).unwrap_or_default());
    let draw = move || {
        match (shown.get(), report.get()) {
        (Some(step), report) if report.is_object() => untrack(|| step_report(panel, step, &report)),
        _ => view! { class = "mv", <p class="empty">"Once a step has run, its result is shown here beside the recorded one."</p> }.into_any(),
    }
    };
    view! { class = "mv", <div class="scroll sections step-report">{live(draw)} {ignore_list(panel)}</div> }.into_any()
}

fn step_report(panel: Panel, step: usize, report: &JsValue) -> AnyView {
    let (tool, verdict) = (text(report, "tool"), verdict(report));
    let has_run = !matches!(verdict.as_str(), "missing" | "skipped");
    let note = |note: JsValue| view! { class = "mv", <Notice>{note.as_string()}</Notice> }.into_any();
    let ignorable = |difference: &JsValue| {
        let rule = format!("{tool}:{}", text(difference, "pointer"));
        button("ghost small", Glyph::EYE, "Ignore", move || panel.ignore(step, &rule))
    };
    let reason = |change: &JsValue| status_badge("", text(change, "why"));
    let lines = panel.session().replay().filter(|_| has_run).map(|replay| replay.side_by_side(step));
    view! { class = "mv",
        <div class="step-head">
            <h2 class="ellipsis">{format!("Step {}: {tool}", format::count(step + 1))}</h2>
            {status_badge(&verdict, verdict.clone())}
            <span class="faint">{has_run.then(|| format::duration(number(report, "durationMs")))}</span>
        </div>
        {list(report, "notes").iter().map(note).collect::<Vec<_>>()}
        {schema_changes(&list(report, "schemaChanges"))}
        {pointers("Differences", &list(report, "differences"), &ignorable)}
        {lines.map(side_by_side)}
        {pointers("Volatile, so no failure", &list(report, "volatile"), &reason)}
    }
    .into_any()
}

fn place(change: &JsValue) -> String {
    Some(text(change, "pointer"))
        .filter(|pointer| !pointer.is_empty())
        .unwrap_or_else(|| "(the whole value)".to_owned())
}

fn pointers(title: &'static str, changes: &Array, beside: &dyn Fn(&JsValue) -> AnyView) -> Option<AnyView> {
    let line =
        |change: JsValue| view! { class = "mv", <li><code>{place(&change)}</code> {beside(&change)}</li> }.into_any();
    let lines: Vec<_> = changes.iter().take(MOST_POINTERS).map(line).collect();
    let total = changes.length() as usize;
    let part =
        (total > MOST_POINTERS).then(|| status_badge("", format!("{MOST_POINTERS} of {}", format::count(total))));
    (total > 0).then(|| section(title, part, view! { class = "mv", <ul class="pointers">{lines}</ul> }.into_any()))
}

fn schema_changes(changes: &Array) -> Option<AnyView> {
    let line = |change: JsValue| {
        let side = |key| json(&js::get(&change, key)).as_string().unwrap_or_else(|| "nothing".to_owned());
        let words = format!(" was {}, and is now {}", side("recorded"), side("now"));
        view! { class = "mv", <li><code>{place(&change)}</code> <LongText text=words.into() first=LINE_START /></li> }
            .into_any()
    };
    let lines: Vec<_> = changes.iter().take(MOST_POINTERS).map(line).collect();
    (!lines.is_empty()).then(|| {
        view! { class = "mv",
            <Notice tone=Tone::Warning>
                <p class="finding-message">"The tool’s schema has changed"</p>
                <ul class="violations">{lines}</ul>
            </Notice>
        }
        .into_any()
    })
}

fn side_by_side(lines: Array) -> AnyView {
    let total = lines.length() as usize;
    let shown = RwSignal::new(LINES_PER_PAGE);
    view! { class = "mv",
        <table class="diff" aria-label="The recorded result beside the new one">
            <thead><tr><th scope="col">"Recorded"</th><th scope="col">"Now"</th></tr></thead>
            <tbody>{live(move || lines.iter().take(shown.get()).map(diff_line).collect::<Vec<_>>())}</tbody>
        </table>
        <div hidden=move || { shown.get() >= total }>
            {button("ghost small", Glyph::CHEVRON_DOWN, "Show more lines", move || shown.set(shown.get() * 2))}
        </div>
    }
    .into_any()
}

fn diff_line(line: JsValue) -> AnyView {
    let kind = text(&line, "kind");
    let indent = format!("{}ch", 3 + 2 * (number(&line, "depth") as usize).min(8));
    let cell = |key| {
        let words = js::get(&line, key)
            .dyn_into()
            .ok()
            .map(|text| view! { class = "mv", <LongText text first=LINE_START /> }.into_any());
        let absent = words.is_none();
        view! { class = "mv", <td class:absent=absent style:padding-left=indent.clone()>{words}</td> }.into_any()
    };
    let cells = match kind.as_str() {
        "gap" => vec![view! { class = "mv", <td colspan="2">{text(&line, "recorded")}</td> }.into_any()],
        _ => vec![cell("recorded"), cell("now")],
    };
    view! { class = "mv", <tr data-kind=kind title=text(&line, "pointer")>{cells}</tr> }.into_any()
}

impl Panel {
    /// Stays on `step`, although it may no longer be the first that differs.
    fn ignore(self, step: usize, pointer: &str) {
        self.session().chosen.set(Some(step));
        self.try_ignore(pointer);
    }

    fn try_ignore(self, pointer: &str) -> bool {
        let Some(replay) = self.session().replay() else { return false };
        let outcome = replay.ignore(pointer).map_err(|error| self.say(Toast::failure(&error)));
        self.session().reread();
        outcome.is_ok()
    }
}

fn ignore_list(panel: Panel) -> AnyView {
    let session: Session = panel.session();
    let typed = RwSignal::new(String::new());
    let add = move || {
        if !typed.get().trim().is_empty() && panel.try_ignore(typed.get().trim()) {
            typed.set(String::new());
        }
    };
    let ignored = memo(move || {
        session.status.track();
        let pointers = session.replay().map(|replay| replay.ignored()).unwrap_or_default();
        pointers.iter().filter_map(|pointer| pointer.as_string()).collect::<Vec<_>>()
    });
    let line = move |pointer: String| {
        let own = pointer.clone();
        let restore = move || {
            session.replay().iter().for_each(|replay| replay.unignore(&own));
            session.reread();
        };
        view! { class = "mv", <li><code>{pointer}</code> {button("ghost small", Glyph::UNDO, "Compare again", restore)}</li> }.into_any()
    };
    let content = view! { class = "mv",
        <ul class="pointers">{live(move || ignored.get().into_iter().map(line).collect::<Vec<_>>())}</ul>
        <div class="actions">
            <input
                class="mono"
                aria-label="Pointer to ignore"
                placeholder="/items/*/stock"
                spellcheck="false"
                prop:value=move || typed.get()
                on:input=move |event| typed.set(event_target_value(&event))
                on:keydown=on_plain_key("Enter", add)
            />
            {button("plain", Glyph::PLUS, "Add", add)}
        </div>
    };
    section("Ignored pointers", None, content.into_any())
}
