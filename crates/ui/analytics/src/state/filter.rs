use crate::contracts::object;
use crate::insights::Span;
use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

/// The `period` under which `from` and `to` apply.
pub const CUSTOM_PERIOD: &str = "custom";

/// Which calls the list, the timeline and the summary show. An empty string lets everything through.
#[derive(Clone, Copy)]
pub struct Filter {
    pub text: RwSignal<String>,
    pub tool: RwSignal<String>,
    pub status: RwSignal<String>,
    pub caller: RwSignal<String>,
    pub visit: RwSignal<String>,
    /// A number of minutes back from now, or [`CUSTOM_PERIOD`].
    pub period: RwSignal<String>,
    pub from: RwSignal<Option<f64>>,
    pub to: RwSignal<Option<f64>>,
}

impl Filter {
    pub fn new() -> Self {
        let [text, tool, status, caller, visit, period] = [(); 6].map(|()| RwSignal::new(String::new()));
        Self { text, tool, status, caller, visit, period, from: RwSignal::new(None), to: RwSignal::new(None) }
    }

    fn choices(self) -> [RwSignal<String>; 5] {
        [self.tool, self.status, self.caller, self.visit, self.period]
    }

    /// How many choices narrow the log, the search aside.
    pub fn chosen(self) -> usize {
        self.choices().iter().filter(|choice| !choice.get().is_empty()).count()
    }

    pub fn is_active(self) -> bool {
        self.chosen() > 0 || !self.text.get().is_empty()
    }

    pub fn reset(self) {
        for field in self.choices().into_iter().chain([self.text]) {
            field.set(String::new());
        }
        self.from.set(None);
        self.to.set(None);
    }

    pub fn zoom_to(self, span: Span) {
        self.from.set(Some(span.from.floor()));
        self.to.set(Some(span.to.ceil()));
        self.period.set(CUSTOM_PERIOD.to_owned());
    }

    /// The earliest and the latest start that pass.
    pub fn bounds(self, now: f64) -> (Option<f64>, Option<f64>) {
        match self.period.get().as_str() {
            CUSTOM_PERIOD => (self.from.get(), self.to.get()),
            minutes => (minutes.parse::<u32>().ok().map(|minutes| now - f64::from(minutes) * 60_000.0), None),
        }
    }

    /// As a `CallFilter`. While the panel is paused, time stands at `paused_at`.
    pub fn to_query(self, paused_at: Option<f64>) -> JsValue {
        let (from, to) = self.bounds(paused_at.unwrap_or_else(Date::now));
        let to = to.into_iter().chain(paused_at).reduce(f64::min);
        let given = |field: RwSignal<String>| JsValue::from(Some(field.get()).filter(|value| !value.is_empty()));
        object(&[
            ("text", given(self.text)),
            ("tool", given(self.tool)),
            ("status", given(self.status)),
            ("caller", given(self.caller)),
            ("visit", given(self.visit)),
            ("from", from.into()),
            ("to", to.into()),
        ])
    }
}
