//! What the first page does before the first step, and which step is blamed for what comes late.

use machvive_model::Recording;
use machvive_replay::Settings;
use serde_json::{Value, json};

use crate::stage::{RECORDED, Stage, TESTED, click, flow};
use machvive_replay::plan::ServerUse;

fn resource(origin: &str, path: &str) -> Value {
    json!({ "method": "GET", "url": format!("{origin}{path}"), "status": 404, "resource": true })
}

fn error(message: &str) -> Value {
    json!({ "saw": "error", "error": { "message": message } })
}

fn with_opening(opening: Value) -> Recording {
    let mut recording = flow(json!([{ "tool": "add", "result": 1 }, { "tool": "add", "result": 1 }]));
    recording.flows[0].opening = serde_json::from_value(opening).unwrap();
    recording
}

/// Replays on a page that does this as it loads.
fn open(recording: &Recording, loading: &[Value]) -> Stage {
    let mut stage = Stage::new(recording);
    stage
        .see(0.0, json!({ "saw": "arrived", "kind": "navigate", "url": stage.url, "referred": false, "driven": true }));
    loading.iter().for_each(|observation| stage.see(0.0, observation.clone()));
    stage.see(0.0, json!({ "saw": "landed", "landing": { "url": stage.url, "status": 200 } }));
    stage.catch_up();
    stage.play(|page, _, _| page.answer(1.0, json!(1)))
}

#[test]
fn what_newly_fails_as_the_page_opens_is_told_once_with_the_first_step() {
    let recording = with_opening(json!({ "requests": [resource(RECORDED, "/logo-B4x_9aQz.svg")] }));
    let failure = |path| json!({ "saw": "failure", "request": resource(TESTED, path) });
    assert_eq!(open(&recording, &[failure("/logo-Zk81-mPa.svg")]).verdicts(), ["same"; 2]);

    let stage = open(&recording, &[failure("/style.css")]);
    assert_eq!(stage.verdicts(), ["different: Before this step: GET /style.css now fails with status 404.", "same"]);
    assert_eq!(open(&stage.replay.updated(&recording), &[failure("/style.css")]).verdicts(), ["same"; 2]);

    assert!(!open(&recording, &[error("no cart")]).replay.report().ok);
    assert!(open(&with_opening(Value::Null), &[error("no cart")]).replay.report().ok);
}

#[test]
fn an_error_of_a_script_that_came_before_the_recorder_is_nothing_new() {
    let recording = with_opening(json!({ "landed": { "url": RECORDED, "status": 200, "earlierScripts": 2 } }));
    let parsing = |scripts: u8| json!({ "saw": "parsing", "scripts": scripts });
    assert_eq!(open(&recording, &[parsing(2), error("early")]).verdicts(), ["same"; 2]);
    let stage = open(&recording, &[parsing(2), error("early"), parsing(3), error("later")]);
    assert_eq!(stage.verdicts()[0], "different: Before this step: The page has a new uncaught error: later");
}

#[test]
fn a_late_error_is_blamed_on_the_step_that_set_it_off() {
    let shown = json!({ "text": ["Open"] });
    let recording = flow(json!([click("First", shown), click("Second", json!({}))]));
    for (timer_ms, error_ms) in [(None, 120.0), (Some(700), 700.0)] {
        let stage = Stage::new(&recording).play(|page, what, _| {
            if what.contains("First") {
                page.show(1.0, "Open");
                timer_ms.into_iter().for_each(|ms| page.see(1.0, json!({ "saw": "timer", "ms": ms })));
                page.see(error_ms, error("late"));
            }
        });
        assert_eq!(stage.verdicts(), ["different: The page has a new uncaught error: late", "same"]);
    }
}

#[test]
fn a_call_that_the_page_no_longer_makes_is_missing_and_is_not_made_for_it() {
    let call = json!({ "tool": "add", "caller": "script", "at": 3_010, "result": 1 });
    let recording = flow(json!([click("Add", json!({ "calls": ["add"] })), call]));
    let play = |page: fn(&mut Stage)| Stage::new(&recording).play(|stage, _, _| page(stage));
    assert_eq!(play(|page| page.page_calls(3_000.0, "add", json!(1))).verdicts(), ["same"; 2]);
    assert_eq!(play(|page| page.see(1.0, json!({ "saw": "calling", "tool": "add" }))).verdicts(), ["same"; 2]);

    let stage = play(|_| {});
    assert_eq!((stage.verdicts(), stage.done.len()), (vec!["same".into(), "missing".into()], 1));
}

#[test]
fn an_error_that_a_framework_only_logs_counts_unless_the_recording_has_it() {
    let line = |text: &str| json!({ "level": "error", "text": text });
    let recording = flow(json!([click("Go", json!({ "console": [line("ERROR TypeError: old")], "dialogs": [] }))]));
    let play = |text: &str| {
        let stage =
            Stage::new(&recording).play(|page, _, _| page.see(1.0, json!({ "saw": "console", "line": line(text) })));
        stage.verdicts().remove(0)
    };
    for harmless in ["ERROR TypeError: old", "Payment failed", "Tracker: TypeError: Failed to fetch"] {
        assert_eq!(play(harmless), "same");
    }
    assert_eq!(play("ERROR Error: no cart"), "different: The page logs a new error: Error: no cart");
    assert_eq!(play("Caught ReferenceError: x"), "different: The page logs a new error: ReferenceError: x");
}

#[test]
fn a_page_that_has_been_in_use_is_loaded_again_unless_the_flow_lacks_its_beginning() {
    let mut recording = with_opening(Value::Null);
    let first_deed = |recording: &Recording| {
        let settings = Settings { reloads: true, ..Settings::new(&format!("{TESTED}/")) };
        Stage::with(recording, settings).play(|page, _, _| page.answer(1.0, json!(1))).done.remove(0)
    };
    assert_eq!(first_deed(&recording), format!("open {TESTED}/"));
    recording.flows[0].cut = true;
    assert_eq!(first_deed(&recording), "add {}");
}

#[test]
fn a_late_navigation_gets_the_time_that_it_had() {
    let landed = json!({ "url": format!("{RECORDED}/done"), "status": 200, "delayMs": 12_000 });
    let recording = flow(json!([click("Pay", json!({ "landed": landed }))]));
    let stage = Stage::new(&recording).play(|page, _, _| page.load(12_000.0, "/done", 200, json!([])));
    assert_eq!(stage.verdicts(), ["same"]);
    let stayed = Stage::new(&recording).play(|_, _, _| {});
    assert_eq!(stayed.verdicts(), ["different: The page stayed on /, where it had gone to /done."]);
}

#[test]
fn flows_conflict_if_one_changes_what_the_other_uses() {
    let using = |method: &str, path: &str| {
        let request = json!({ "method": method, "url": format!("{RECORDED}{path}"), "status": 200 });
        ServerUse::of(&flow(json!([click("Go", json!({ "requests": [request] }))])), false)
    };
    let order = using("POST", "/api/v1/orders");
    assert!(order.conflicts_with(&using("DELETE", "/api/v1/teas/1")));
    assert!(order.conflicts_with(&using("GET", "/api/v1/orders/7")));
    assert!(!order.conflicts_with(&using("GET", "/api/v1/teas")));
    assert!(!order.conflicts_with(&using("POST", "/g/collect")));
    assert!(!using("GET", "/api/teas").conflicts_with(&using("GET", "/api/teas")));
}

#[test]
fn what_the_browser_refuses_to_synthetic_input_is_not_judged() {
    let recording = flow(json!([click("Copy", json!({ "text": ["Copied"] }))]));
    let refusal = json!({ "saw": "error", "error": { "name": "NotAllowedError", "message": "Denied" } });
    let outcome = |is_synthetic| {
        let stage = Stage::with(&recording, Settings { is_synthetic, ..Settings::new(&format!("{TESTED}/")) });
        stage.play(|page, _, _| page.see(1.0, refusal.clone())).replay.results(0)[0].label()
    };
    assert_eq!([outcome(true), outcome(false)], ["skipped", "different"]);
}

#[test]
fn a_spinner_need_not_appear() {
    let recording = flow(json!([click("Go", json!({ "text": ["⚙️", "Updating...", "🍄", "Done"] }))]));
    let stage = Stage::new(&recording).play(|page, _, _| page.show(1.0, "Done"));
    assert_eq!(stage.verdicts(), ["different: The text \"🍄\" did not appear."]);
}
