use crate::insights::Span;
use js_sys::Date;
use leptos::prelude::*;
use machvive_model::query::{CallFilter, Order, Trouble};
use machvive_model::{Caller, Status};

/// What the Status menu chooses.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Any,
    Status(Status),
    Trouble(Trouble),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Any,
    LastMinutes(u32),
    /// The filter's `from` and `to` apply.
    Between,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Any,
    AtLeastMs(u32),
    /// The filter's `min_ms` and `max_ms` apply.
    Between,
}

/// Which calls the list, the timeline and the summary show, and in what order.
#[derive(Clone, Copy)]
pub struct Filter {
    pub text: RwSignal<String>,
    pub tool: RwSignal<Option<String>>,
    pub outcome: RwSignal<Outcome>,
    pub caller: RwSignal<Option<Caller>>,
    pub visit: RwSignal<Option<String>>,
    pub period: RwSignal<Period>,
    pub from: RwSignal<Option<f64>>,
    pub to: RwSignal<Option<f64>>,
    pub length: RwSignal<Length>,
    pub min_ms: RwSignal<Option<f64>>,
    pub max_ms: RwSignal<Option<f64>>,
    pub order: RwSignal<Order>,
}

impl Filter {
    pub fn new() -> Self {
        Self {
            text: RwSignal::default(),
            tool: RwSignal::default(),
            outcome: RwSignal::new(Outcome::Any),
            caller: RwSignal::default(),
            visit: RwSignal::default(),
            period: RwSignal::new(Period::Any),
            from: RwSignal::default(),
            to: RwSignal::default(),
            length: RwSignal::new(Length::Any),
            min_ms: RwSignal::default(),
            max_ms: RwSignal::default(),
            order: RwSignal::default(),
        }
    }

    /// How many menus narrow the log.
    pub fn chosen(self) -> usize {
        let narrows = [
            self.tool.read().is_some(),
            self.outcome.get() != Outcome::Any,
            self.caller.read().is_some(),
            self.visit.read().is_some(),
            self.period.get() != Period::Any,
            self.length.get() != Length::Any,
        ];
        narrows.into_iter().filter(|&narrows| narrows).count()
    }

    pub fn is_active(self) -> bool {
        self.chosen() > 0 || !self.text.read().is_empty()
    }

    /// Lets every call through. The order stays.
    pub fn reset(self) {
        self.text.set(String::new());
        self.tool.set(None);
        self.outcome.set(Outcome::Any);
        self.caller.set(None);
        self.visit.set(None);
        self.period.set(Period::Any);
        self.length.set(Length::Any);
        for bound in [self.from, self.to, self.min_ms, self.max_ms] {
            bound.set(None);
        }
    }

    pub fn zoom_to(self, span: Span) {
        self.from.set(Some(span.from.floor()));
        self.to.set(Some(span.to.ceil()));
        self.period.set(Period::Between);
    }

    pub fn limit_duration(self, min_ms: Option<f64>, max_ms: Option<f64>) {
        self.min_ms.set(min_ms);
        self.max_ms.set(max_ms);
        self.length.set(Length::Between);
    }

    /// The earliest and the latest start that pass.
    pub fn bounds(self, now: f64) -> (Option<f64>, Option<f64>) {
        match self.period.get() {
            Period::Any => (None, None),
            Period::LastMinutes(minutes) => (Some(now - f64::from(minutes) * 60_000.0), None),
            Period::Between => (self.from.get(), self.to.get()),
        }
    }

    /// The search, unless its box is blank.
    pub fn search(self) -> Option<String> {
        Some(self.text.read().trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// What to ask the log. While the panel is paused, time stands at `paused_at`.
    pub fn to_query(self, paused_at: Option<f64>) -> CallFilter {
        let (from, to) = self.bounds(paused_at.unwrap_or_else(Date::now));
        let (status, trouble) = match self.outcome.get() {
            Outcome::Any => (None, None),
            Outcome::Status(status) => (Some(status), None),
            Outcome::Trouble(trouble) => (None, Some(trouble)),
        };
        let (min_duration_ms, max_duration_ms) = match self.length.get() {
            Length::Any => (None, None),
            Length::AtLeastMs(least) => (Some(least.into()), None),
            Length::Between => (self.min_ms.get(), self.max_ms.get()),
        };
        CallFilter {
            tool: self.tool.get(),
            status,
            trouble,
            caller: self.caller.get(),
            visit: self.visit.get(),
            from,
            to: to.into_iter().chain(paused_at).reduce(f64::min),
            min_duration_ms,
            max_duration_ms,
            text: self.search(),
            order: Some(self.order.get()),
            ..CallFilter::default()
        }
    }
}
