//! A page that does what a test scripts.

use machvive_mask::Masker;
use machvive_model::{Annotations, Descriptor, Gesture, Miss, Observation, Recording, Time};
use machvive_replay::{Answer, Command, Page, Replay, Settings};
use serde_json::{Value, json};

pub const RECORDED: &str = "https://shop.example:8443";
pub const TESTED: &str = "http://localhost:5173";
/// 2027-01-04T12:53:07.123Z
pub const THEN: i64 = 1_799_067_187_123;

/// A flow of these calls and actions. `at` is each one's start, in milliseconds after the flow's.
pub fn flow(steps: Value) -> Recording {
    let (mut entries, mut actions) = (Vec::new(), Vec::new());
    for (index, step) in steps.as_array().unwrap().iter().enumerate() {
        let started_at = Time::from_millis(THEN + step["at"].as_i64().unwrap_or(3_000 * (index as i64 + 1)));
        let mut whole =
            json!({ "id": format!("s{index}"), "startedAt": started_at, "url": format!("{RECORDED}/"), "effects": {} });
        whole.as_object_mut().unwrap().extend(step.as_object().unwrap().clone());
        if step.get("tool").is_some() {
            (whole["flow"], whole["descriptor"]) = ("f".into(), step["tool"].clone());
            entries.push(whole);
        } else {
            actions.push(whole);
        }
    }
    let start = json!({ "url": format!("{RECORDED}/"), "timeZone": "UTC" });
    let flows = json!([{ "id": "f", "startedAt": Time::from_millis(THEN), "start": start, "actions": actions }]);
    let descriptors = json!({ "read": { "name": "read", "annotations": { "readOnlyHint": true } } });
    Recording::parse(&json!({ "descriptors": descriptors, "flows": flows, "entries": entries }).to_string()).unwrap()
}

pub fn click(name: &str, effects: Value) -> Value {
    json!({ "action": "click", "target": { "role": "button", "name": name, "css": ["button"] }, "effects": effects })
}

enum Event {
    Saw(Observation),
    Answer(usize, Answer),
    PageCall(String, Value),
}

pub struct Stage {
    pub replay: Replay,
    pub now: f64,
    pub url: String,
    pub text: Vec<String>,
    /// All that the driver was told to do, in words.
    pub done: Vec<String>,
    pub miss: Option<Miss>,
    pub has_filled_fields: bool,
    tools: Vec<Descriptor>,
    events: Vec<(f64, Event)>,
    call: usize,
}

impl Stage {
    /// Tools whose names start with `read` are read-only.
    pub fn new(recording: &Recording) -> Self {
        Self::with(recording, Settings { for_update: true, ..Settings::new(&format!("{TESTED}/")) })
    }

    pub fn with(recording: &Recording, settings: Settings) -> Self {
        let tool = |name: &String| Descriptor {
            name: name.clone(),
            annotations: Some(Annotations { read_only_hint: name.starts_with("read"), ..Default::default() }),
            ..Default::default()
        };
        let tools = recording.entries.iter().map(|entry| tool(&entry.tool)).collect();
        let url = settings.url.clone();
        let mut replay = Replay::new(recording, Masker::new([1; 16]).into(), settings);
        replay.allow_writes();
        let now = (THEN + 3 * 86_400_000 + 5_400_000) as f64;
        Self {
            replay,
            now,
            url,
            text: Vec::new(),
            done: Vec::new(),
            miss: None,
            has_filled_fields: false,
            tools,
            events: Vec::new(),
            call: 0,
        }
    }

    pub fn see(&mut self, after: f64, observation: Value) {
        self.events.push((self.now + after, Event::Saw(serde_json::from_value(observation).unwrap())));
    }

    pub fn answer(&mut self, after: f64, result: Value) {
        self.end(after, Answer::Returned(result.to_string()));
    }

    pub fn end(&mut self, after: f64, answer: Answer) {
        self.events.push((self.now + after, Event::Answer(self.call, answer)));
    }

    pub fn page_calls(&mut self, after: f64, tool: &str, result: Value) {
        self.events.push((self.now + after, Event::PageCall(tool.to_owned(), result)));
    }

    pub fn show(&mut self, after: f64, text: &str) {
        let id = self.now as u32 % 1000 + self.events.len() as u32;
        let change =
            json!({ "places": [id], "shown": [{ "id": id, "place": id, "text": text }], "gone": [], "cut": false });
        self.see(after, json!({ "saw": "text", "change": change }));
    }

    pub fn request(&mut self, takes: f64, method: &str, path: &str, status: u16) {
        let url = format!("{TESTED}{path}");
        self.see(0.0, json!({ "saw": "request", "id": 1, "request": { "method": method, "url": url }, "done": false }));
        let request = json!({ "method": method, "url": url, "status": status });
        self.see(takes, json!({ "saw": "request", "id": 1, "request": request, "done": true }));
    }

    pub fn load(&mut self, after: f64, path: &str, status: u16, json_ld: Value) {
        let url = format!("{TESTED}{path}");
        self.see(after, json!({ "saw": "navigating", "kind": "navigate", "url": url, "driven": true }));
        self.see(after + 100.0, json!({ "saw": "leaving" }));
        self.see(
            after + 101.0,
            json!({ "saw": "arrived", "kind": "navigate", "url": url, "referred": true, "driven": true }),
        );
        self.see(
            after + 150.0,
            json!({ "saw": "landed", "landing": { "url": url, "status": status, "jsonLd": json_ld } }),
        );
    }

    /// Plays to the end. `page` gets each call as its tool and params, and each gesture as its words and its JSON.
    pub fn play(mut self, mut page: impl FnMut(&mut Self, &str, &Value)) -> Self {
        for _ in 0..100_000 {
            match self.replay.next(self.now, &Page { url: &self.url, is_loading: false, tools: &self.tools }) {
                Command::Done => return self,
                Command::Judged | Command::Idle => {}
                Command::Ask => self.replay.stop_asking(),
                Command::Cancel { step } => self.done.push(format!("cancel {step}")),
                Command::ReadText => self.replay.page_text(&self.text, self.now),
                Command::ReadRemains { fields } => {
                    self.replay.page_remains(&self.text, &vec![self.has_filled_fields; fields.len()], self.now);
                }
                Command::Wait { until } => self.wait(until),
                Command::Open { url } => {
                    self.load(0.0, url.strip_prefix(TESTED).unwrap(), 200, json!([]));
                    self.done.push(format!("open {url}"));
                }
                Command::Call { step, tool, params } => {
                    let name = self.tools[tool].name.clone();
                    self.call = step;
                    self.done.push(format!("{name} {params}"));
                    page(&mut self, &name, &params);
                }
                Command::Act { gesture } => self.act(&gesture, &mut page),
            }
        }
        panic!("the replay never ends");
    }

    fn act(&mut self, gesture: &Gesture, page: &mut impl FnMut(&mut Self, &str, &Value)) {
        if self.miss.is_none() {
            self.done.push(gesture.to_string());
            page(self, &gesture.to_string(), &json!(gesture));
        }
        self.replay.acted(self.miss.clone().map_or(Ok(()), Err), &self.url, self.now);
    }

    /// Tells the replay all that is due.
    pub fn catch_up(&mut self) {
        while self.events.iter().any(|(at, _)| *at <= self.now) {
            self.wait(self.now);
        }
    }

    fn wait(&mut self, until: f64) {
        self.events.sort_by(|a, b| a.0.total_cmp(&b.0));
        if self.events.first().is_none_or(|(at, _)| *at > until) {
            assert!(until.is_finite() && until > self.now, "a wait until {until}");
            return self.now = until;
        }
        let (at, event) = self.events.remove(0);
        self.now = self.now.max(at);
        match event {
            Event::Answer(step, answer) => self.replay.answered(step, answer, self.now),
            Event::PageCall(tool, result) => {
                self.replay.page_call_started(1, &tool);
                self.replay.page_call_ended(1, Answer::Returned(result.to_string()), self.now);
            }
            Event::Saw(observation) => {
                match &observation {
                    Observation::Landed { landing } => self.url.clone_from(&landing.url),
                    Observation::Text { change } => self.text.extend(change.shown.iter().map(|it| it.text.clone())),
                    _ => {}
                }
                self.replay.observe(observation, self.now);
            }
        }
    }

    /// Each step's outcome, with the sentence or the pointer of each of its differences.
    pub fn verdicts(&self) -> Vec<String> {
        let verdict = |step: machvive_model::replay::StepReport| {
            let reasons = step.differences.iter().map(|it| format!(": {}", it.message.as_ref().unwrap_or(&it.pointer)));
            step.label().to_owned() + &reasons.collect::<String>()
        };
        self.replay.results(0).into_iter().map(verdict).collect()
    }
}
