//! Whole flows: actions, effects, pace and overlap.

use machvive_mask::{GateOptions, Masker};
use machvive_model::{Caller, Miss, Recording};
use machvive_replay::{Answer, Plan, Settings, leave_out_replays, split};
use serde_json::{Value, json};

use crate::stage::{RECORDED, Stage, TESTED, click, flow};

fn landed(path: &str) -> Value {
    json!({ "url": format!("{RECORDED}{path}"), "status": 200 })
}

#[test]
fn a_page_that_breaks_behind_the_same_answer_is_different_with_its_evidence() {
    let request = json!({ "method": "POST", "url": format!("{RECORDED}/api/cart"), "status": 200 });
    let recording =
        flow(json!([{ "tool": "add", "result": "Done", "effects": { "requests": [request], "text": ["1 item"] } }]));
    let play = |status, text: &'static str, more: fn(&mut Stage)| {
        let stage = Stage::new(&recording).play(|page, _, _| {
            page.answer(1.0, json!("Done"));
            page.request(3_000.0, "POST", "/api/cart", status);
            page.show(10.0, text);
            page.show(10.0, "Extra text is fine");
            more(page);
        });
        stage.verdicts().remove(0)
    };
    assert_eq!(play(201, "1 item", |_| {}), "same");
    assert_eq!(play(500, "1 item", |_| {}), "different: POST /api/cart now fails with status 500.");
    assert_eq!(play(200, "0 items", |_| {}), "different: The text \"1 item\" did not appear.");
    let throws = |page: &mut Stage| {
        page.see(300.0, json!({ "saw": "error", "error": { "name": "TypeError", "message": "no cart" } }))
    };
    assert_eq!(play(200, "1 item", throws), "different: The page has a new uncaught error: TypeError: no cart");
    let leaves = |page: &mut Stage| page.load(100.0, "/gone", 404, json!([]));
    assert_eq!(play(200, "1 item", leaves), "different: The page landed on /gone, with status 404.");
}

#[test]
fn a_recorded_failure_is_reproduced_and_a_fixed_one_is_no_difference() {
    let request = json!({ "method": "GET", "url": format!("{RECORDED}/api/orders/17"), "status": 500 });
    let recording = flow(json!([click("Open", json!({ "requests": [request] }))]));
    let play = |status| Stage::new(&recording).play(|page, _, _| page.request(5.0, "GET", "/api/orders/18", status));
    assert_eq!(play(500).verdicts(), ["same error"]);
    assert_eq!(play(200).replay.results(0)[0].notes, ["GET /api/orders/17 no longer fails."]);
}

#[test]
fn a_flow_starts_on_its_path_and_never_goes_to_a_recorded_host() {
    let go = |to: &str| json!({ "action": "address", "to": to });
    let mut recording = flow(json!([
        go(&format!("{RECORDED}//other.example/a")),
        go("https://other.example/"),
        go("javascript:alert(1)")
    ]));
    recording.flows[0].start.url = format!("{RECORDED}/cart?key=[masked:0123456789ab]&page=2#top");
    let stage = Stage::with(&recording, Settings::new(&format!("{TESTED}/?variant=b"))).play(|_, _, _| {});
    assert_eq!(
        stage.done,
        [format!("open {TESTED}/cart?page=2&variant=b#top"), format!("open {TESTED}//other.example/a")]
    );
    assert_eq!(stage.verdicts()[1..], ["skipped", "skipped"]);
}

#[test]
fn an_id_from_an_address_or_from_the_page_is_carried_into_calls_targets_and_later_addresses() {
    let on_order = format!("{RECORDED}/orders/17");
    let mut cancel = click("Cancel order 17", json!({ "landed": landed("/orders/17/cancelled") }));
    cancel["url"] = on_order.as_str().into();
    let recording = flow(json!([
        click("Buy", json!({ "landed": landed("/orders/17"), "text": ["Your code is x7Kq2mPz"] })),
        { "tool": "track", "url": on_order, "params": { "orderId": 17, "code": "x7Kq2mPz" }, "result": "Sent" },
        cancel,
    ]));
    let play = |last: &'static str| {
        Stage::new(&recording).play(|page, what, _| match what {
            "track" => page.answer(1.0, json!("Sent")),
            _ if what.contains("Buy") => {
                page.load(0.0, "/orders/90", 200, json!([]));
                page.show(160.0, "Your code is p0Lm9aZ1");
            }
            _ => page.load(0.0, last, 200, json!([])),
        })
    };
    let stage = play("/orders/90/cancelled");
    assert_eq!(stage.done[1..], [r#"track {"orderId":90,"code":"p0Lm9aZ1"}"#, "Click the button \"Cancel order 90\""]);
    assert_eq!(stage.verdicts(), ["same"; 3]);
    assert!(!play("/orders/17/cancelled").replay.report().ok);
}

#[test]
fn a_target_that_is_gone_is_named_and_actions_need_consent() {
    let recording = flow(
        json!([click("Pay", json!({})), { "action": "unrepeatable", "what": "a drag", "target": { "css": ["li"] } }]),
    );
    let mut stage = Stage::new(&recording);
    assert_eq!(stage.replay.writes(&[]).actions, 1);
    stage.miss = Some(Miss::Gone);
    let stage = stage.play(|_, _, _| {});
    assert_eq!(stage.verdicts(), ["missing", "skipped"]);
    assert_eq!(stage.replay.results(0)[0].notes, ["The page does not have the button \"Pay\"."]);

    let mut stage = Stage::new(&recording);
    stage.replay = machvive_replay::Replay::new(&recording, Masker::new([1; 16]).into(), Settings::new(&stage.url));
    assert_eq!(stage.play(|_, _, _| panic!("nothing may be done")).verdicts(), ["skipped"; 2]);
}

#[test]
fn a_typed_secret_is_asked_for_and_a_stand_in_is_used_unless_the_real_value_is_given() {
    let edit = |name: &str, value: &str| json!({ "action": "edit", "value": value, "target": { "css": ["input"], "input": { "name": name } } });
    let recording = flow(json!([edit("email", "ada@lovelace.dev"), edit("password", "[masked:0123456789ab]")]));
    let recording = Masker::new([2; 16]).gate(GateOptions::default()).recording(recording).into_inner();
    let play = |given: &[(&str, &str)]| {
        let (mut stage, mut typed) = (Stage::new(&recording), Vec::new());
        given.iter().for_each(|(name, value)| stage.replay.provide(name, value));
        let stage = stage.play(|_, _, gesture| typed.push(gesture["value"].as_str().unwrap().to_owned()));
        (typed, stage.replay.report())
    };
    let (typed, report) = play(&[]);
    assert!(typed.len() == 1 && machvive_mask::is_stand_in(&typed[0]));
    assert!(report.notes.iter().any(|note| note.contains("@example.com for EMAIL.")));
    assert_eq!(report.steps[1].notes, ["The secret PASSWORD was not given."]);

    let (typed, report) = play(&[("EMAIL", "ada@lovelace.dev"), ("PASSWORD", "hunter2!")]);
    assert_eq!(typed, ["ada@lovelace.dev", "hunter2!"]);
    assert!(!json!(report).to_string().contains("hunter2"));
}

#[test]
fn a_form_call_is_completed_as_the_person_did_and_answered_by_the_next_page() {
    let mut submit = click("Send", json!({}));
    (submit["call"], submit["at"]) = ("s0".into(), 9_000.into());
    let mut landing = landed("/thanks");
    landing["jsonLd"] = json!([{ "text": "Booked" }]);
    let call =
        json!({ "tool": "book", "durationMs": 6_100, "result": landing["jsonLd"], "effects": { "landed": landing } });
    let play = |said: &'static str| {
        Stage::new(&flow(json!([call, submit]))).play(|page, what, _| {
            if what != "book" {
                page.end(1.0, Answer::Navigated);
                page.load(5.0, "/thanks", 200, json!([{ "text": said }]));
            }
        })
    };
    assert_eq!(play("Booked").verdicts(), ["same"]);
    assert_eq!(play("Refused").verdicts(), ["different: /0/text"]);
}

#[test]
fn a_call_that_a_click_causes_is_not_made_twice() {
    let recording =
        flow(json!([click("Add", json!({})), { "tool": "add", "caller": "script", "at": 3_300, "result": 1 }]));
    let stage = Stage::new(&recording).play(|page, _, _| page.page_calls(350.0, "add", json!(2)));
    assert_eq!(stage.done, ["Click the button \"Add\""]);
    assert_eq!(stage.verdicts(), ["same", "different: "]);

    let stage = Stage::new(&recording).play(|page, what, _| {
        if what == "add" {
            page.answer(1.0, json!(1))
        }
    });
    assert_eq!((stage.done.len(), stage.replay.report().ok), (2, true));
}

#[test]
fn the_pace_is_kept_where_an_answer_depends_on_it_and_no_writing_tool_is_repeated() {
    for (first, second, calls) in [("queued", "collect", 2), ("ok", "job_status", 2), ("ok", "read", 4)] {
        let recording = flow(
            json!([{ "tool": "start", "at": 0, "result": first }, { "tool": second, "at": 2_000, "result": "done" }]),
        );
        let mut started = 0.0;
        let stage = Stage::new(&recording).play(|page, tool, _| match tool {
            "start" => {
                started = page.now;
                page.answer(0.0, json!(first));
            }
            _ => page.answer(0.0, json!(if page.now - started >= 1_900.0 { "done" } else { "busy" })),
        });
        assert_eq!((stage.verdicts(), stage.done.len()), (vec!["same".into(); 2], calls), "{second}");
    }

    let stage =
        Stage::new(&flow(json!([{ "tool": "add", "result": 1 }, { "tool": "add", "at": 60_000, "result": 1 }])));
    let began = stage.now;
    assert!(stage.play(|page, _, _| page.answer(1.0, json!(1))).now - began < 1_000.0);
}

#[test]
fn calls_that_overlapped_start_together() {
    let add = |at: u32, total: u8| json!({ "tool": "add", "at": at, "durationMs": 50, "result": total });
    let mut starts = Vec::new();
    let stage = Stage::new(&flow(json!([add(0, 1), add(1, 1), add(100, 1)]))).play(|page, _, _| {
        starts.push(page.now);
        page.answer(50.0, json!(1));
    });
    assert!(starts[0] == starts[1] && starts[2] >= starts[1] + 50.0, "{starts:?}");
    assert!(stage.replay.report().ok);
}

#[test]
fn dialogs_are_answered_as_recorded() {
    let prompt = json!({ "kind": "prompt", "message": "Name?", "accepted": true, "answer": "Tea" });
    let recording = flow(json!([click("Rename", json!({ "dialogs": [prompt] }))]));
    let stage = Stage::new(&recording).play(|page, _, _| {
        assert_eq!(json!(page.replay.answer_dialog(machvive_model::DialogKind::Prompt, "Name?", page.now)), prompt);
        assert!(!page.replay.answer_dialog(machvive_model::DialogKind::Confirm, "Sure?", page.now).accepted);
    });
    assert_eq!(stage.verdicts(), ["same"]);
    assert_eq!(Stage::new(&recording).play(|_, _, _| {}).verdicts(), ["different: The prompt \"Name?\" did not open."]);
}

#[test]
fn nothing_passes_on_nothing() {
    let empty = Stage::new(&Recording::default()).play(|_, _, _| {}).replay.report();
    assert_eq!((empty.ok, empty.notes), (false, vec!["There was nothing to replay.".to_owned()]));
    let idle = Stage::new(&flow(json!([click("Go", json!({}))]))).play(|_, _, _| {}).replay.report();
    assert_eq!((idle.ok, idle.steps[0].compared), (false, false));
    assert_eq!(idle.notes, ["No step had anything to compare."]);
    let steps = json!([click("Go", json!({})), { "tool": "a", "status": "interrupted" }, { "tool": "b", "result": 1 }]);
    let partly = Stage::new(&flow(steps)).play(|page, _, _| page.answer(1.0, json!(1))).replay.report();
    assert_eq!((partly.steps[0].notes.len(), partly.notes), (0, vec!["1 step had nothing to compare.".to_owned()]));
}

#[test]
fn flows_are_kept_apart_and_earlier_replays_left_out() {
    let mut recording = flow(json!([{ "tool": "a" }, { "tool": "b" }, { "tool": "c" }, { "tool": "d" }]));
    recording.flows.push(machvive_model::Flow { id: "g".into(), ..recording.flows[0].clone() });
    recording.entries[1].flow = Some("g".into());
    recording.entries[1].caller = Some(Caller::Replay);
    recording.entries[3].flow = None;
    let tools = |recording: &Recording| recording.entries.iter().map(|entry| entry.tool.as_str()).collect::<String>();
    assert_eq!(split(&recording).iter().map(tools).collect::<Vec<_>>(), ["ac", "b", "d"]);
    leave_out_replays(&mut recording);
    assert_eq!((tools(&recording), recording.flows.len()), ("acd".into(), 1));
}

#[test]
fn an_update_accepts_what_changed_and_ignores_what_varies() {
    let recording = flow(json!([
        { "tool": "book", "result": { "orderId": 1, "total": 5, "rows": [{ "took": 1 }] }, "effects": { "text": ["Old words"] } },
        { "tool": "pay", "params": { "orderId": 1 }, "status": "error", "error": "Declined" },
    ]));
    let play = |recording: &Recording, run: u8| {
        Stage::new(recording).play(|page, tool, params| match tool {
            "book" => {
                page.answer(1.0, json!({ "orderId": run, "total": 6, "rows": [{ "took": run }] }));
                page.show(2.0, "New words");
            }
            _ => page.answer(1.0, json!({ "paidOrderId": params["orderId"] })),
        })
    };
    let mut updated = play(&recording, 2).replay.updated(&recording);
    updated.ignore = play(&updated, 3).replay.unstable().iter().map(ToString::to_string).collect();
    assert_eq!(updated.ignore, ["book:/rows/*/took"]);
    assert_eq!(play(&updated, 4).verdicts(), ["same"; 2]);
}

#[test]
fn twenty_thousand_calls_with_tokens_of_their_own_are_planned() {
    let token = |at: usize| format!("[masked:{at:012x}]");
    let call = |at| json!({ "tool": "step", "params": { "token": token(at), "key": token(at + 90_000) }, "result": { "token": token(at + 1) } });
    let plan = Plan::new(&Recording::parse(&Value::from_iter((0..20_000).map(call)).to_string()).unwrap());
    assert_eq!((plan.links.len(), plan.secrets.len()), (19_999, 20_001));
    assert_eq!(plan.secrets[20_000].request.name, "KEY_20000");
}

#[test]
fn going_back_to_the_start_in_order_to_replay_is_no_step() {
    let (reload, go) =
        (json!({ "action": "reload" }), json!({ "action": "address", "to": format!("{RECORDED}/?fixed") }));
    let mut recording = flow(json!([reload, { "tool": "add" }, click("Pay", json!({})), go, reload]));
    machvive_replay::leave_out_return(&mut recording, "f");
    let titles: Vec<_> = Plan::new(&recording).steps.into_iter().map(|step| step.heading.title).collect();
    assert_eq!(titles, ["Reload the page", "add", "Click the button \"Pay\""]);
}
