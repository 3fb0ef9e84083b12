//! A flow as the lines that a person reads: its pages, actions and calls, in order. It is plain Rust, tested natively.

use crate::address;
use machvive_model::query::{CallRow, Trouble};
use machvive_model::{Action, ConsoleLevel, Effects, Flow, Landing, Status, Time};

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// The page on which the steps below it happened.
    Page(Landing),
    /// `number` counts the flow's steps from 1.
    Step { number: usize, step: Step },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Action(Box<Action>),
    Call(Box<CallRow>),
}

impl Line {
    pub fn step(&self) -> Option<&Step> {
        match self {
            Self::Page(_) => None,
            Self::Step { step, .. } => Some(step),
        }
    }
}

impl Step {
    pub fn id(&self) -> &str {
        match self {
            Self::Action(action) => &action.id,
            Self::Call(call) => &call.id,
        }
    }

    pub fn started_at(&self) -> Time {
        match self {
            Self::Action(action) => action.started_at,
            Self::Call(call) => call.started_at,
        }
    }

    pub fn troubles(&self) -> Vec<Trouble> {
        match self {
            Self::Action(action) => Trouble::all_in(&action.effects).collect(),
            Self::Call(call) => call.troubles.clone(),
        }
    }

    /// Whether its tool failed, a request failed or the page threw.
    pub fn went_wrong(&self) -> bool {
        matches!(self, Self::Call(call) if call.status == Status::Error) || !self.troubles().is_empty()
    }

    /// The page on which it began, and the one on which it ended if that is another.
    fn pages(&self) -> (Option<&str>, Option<&Landing>) {
        match self {
            Self::Action(action) => (Some(&action.url), action.effects.landed.as_ref()),
            Self::Call(call) => (call.url.as_deref(), call.landed.as_ref()),
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Story {
    /// Without its actions, which are among the lines.
    pub flow: Flow,
    pub lines: Vec<Line>,
    pub steps: usize,
    /// How many steps went wrong.
    pub problems: usize,
}

impl Story {
    /// `calls` are the flow's, oldest first. The order of the steps is that of [`Flow::steps`].
    pub fn of(mut flow: Flow, calls: Vec<CallRow>) -> Self {
        let actions = std::mem::take(&mut flow.actions).into_iter().filter(|action| action.call.is_none());
        let actions = actions.map(Box::new).map(Step::Action);
        let mut steps: Vec<_> = actions.chain(calls.into_iter().map(Box::new).map(Step::Call)).collect();
        steps.sort_by_key(Step::started_at);
        let (count, problems) = (steps.len(), steps.iter().filter(|step| step.went_wrong()).count());

        let page = |url: &str| Line::Page(Landing { url: url.to_owned(), ..Landing::default() });
        let mut url = flow.start.url.clone();
        let mut lines = vec![page(&url)];
        for (index, step) in steps.into_iter().enumerate() {
            let (began_on, landed) = step.pages();
            if let Some(moved) = began_on.filter(|began_on| *began_on != url) {
                url = moved.to_owned();
                lines.push(page(&url));
            }
            let landed = landed.cloned().inspect(|landed| url.clone_from(&landed.url));
            lines.push(Line::Step { number: index + 1, step });
            lines.extend(landed.map(Line::Page));
        }
        Self { flow, lines, steps: count, problems }
    }

    /// The indexes of the steps that `keep` accepts, each under its page.
    pub fn select(&self, keep: impl Fn(&Step) -> bool) -> Vec<usize> {
        let (mut kept, mut page) = (Vec::new(), None);
        for (index, line) in self.lines.iter().enumerate() {
            match line.step() {
                None => page = Some(index),
                Some(step) if keep(step) => kept.extend(page.take().into_iter().chain([index])),
                Some(_) => {}
            }
        }
        kept
    }

    pub fn line_of(&self, id: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.step().is_some_and(|step| step.id() == id))
    }
}

/// The first thing that went wrong in the page, in a line. A failed request is more often the cause than an error is.
pub fn first_fault(effects: &Effects) -> Option<String> {
    let request = effects.failed_requests().next().map(|request| {
        let answer = request.status.map(|status| status.to_string()).or_else(|| request.failure.clone());
        format!("{} {} → {}", request.method, address::path(&request.url), answer.unwrap_or_default())
    });
    request.or_else(|| effects.errors.first().map(ToString::to_string))
}

/// What the page did in return, in a line.
pub fn gist(effects: &Effects) -> String {
    let dialog = effects.dialogs.first().map(|dialog| format!("Asked “{}”", dialog.message));
    let logged = effects.console.iter().find(|line| line.level == ConsoleLevel::Error).map(|line| line.text.clone());
    let request = effects.requests.first().map(|request| match effects.requests.len() {
        1 => format!("{} {}", request.method, address::path(&request.url)),
        count => format!("{count} requests"),
    });
    // An icon font draws a word such as `arrow_back` as a picture, and an emoji or a sign says little alone.
    let is_icon =
        |text: &str| text.chars().all(|c| c.is_ascii_lowercase() || c == '_' || !c.is_alphanumeric() && c != ' ');
    let text = effects.text.iter().find(|text| !is_icon(text)).map(|text| format!("“{text}”"));
    [dialog, logged, request, text].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Whether what a person sees of an action holds `needle`, which is in lower case.
pub fn mentions(action: &Action, needle: &str) -> bool {
    let has = |text: &str| text.to_lowercase().contains(needle);
    let Effects { requests, console, errors, dialogs, landed, text, removed, emptied: _, calls: _, socket: _, cut: _ } =
        &action.effects;
    let mut bodies = requests.iter().flat_map(|request| request.sent.iter().chain(&request.received));
    has(&action.gesture.to_string())
        || has(&action.url)
        || requests.iter().any(|request| {
            let status = request.status.map(|status| status.to_string());
            has(&format!("{} {}", request.method, request.url))
                || status.iter().chain(&request.failure).any(|text| has(text))
        })
        || console.iter().any(|line| has(&line.text))
        || errors.iter().any(|error| has(&error.to_string()))
        || dialogs.iter().any(|dialog| has(&dialog.message) || dialog.answer.as_deref().is_some_and(has))
        || landed.iter().any(|landed| has(&landed.url) || has(&landed.title))
        || text.iter().chain(removed).any(|text| has(text))
        || bodies.any(|body| body.text.as_deref().is_some_and(has))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn story(actions: Value, calls: &[(i64, &str)]) -> Story {
        let flow = json!({"id": "f", "startedAt": 0, "start": {"url": "/"}, "actions": actions});
        let call = |&(at, url): &(i64, &str)| CallRow {
            id: format!("call {at}"),
            started_at: Time::from_millis(at),
            url: Some(url.to_owned()),
            ..CallRow::default()
        };
        Story::of(serde_json::from_value(flow).unwrap(), calls.iter().map(call).collect())
    }

    fn reload(at: i64, effects: Value) -> Value {
        json!({"id": format!("action {at}"), "startedAt": at, "url": "/", "action": "reload", "effects": effects})
    }

    fn outline(story: &Story, lines: impl IntoIterator<Item = usize>) -> Vec<String> {
        let name = |index: usize| match &story.lines[index] {
            Line::Page(page) => page.url.clone(),
            Line::Step { number, step } => format!("{number}. {}", step.id()),
        };
        lines.into_iter().map(name).collect()
    }

    #[test]
    fn steps_are_in_order_under_their_pages() {
        let mut in_form = reload(7, json!({}));
        in_form["call"] = "call 5".into();
        let actions = json!([reload(1, json!({})), reload(2, json!({"landed": {"url": "/cart"}})), in_form]);
        let story = story(actions, &[(1, "/"), (5, "/cart"), (9, "/pay")]);
        let expected = ["/", "1. action 1", "2. call 1", "3. action 2", "/cart", "4. call 5", "/pay", "5. call 9"];
        assert_eq!(outline(&story, 0..story.lines.len()), expected);
        assert_eq!(outline(&story, story.select(|step| step.id() == "call 5")), ["/cart", "4. call 5"]);
    }

    #[test]
    fn a_failed_request_is_named_before_an_error_and_found_by_search() {
        let effects = json!({
            "requests": [{"method": "POST", "url": "https://shop.test/cart", "status": 500, "received": {"text": "Disk Full"}}],
            "errors": [{"message": "No total"}],
        });
        let story = story(json!([reload(1, effects), reload(2, json!({}))]), &[]);
        let Some(Step::Action(action)) = story.lines[1].step() else { panic!("the second line is an action") };
        assert_eq!((story.problems, first_fault(&action.effects).as_deref()), (1, Some("POST /cart → 500")));
        let found = ["disk full", "no total", "500", "reload", "status"].map(|needle| mentions(action, needle));
        assert_eq!(found, [true, true, true, true, false]);
    }
}
