//! A recording as a reader wants it: numbered steps in plain words, and the first thing that went wrong.

use machvive_model::{Action, Effects, Entry, Flow, Recording, Request, Start, Status, Step, Time};
use machvive_replay::address::Address;
use machvive_replay::values::shorten;
use rustc_hash::FxHashMap;

use crate::readable;

/// How much of a value stands in a sentence.
const QUOTED: usize = 200;
pub const APPEARED: &str = "Text that appeared";

/// One flow, or the calls that belong to none.
pub struct Chapter<'a> {
    pub name: Option<&'a str>,
    /// Such as `Open http://localhost:5173/ (1280 × 720, en-GB, Europe/Lisbon).`
    pub opening: Option<String>,
    pub steps: Vec<Told<'a>>,
}

/// A step, with its number in the whole recording.
pub struct Told<'a> {
    pub number: usize,
    pub step: Step<'a>,
    /// What a person did to complete the form that a call filled.
    completion: Vec<&'a Action>,
}

/// One thing that went wrong in a step.
pub struct Fault {
    pub sentence: String,
    /// The start of what the server answered.
    pub answer: Option<String>,
    is_of_resource: bool,
}

/// The flows of a recording, oldest first.
pub fn chapters(recording: &Recording) -> Vec<Chapter<'_>> {
    let mut calls: FxHashMap<_, Vec<_>> = recording.flows.iter().map(|flow| (Some(&flow.id), Vec::new())).collect();
    for entry in &recording.entries {
        let flow = entry.flow.as_ref().filter(|id| calls.contains_key(&Some(id)));
        calls.entry(flow).or_default().push(entry);
    }
    let mut groups: Vec<(Option<&Flow>, Vec<Step>)> = Vec::new();
    groups.extend(calls.remove(&None).map(|loose| (None, loose.into_iter().map(Step::Call).collect())));
    for flow in &recording.flows {
        groups.push((Some(flow), flow.steps(calls.remove(&Some(&flow.id)).unwrap_or_default())));
    }
    groups.sort_by_key(|(_, steps)| steps.first().map_or(Time::default(), |step| step.started_at()));

    let mut numbers = 1..;
    let chapters = groups.into_iter().map(|(flow, steps)| {
        let mut completions: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for action in flow.iter().flat_map(|flow| &flow.actions) {
            action.call.as_deref().into_iter().for_each(|call| completions.entry(call).or_default().push(action));
        }
        let opening = match flow {
            Some(flow) => Some(opening(flow)),
            None => steps.first().and_then(|step| url_of(*step)).map(|url| format!("Open {url}")),
        };
        let tell = |(step, number): (Step<'_>, _)| (number, completions.remove(step.id()).unwrap_or_default());
        let told = steps.iter().copied().zip(numbers.by_ref()).map(tell).collect::<Vec<_>>().into_iter().zip(steps);
        let steps = told.map(|((number, completion), step)| Told { number, step, completion }).collect();
        Chapter { name: flow.and_then(|flow| flow.name.as_deref()), opening, steps }
    });
    chapters.collect()
}

fn opening(flow: &Flow) -> String {
    let Start { url, viewport, locale, time_zone, has_storage: _ } = &flow.start;
    let viewport = viewport.map(|size| format!("{} × {}", size.width, size.height));
    let conditions: Vec<_> = [&viewport, locale, time_zone].into_iter().flatten().map(String::as_str).collect();
    let conditions = if conditions.is_empty() { String::new() } else { format!(" ({})", conditions.join(", ")) };
    format!("Open {url}{conditions}{}", if flow.cut { ". Earlier steps are not in this report." } else { "" })
}

/// The page on which a step was done.
pub fn url_of(step: Step<'_>) -> Option<&str> {
    match step {
        Step::Call(entry) => entry.url.as_deref(),
        Step::Action(action) => Some(&action.url),
    }
}

/// The first step in which something went wrong.
pub fn first_fault<'a, 'r>(chapters: &'a [Chapter<'r>]) -> Option<(&'a Told<'r>, Vec<Fault>)> {
    let steps = || chapters.iter().flat_map(|chapter| &chapter.steps).map(|told| (told, told.faults()));
    // A broken image is seldom why someone writes a report.
    let grave = steps().find(|(_, faults)| faults.iter().any(|fault| !fault.is_of_resource));
    grave.or_else(|| steps().find(|(_, faults)| !faults.is_empty()))
}

impl<'a> Told<'a> {
    pub fn call(&self) -> Option<&'a Entry> {
        match self.step {
            Step::Call(entry) => Some(entry),
            Step::Action(_) => None,
        }
    }

    /// What to do, such as `Call the tool search with {"query":"tea"}`.
    pub fn instruction(&self) -> String {
        let entry = match self.step {
            Step::Call(entry) => entry,
            Step::Action(action) => return shorten(&action.gesture.to_string(), 2 * QUOTED).into_owned(),
        };
        let mut words = format!("Call the tool {}", entry.tool);
        if !entry.params().is_null() && entry.params().as_object().is_none_or(|params| !params.is_empty()) {
            words += &format!(" with {}", shorten(&entry.params().to_string(), QUOTED));
        }
        for action in &self.completion {
            words += &format!(". {}", shorten(&action.gesture.to_string(), QUOTED));
        }
        words
    }

    /// What went wrong, causes before their consequences.
    pub fn faults(&self) -> Vec<Fault> {
        let plain = |sentence| Fault { sentence, answer: None, is_of_resource: false };
        let own: Vec<_> = self.call().and_then(call_fault).into_iter().map(plain).collect();
        let Some(effects) = self.step.effects() else { return own };
        let origin = Address::new(url_of(self.step).unwrap_or_default()).origin;
        // Another site that cannot be reached is most often a blocked tracker, unless something else went wrong too.
        let has_other_fault = !own.is_empty() || !effects.errors.is_empty();
        let counts = |it: &&Request| has_other_fault || it.status.is_some() || Address::new(&it.url).origin == origin;
        let requests = effects.failed_requests().filter(counts).map(|request| Fault {
            sentence: format!("The request {} {}.", request_name(request, origin), request_failure(request)),
            is_of_resource: request.resource,
            answer: request
                .received
                .as_ref()
                .and_then(|body| Some(shorten(body.text.as_ref()?, 2 * QUOTED).into_owned())),
        });
        requests.chain(own).chain(page_faults(effects).map(plain)).collect()
    }
}

fn call_fault(entry: &Entry) -> Option<String> {
    let (tool, thrown) = (&entry.tool, entry.thrown().map(|thrown| thrown.to_string()));
    match (entry.status, thrown, &entry.result) {
        (Status::Error, thrown, _) => {
            Some(format!("The tool {tool} failed: {}", shorten(&thrown.unwrap_or_default(), 2 * QUOTED)))
        }
        (_, _, Some(result)) if entry.reports_failure => {
            Some(format!("The tool {tool} reported a failure: {}", shorten(&readable(result).to_string(), 2 * QUOTED)))
        }
        _ => None,
    }
}

fn page_faults(effects: &Effects) -> impl Iterator<Item = String> {
    let thrown: Vec<_> = effects.errors.iter().map(ToString::to_string).collect();
    let errors = thrown.chunk_by(String::eq).map(|same| {
        let times = if same.len() > 1 { format!(" ({} times)", same.len()) } else { String::new() };
        format!("The page threw {}{times}", shorten(&same[0], 2 * QUOTED))
    });
    let errors: Vec<_> = errors.collect();
    let landing = effects.landed.iter().filter_map(|landed| {
        let status = landed.status.filter(|status| *status >= 400)?;
        Some(format!("The page landed on {}, with status {status}.", Address::new(&landed.url).local()))
    });
    landing.chain(errors)
}

/// `POST /api/cart`, with the origin only if it is not the page's own.
pub fn request_name(request: &Request, own_origin: &str) -> String {
    let address = Address::new(&request.url);
    let url = if address.origin == own_origin { address.local() } else { request.url.clone() };
    format!("{} {}", request.method, shorten(&url, QUOTED))
}

fn request_failure(request: &Request) -> String {
    match (request.status, &request.failure) {
        (Some(status), _) => format!("failed with status {status}"),
        (None, cause) => format!("got no answer ({})", cause.as_deref().unwrap_or_default()),
    }
}

/// `200`, or what became of a request that has no status.
pub fn request_outcome(request: &Request) -> String {
    let unanswered = || request.failure.clone().unwrap_or_else(|| "no answer yet".to_owned());
    request.status.map_or_else(unanswered, |status| status.to_string())
}

/// What the page did beside its requests and errors, as labelled lines.
pub fn happenings(effects: &Effects) -> Vec<(&'static str, Vec<String>)> {
    let console = effects.console.iter().map(|line| format!("{}: {}", name_of(line.level), line.text));
    let dialogs = effects.dialogs.iter().map(|dialog| {
        let answer = match (&dialog.answer, dialog.accepted) {
            (Some(answer), true) => format!("answered \"{answer}\""),
            (_, accepted) => if accepted { "accepted" } else { "dismissed" }.to_owned(),
        };
        format!("{} \"{}\": {answer}", name_of(dialog.kind), dialog.message)
    });
    let landed = effects.landed.iter().map(|landed| {
        let status = landed.status.map(|status| format!(", status {status}")).unwrap_or_default();
        format!("{} (\"{}\"{status})", landed.url, landed.title)
    });
    let all = [
        ("Console", console.collect::<Vec<_>>()),
        ("Dialogs", dialogs.collect()),
        ("Landed on", landed.collect()),
        (APPEARED, effects.text.clone()),
        ("Text that went away", effects.removed.iter().map(|text| text.replace('\n', " ")).collect()),
        ("Emptied", effects.emptied.iter().map(ToString::to_string).collect()),
        ("Incomplete, because of a limit of the recorder", effects.cut.iter().map(name_of).collect()),
    ];
    all.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}

/// A variant's name in a recording.
fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}
