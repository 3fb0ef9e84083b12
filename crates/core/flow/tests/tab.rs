use machvive_flow::{Now, StepChange, Tab, limits};
use machvive_mask::{Masker, Scope, is_placeholder};
use machvive_model::{Flow, Gesture, Start, Time};
use serde_json::{Value, json};

/// Drives a tab as the recorder does, and keeps everything that left it.
struct Browser {
    tab: Tab<()>,
    masker: Masker,
    clock: i64,
    changes: Vec<StepChange>,
    saved: String,
}

impl Browser {
    fn new() -> Self {
        let (tab, masker) = (Tab::resume(None, "first".into()), Masker::new([7; 16]));
        let mut browser = Self { tab, masker, clock: 0, changes: Vec::new(), saved: String::new() };
        browser.arrive("navigate", "/", false);
        browser
    }

    fn now(&self) -> Now {
        Now { steady: self.clock as f64, time: Time::from_millis(self.clock) }
    }

    fn see(&mut self, observation: Value) {
        self.clock += 10;
        self.tab.advance(self.now().steady);
        self.tab.observe(serde_json::from_value(observation).unwrap(), self.now());
        self.changes.extend(self.tab.take_changes(&mut self.masker));
    }

    fn click(&mut self, name: &str) {
        self.see(json!({"saw": "action", "gesture": {"action": "click", "target": field(name)}, "form": "book"}));
    }

    fn type_in(&mut self, name: &str, text: &str) {
        for end in 1..=text.len() {
            let gesture = json!({"action": "edit", "target": field(name), "value": text[..end]});
            self.see(json!({"saw": "action", "gesture": gesture, "form": "book"}));
        }
    }

    fn warn(&mut self, text: &str) {
        self.see(json!({"saw": "console", "line": {"level": "warn", "text": text}}));
    }

    fn ask_for(&mut self, url: &str, driven: bool) {
        self.see(json!({"saw": "navigating", "kind": "navigate", "url": url, "driven": driven}));
    }

    fn go(&mut self, kind: &str, url: &str, referred: bool) {
        self.see(json!({"saw": "leaving"}));
        self.saved = self.tab.save(&mut self.masker);
        self.tab = Tab::resume(Some(&self.saved), self.clock.to_string());
        self.arrive(kind, url, referred);
    }

    fn arrive(&mut self, kind: &str, url: &str, referred: bool) {
        self.see(json!({"saw": "arrived", "kind": kind, "url": url, "referred": referred, "driven": false}));
        self.see(json!({"saw": "landed", "landing": {"url": url, "status": 200, "jsonLd": [{"page": url}]}}));
    }

    fn log(&mut self) -> Flow {
        self.tab.log_flow(Start { url: "/now".into(), ..Start::default() }, self.now().time, &mut self.masker)
    }
}

fn field(name: &str) -> Value {
    json!({"name": name, "css": ["input"], "input": {"type": if name == "Word" { "password" } else { "text" }}})
}

fn instructions(flow: &Flow) -> Vec<String> {
    flow.actions.iter().map(|action| action.gesture.to_string()).collect()
}

#[test]
fn actions_wait_across_pages_until_the_flow_is_logged() {
    let mut browser = Browser::new();
    browser.click("Next");
    browser.ask_for("/two", false);
    browser.go("navigate", "/two", true);
    browser.go("reload", "/two", true);
    browser.go("back", "/", false);
    browser.go("forward", "/two", true);
    browser.go("navigate", "/typed", false);
    assert_eq!(browser.changes, []);

    let flow = browser.log();
    assert_eq!(
        instructions(&flow),
        [r#"Click the field "Next""#, "Reload the page", "Go back", "Go forward", "Go to /typed"]
    );
    let landings: Vec<_> = flow.actions.iter().map(|action| &action.effects.landed.as_ref().unwrap().url).collect();
    assert_eq!(landings, ["/two", "/two", "/", "/two", "/typed"]);
    assert_eq!((&*flow.start.url, &*flow.actions[4].url), ("/", "/two"));
}

#[test]
fn a_navigation_by_a_replay_is_neither_an_action_nor_an_effect() {
    let mut browser = Browser::new();
    browser.click("Next");
    browser.ask_for("/start", true);
    browser.go("navigate", "/start", true);
    let flow = browser.log();
    assert_eq!((flow.actions.len(), &flow.actions[0].effects.landed), (1, &None));
}

#[test]
fn a_click_into_a_field_and_slow_typing_are_one_step() {
    let mut browser = Browser::new();
    browser.click("City");
    browser.type_in("City", "Os");
    browser.clock += 60_000;
    browser.type_in("City", "Oslo");
    browser.warn("an effect");
    browser.type_in("Street", "A");
    let flow = browser.log();
    assert_eq!(instructions(&flow), [r#"Type "Oslo" into the field "City""#, r#"Type "A" into the field "Street""#]);
    assert_eq!(flow.actions[0].effects.console.len(), 1);
}

#[test]
fn no_part_of_a_typed_secret_leaves() {
    for secret in ["correct horse", "73915"] {
        let mut browser = Browser::new();
        browser.log();
        let start = &secret[..secret.len() - 1];
        browser.type_in("Word", start);
        browser.warn(&format!("{start} is weak"));
        browser.type_in("Word", secret);
        browser.click("Enter");
        browser.warn(&format!("{secret} is wrong"));
        browser.go("reload", "/", false);

        let everything = format!("{:?} {}", browser.changes, browser.saved);
        assert!(!everything.contains(start), "{everything}");
        let is_masked_edit = |change: &StepChange| matches!(change, StepChange::Action(action) if matches!(&action.gesture, Gesture::Edit { value, .. } if is_placeholder(value)));
        assert!(browser.changes.iter().any(is_masked_edit));
        // Its first word was once all that the field held, and is no secret.
        assert_eq!(browser.masker.mask_text("correct", &mut Default::default()), "correct");
    }
}

#[test]
fn edits_during_a_form_call_belong_to_it_and_the_next_page_answers_it() {
    let mut browser = Browser::new();
    browser.log();
    browser.tab.start_call("call", (), Some("book"), Scope::default(), 30.0);
    browser.type_in("City", "A");
    browser.click("Send");
    browser.tab.end_call("call", true, &Scope::default(), browser.now().steady);
    browser.ask_for("/done", false);
    browser.go("navigate", "/done", true);

    for change in &browser.changes {
        if let StepChange::Action(action) = change {
            assert_eq!((action.call.as_deref(), &action.effects), (Some("call"), &Default::default()));
        }
    }
    let answer = StepChange::FormAnswer { call: "call".into(), json_ld: vec![json!({"page": "/done"})] };
    assert_eq!(browser.changes.last(), Some(&answer));
}

#[test]
fn the_oldest_waiting_actions_go_and_the_flow_says_so() {
    let mut browser = Browser::new();
    (0..1000).for_each(|click| browser.click(&click.to_string()));
    browser.go("reload", "/", false);
    assert!(browser.saved.len() < limits::WAITING_BYTES);
    let flow = browser.log();
    assert_eq!((flow.actions.len(), flow.cut), (limits::WAITING_ACTIONS, true));
    assert_eq!(instructions(&flow)[0], r#"Click the field "901""#);
}

#[test]
fn a_new_flow_starts_here_with_nothing_of_the_old() {
    let mut browser = Browser::new();
    browser.type_in("City", "A");
    let id = browser.tab.start_flow(Some("Second".into()));
    browser.warn("late");
    let flow = browser.log();
    assert_eq!((flow.id, flow.name.as_deref(), &*flow.start.url, flow.actions.len()), (id, Some("Second"), "/now", 0));
}

#[test]
fn a_flow_has_what_its_first_page_asked_for_before_the_first_step() {
    let request = |done: bool| {
        let answer = json!({"text": r#"{"password": "hunter2!"}"#});
        let request = json!({"method": "GET", "url": "/api/me", "status": done.then_some(200), "received": done.then_some(answer)});
        json!({"saw": "request", "id": 1, "request": request, "done": done})
    };
    let mut browser = Browser::new();
    browser.see(request(false));
    browser.see(request(true));
    browser.click("Next");
    browser.see(json!({"saw": "error", "error": {"message": "the click's"}}));
    browser.go("navigate", "/two", false);
    let opening = browser.log().opening.unwrap();
    assert_eq!((opening.requests[0].status, opening.errors.len()), (Some(200), 0));
    assert!(!(browser.saved + &json!(opening).to_string()).contains("hunter2"));

    let mut browser = Browser::new();
    browser.see(request(false));
    browser.click("Next");
    assert_eq!(browser.log().opening.unwrap().requests[0].status, None);
    browser.see(request(true));
    let Some(StepChange::Opening(opening)) = browser.changes.last() else { panic!("the late answer is lost") };
    assert!(opening.requests[0].status == Some(200) && !json!(opening).to_string().contains("hunter2"));
}

#[test]
fn a_late_navigation_belongs_to_the_step_before_unless_a_person_prompted_it() {
    let record = |unprompted: bool| {
        let mut browser = Browser::new();
        browser.click("Pay");
        browser.clock += 12_000;
        browser.see(
            json!({"saw": "navigating", "kind": "navigate", "url": "/done", "driven": false, "unprompted": unprompted}),
        );
        browser.go("navigate", "/done", true);
        browser.log()
    };
    let flow = record(true);
    let landed = flow.actions[0].effects.landed.as_ref().unwrap();
    assert_eq!((flow.actions.len(), &*landed.url, landed.delay_ms), (1, "/done", Some(12_010.0)));
    assert_eq!(instructions(&record(false))[1], "Go to /done");
}
