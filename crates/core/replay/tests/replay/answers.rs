//! Calls without a flow, which are judged by their answers alone.

use machvive_mask::Masker;
use machvive_model::Descriptor;
use machvive_model::Recording;
use machvive_model::replay::{DiffRowKind as RowKind, Outcome, Why};
use machvive_replay::{Answer, Command, Ignore, Page, Replay, Settings};
use serde_json::{Value, json};

const URL: &str = "http://localhost/";
const TOKEN: &str = "[masked:0123456789ab]";
const OLD_UUID: &str = "11111111-2222-4333-8444-555555555555";
const NEW_UUID: &str = "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee";

fn replay_of(entries: Value) -> Replay {
    let recording = Recording::parse(&entries.to_string()).unwrap();
    let mut replay = Replay::new(&recording, Masker::new([1; 16]).into(), Settings::new(URL));
    replay.allow_writes();
    replay
}

/// Answers the current step, and gives the params that it was called with.
fn answer(replay: &mut Replay, answer: Answer) -> Option<Value> {
    let tool = Descriptor { name: replay.current().unwrap().tool().to_owned(), ..Descriptor::default() };
    answer_as(replay, tool, answer)
}

fn answer_as(replay: &mut Replay, tool: Descriptor, answer: Answer) -> Option<Value> {
    let (tools, mut sent, mut now) = ([tool], None, 1e6 * replay.position() as f64);
    loop {
        match replay.next(now, &Page { url: URL, is_loading: false, tools: &tools }) {
            Command::Call { step, params, .. } => {
                replay.answered(step, answer.clone(), now);
                sent = Some(params);
            }
            Command::Wait { until } => now = until,
            _ => return sent,
        }
    }
}

fn returns(replay: &mut Replay, result: &Value) -> Option<Value> {
    answer(replay, Answer::Returned(result.to_string()))
}

fn outcomes(replay: &Replay) -> Vec<Outcome> {
    replay.results(0).iter().map(|step| step.outcome).collect()
}

fn differences(replay: &Replay, index: usize) -> Vec<String> {
    replay.results(index)[0].differences.iter().map(|change| change.pointer.clone()).collect()
}

fn block(value: Value) -> Value {
    json!({ "content": [{ "type": "text", "text": value.to_string() }] })
}

#[test]
fn generated_values_carry_over() {
    // The first tool, its recorded and live results; the second tool, its recorded and expected params.
    let cases = json!([
        ["create_order", {"orderId": 1}, {"orderId": 2}, "pay", {"orderId": 1, "quantity": 1}, {"orderId": 2, "quantity": 1}],
        ["create_todo", {"id": 1}, {"id": 5}, "complete_todo", {"id": 1}, {"id": 5}],
        ["list_todos", {"items": [{"id": 1}]}, {"items": [{"id": 5}]}, "complete_todo", {"id": 1}, {"id": 5}],
        ["create", {"id": 3}, {"id": 4}, "remove", {"id": 3}, {"id": 4}],
        ["create_cart", {"id": 1}, {"id": 2}, "add_item", {"cartId": 1, "productId": 1}, {"cartId": 2, "productId": 1}],
        ["book", {"order": {"id": 42}}, {"order": {"id": 43}}, "pay", {"order": "42"}, {"order": "43"}],
        ["book", {"id": "1042"}, {"id": "1043"}, "pay", {"bookingId": 1042}, {"bookingId": 1043}],
        ["book", {"a": "x7Kq2mPz"}, {"a": "p0Lm9aZ1"}, "pay", {"b": ["x7Kq2mPz"]}, {"b": ["p0Lm9aZ1"]}],
        ["book", {"a": OLD_UUID}, {"a": NEW_UUID}, "pay", {"b": OLD_UUID}, {"b": NEW_UUID}],
        ["book", {"draftId": "qwhzkd"}, {"draftId": "mnbvcx"}, "pay", {"draftId": "qwhzkd"}, {"draftId": "mnbvcx"}],
        ["book", {"reference": "QWEZKA"}, {"reference": "AMOBUX"}, "pay", {"bookingId": "QWEZKA"}, {"bookingId": "AMOBUX"}],
        ["book", "Booking qwhzkd is held.", "Booking mnbvcx is held.", "pay", {"x": "qwhzkd"}, {"x": "mnbvcx"}],
        ["book", "Order ORD-10423 is ready.", "Order ORD-99 is ready.", "pay", {"x": "ORD-10423"}, {"x": "ORD-99"}],
        ["book", "Created order 7, with 7 items", "Created order 8, with 7 items", "pay", {"orderId": 7}, {"orderId": 8}],
        ["book", "Booking #12.", "Booking #345.", "pay", {"bookingId": 12}, {"bookingId": 345}],
        ["book", "ord_a1b2c3", "ord_d4e5f6", "pay", {"x": "ord_a1b2c3"}, {"x": "ord_d4e5f6"}],
        ["create_order", 17, 18, "cancel_order", {"orderId": 17}, {"orderId": 18}],
        ["book", {"id": "a1b2c3"}, {"id": "d4e5f6"}, "open", {"path": "/o/a1b2c3?x=1"}, {"path": "/o/d4e5f6?x=1"}],
        ["book", {"url": "/o/a1b2c3/pay"}, {"url": "/o/d4e5f6/pay"}, "pay", {"id": "a1b2c3"}, {"id": "d4e5f6"}],
        ["list", {"nextCursor": "Mg=="}, {"nextCursor": "Mw=="}, "list", {"cursor": "Mg=="}, {"cursor": "Mw=="}],
        ["book", block(json!({"id": "a1b2c3"})), block(json!({"id": "d4e5f6"})),
            "pay", {"body": r#"{"id":"a1b2c3"}"#}, {"body": r#"{"id":"d4e5f6"}"#}],
        ["book", {"token": TOKEN}, {"token": "fresh-secret"}, "pay", {"token": TOKEN}, {"token": "fresh-secret"}],
        ["book", {"ticket": TOKEN}, {"ticket": "fresh-secret"},
            "pay", {"header": format!("Bearer {TOKEN}")}, {"header": "Bearer fresh-secret"}],
        ["book", format!("Use {TOKEN}."), "Use ab.c/d+1=.", "pay", {"token": TOKEN}, {"token": "ab.c/d+1="}],
        ["book", format!("Your code is {TOKEN}"), "Your code is 4821", "pay", {"pin": TOKEN}, {"pin": "4821"}],
    ]);
    for case in cases.as_array().unwrap() {
        let mut replay = replay_of(json!([
            { "tool": case[0], "params": {}, "result": case[1] },
            { "tool": case[3], "params": case[4], "result": { "echo": case[4] } },
        ]));
        returns(&mut replay, &case[2]);
        assert_eq!(returns(&mut replay, &json!({ "echo": case[5] })).as_ref(), Some(&case[5]), "{case}");
        assert!(replay.report().ok, "{case}\n{:#?}", replay.report());
    }
}

#[test]
fn values_that_coincide_are_left_alone_and_their_changes_reported() {
    let cases = json!([
        [{"count": 1}, {"count": 2}, {"quantity": 1}],
        [{"count": 1}, {"count": 2}, {"productId": 1}],
        [{"orderId": 1}, {"orderId": 2}, {"quantity": 1, "page": 1, "productId": 1}],
        [{"inStock": true}, {"inStock": false}, {"gift": true}],
        [{"category": "kitchen"}, {"category": "garden"}, {"category": "kitchen"}],
        [{"name": "iphone15"}, {"name": "iphone16"}, {"query": "iphone15"}],
        [{"total": 129900}, {"total": 139900}, {"total": 129900}],
        ["Total 42", "Total 43", {"total": 42}],
        [{"day": "2027-01-05"}, {"day": "2027-01-06"}, {"day": "2027-01-05"}],
        [{"currencyCode": "USD"}, {"currencyCode": "EUR"}, {"currencyCode": "USD"}],
    ]);
    for case in cases.as_array().unwrap() {
        let mut replay = replay_of(json!([
            { "tool": "look", "params": {}, "result": case[0] },
            { "tool": "add_item", "params": case[2], "result": "ok" },
        ]));
        returns(&mut replay, &case[1]);
        assert_eq!(returns(&mut replay, &json!("ok")).as_ref(), Some(&case[2]), "{case}");
        assert_eq!(outcomes(&replay), [Outcome::Different, Outcome::Same], "{case}");
    }
}

#[test]
fn an_id_that_the_caller_typed_is_not_generated() {
    for (old, new) in [(OLD_UUID, NEW_UUID), ("7", "8"), ("2027-01-05T10:00:00Z", "2027-01-05T11:00:00Z")] {
        let step = json!({ "tool": "get_item", "params": { "itemId": old }, "result": { "itemId": old } });
        let mut replay = replay_of(json!([step, step]));
        returns(&mut replay, &json!({ "itemId": new }));
        assert_eq!(differences(&replay, 0), ["/itemId"]);
        assert_eq!(returns(&mut replay, &json!({ "itemId": old })), Some(json!({ "itemId": old })));
    }
}

#[test]
fn a_carried_id_excuses_nothing_else() {
    let mut replay = replay_of(json!([
        { "tool": "book", "result": { "orderId": 1, "count": 1, "cartId": OLD_UUID } },
        { "tool": "pay", "params": { "orderId": 1, "cartId": OLD_UUID }, "result": { "orderId": 1, "cartId": OLD_UUID } },
    ]));
    returns(&mut replay, &json!({ "orderId": 2, "count": 2, "cartId": NEW_UUID }));
    returns(&mut replay, &json!({ "orderId": 3, "cartId": NEW_UUID.replace('a', "f") }));
    assert_eq!(differences(&replay, 0), ["/count"]);
    assert_eq!(differences(&replay, 1), ["/orderId", "/cartId"]);
}

#[test]
fn a_list_in_another_order_keeps_its_ids() {
    let (first, second) = (json!({ "id": "a1b2c3" }), json!({ "id": "d4e5f6" }));
    let mut replay =
        replay_of(json!([{ "tool": "list", "result": [first, second] }, { "tool": "buy", "params": first }]));
    returns(&mut replay, &json!([second, first]));
    assert_eq!(returns(&mut replay, &json!("ok")), Some(first));
}

#[test]
fn a_stale_id_a_placeholder_and_a_cut_value_are_never_sent() {
    let mut replay = replay_of(json!([
        { "tool": "book", "result": { "orderId": 5 } },
        { "tool": "cancel", "params": { "orderId": 5 } },
        { "tool": "login", "params": { "url": format!("https://a.test/?key={TOKEN}") } },
        { "tool": "upload", "params": { "file": { "data": "[cut from 2000000 bytes] abc…" } } },
        { "tool": "early", "status": "seen" },
    ]));
    answer(&mut replay, Answer::Threw("down".into()));
    replay.provide("URL", TOKEN);
    for _ in 0..4 {
        assert_eq!(returns(&mut replay, &json!("ok")), None);
    }
    assert_eq!((replay.summary().skipped, replay.report().ok), (4, false));
    assert_eq!(replay.results(1)[0].notes, ["It needs a value that step 1 (book) did not return in /orderId."]);
}

#[test]
fn secrets_are_named_after_their_params_and_never_reported_or_kept() {
    let other = "[masked:ba9876543210]";
    let mut replay = replay_of(json!([
        { "tool": "login", "params": { "passWord": TOKEN }, "result": { "said": "hello", "mine": other } },
        { "tool": "login", "params": { "passWord": "[masked:aaaaaaaaaaaa]", "again": TOKEN } },
    ]));
    let names: Vec<_> = replay.lacking_secrets().map(|secret| secret.name.clone()).collect();
    assert_eq!(names, ["PASS_WORD", "PASS_WORD_2"]);
    replay.provide("PASS_WORD", "hunter2!");
    let live = json!({ "said": "hunter2! is wrong", "mine": "custom-field", "new": "custom-field", "apiKey": "k" });
    assert_eq!(returns(&mut replay, &live), Some(json!({ "passWord": "hunter2!" })));

    let shown = json!([replay.report(), replay.side_by_side(0), replay.progress()]).to_string();
    for secret in ["hunter2!", "custom-field", "\"k\""] {
        assert!(!shown.contains(secret), "{secret} in {shown}");
    }
    assert_eq!(differences(&replay, 0), ["/said", "/new", "/apiKey"]);
}

#[test]
fn only_timestamps_and_fresh_uuids_are_volatile() {
    let cases = json!([
        ["2027-01-02T03:04:05.678Z", "2027-02-03T04:05:06+01:00", "timestamp"],
        ["Sent Sat, 02 Jan 2027 03:04:05 GMT", "Sent Sun, 03 Jan 2027 09:09:09 GMT", "timestamp"],
        [{"createdAt": 1798859045000_i64}, {"createdAt": 1798859999000_i64}, "timestamp"],
        [format!("job_{OLD_UUID} queued"), format!("job_{NEW_UUID} queued"), "uuid"],
        [{"data": "[cut from 2000000 bytes] abc…"}, {"data": [1]}, "cut"],
        [{"token": TOKEN}, {"token": "abc"}, "masked"],
        [{"token": TOKEN}, {"token": null}, null],
        [{"createdAt": 1798859045000_i64}, {"createdAt": 1798859045}, null],
        [{"total": 1798859045}, {"total": 1798859046}, null],
        ["2027-01-02", "2027-01-03", null],
        ["Paid 5 at 2027-01-02T03:04:05Z", "Paid 6 at 2027-01-02T03:04:06Z", null],
        [{"at": "2027-01-02T03:04:05Z"}, {"at": "Invalid Date"}, null],
        [{"n": 1}, {"n": "1"}, null],
        [{"n": null}, {}, null],
    ]);
    for case in cases.as_array().unwrap() {
        let mut replay = replay_of(json!([{ "tool": "look", "result": case[0] }]));
        returns(&mut replay, &case[1]);
        let step = &replay.results(0)[0];
        let changes: Vec<_> = step.differences.iter().chain(&step.volatile).map(|change| json!(change.why)).collect();
        assert_eq!(changes, [case[2].clone()], "{case}");
    }
}

#[test]
fn results_are_compared_as_an_agent_receives_them() {
    let cases = [
        (json!("123"), "123"),
        (json!(""), "Operation succeeded"),
        (json!("[undefined]"), "\"undefined\""),
        (json!(null), "null"),
        (json!({ "a": 1, "b": 2.0 }), r#"{"b":2,"a":1.0}"#),
        (json!(r#"{"a": 1}"#), r#"{"a":1}"#),
        (json!("half \u{fffd}"), r#""half \ud83d""#),
    ];
    for (recorded, text) in cases {
        let mut replay = replay_of(json!([{ "tool": "look", "result": recorded }]));
        answer(&mut replay, Answer::Returned(text.into()));
        assert!(replay.report().ok, "{recorded} and {text}");
    }
}

#[test]
fn the_same_error_is_reproduced_and_any_other_ending_is_different() {
    let failed = json!({ "tool": "pay", "status": "error", "error": "Declined" });
    let mut replay =
        replay_of(json!([failed, failed, failed, { "tool": "pay", "result": 1 }, { "tool": "pay", "result": 1 }]));
    answer(&mut replay, Answer::Threw("Declined".into()));
    answer(&mut replay, Answer::Threw("Expired".into()));
    returns(&mut replay, &json!({ "error": "Declined" }));
    answer(&mut replay, Answer::Threw("Declined".into()));
    answer(&mut replay, Answer::Navigated);
    let labels: Vec<_> = replay.results(0).iter().map(|step| step.label()).collect();
    assert_eq!(labels, ["same error", "different", "different", "different", "different"]);
    assert_eq!(differences(&replay, 1), ["/error"]);
}

#[test]
fn a_hung_tool_ends_the_replay_but_a_recorded_cancellation_does_not() {
    let call = json!({ "tool": "slow", "result": 1 });
    let mut replay = replay_of(json!([{ "tool": "slow", "status": "cancelled", "durationMs": 5 }, call, call]));
    answer(&mut replay, Answer::TimedOut);
    answer(&mut replay, Answer::TimedOut);
    assert_eq!(outcomes(&replay), [Outcome::Same, Outcome::Different, Outcome::Skipped]);
}

#[test]
fn ignoring_a_pointer_judges_finished_steps_again() {
    let result = |n: u8| block(json!({ "items": [{ "etag": n }], "took": n }));
    let mut replay = replay_of(json!([{ "tool": "search", "result": result(1) }]));
    returns(&mut replay, &result(2));
    let mut ignore = |rules: &[&str]| {
        replay.ignored().to_vec().iter().for_each(|rule| replay.unignore(rule));
        rules.iter().for_each(|rule| replay.ignore(rule.parse().unwrap()));
        (replay.summary().same, differences(&replay, 0).len())
    };
    assert_eq!(ignore(&["/items/*/etag", "search:/content/0/text/took"]), (1, 0));
    assert_eq!(ignore(&["/items", "other:/took", "/too"]), (0, 1));
    assert_eq!(ignore(&["search:"]), (1, 0));
    assert_eq!(replay.results(0)[0].volatile[0].why, Some(Why::Ignored));
    assert!("total".parse::<Ignore>().is_err());
}

#[test]
fn a_recording_cannot_pass_a_writing_tool_off_as_read_only() {
    let file = json!({
        "descriptors": { "d": { "name": "wipe", "annotations": { "readOnlyHint": true } } },
        "entries": [{ "tool": "wipe", "descriptor": "d" }],
    });
    let mut replay =
        Replay::new(&Recording::parse(&file.to_string()).unwrap(), Masker::new([1; 16]).into(), Settings::new(URL));
    let live = Descriptor { name: "wipe".into(), ..Descriptor::default() };
    assert!(replay.writes(&[]).is_empty());
    assert_eq!(replay.writes(std::slice::from_ref(&live)).tools, ["wipe"]);
    assert_eq!(answer_as(&mut replay, live, Answer::Navigated), None);
}

#[test]
fn progress_crosses_to_another_page() {
    let entries = json!([
        { "tool": "book", "result": { "token": TOKEN, "gone": null } },
        { "tool": "pay", "params": { "token": TOKEN }, "result": "ok" },
    ]);
    let mut before = replay_of(entries.clone());
    returns(&mut before, &json!({ "token": "fresh-secret" }));
    let mut after = replay_of(entries);
    let (progress, findings) = serde_json::from_value(json!(before.progress())).unwrap();
    after.resume(progress, findings);
    assert_eq!(returns(&mut after, &json!("ok")), Some(json!({ "token": "fresh-secret" })));
    assert_eq!(json!(after.results(0)[0].differences), json!([{ "pointer": "/gone", "recorded": null }]));
    assert!(!json!(after.progress()).to_string().contains("fresh-secret"));
}

#[test]
fn side_by_side_lines_up_changes_and_folds_the_rest() {
    let long: Vec<_> = (0..100).collect();
    let inserted: Vec<_> = (0..50).chain([-1]).chain(50..100).collect();
    let mut replay = replay_of(json!([{ "tool": "look", "result": block(json!({ "list": long, "total": 1 })) }]));
    returns(&mut replay, &block(json!({ "list": inserted, "total": 2 })));
    let rows = replay.side_by_side(0);
    let changed = rows.iter().filter(|row| row.kind == RowKind::Different);
    let changed: Vec<_> = changed.map(|row| (row.recorded.as_deref(), row.now.as_deref())).collect();
    assert_eq!(changed, [(None, Some("-1")), (Some("\"total\": 1"), Some("\"total\": 2"))]);
    assert_eq!(rows.iter().filter(|row| row.kind == RowKind::Gap).count(), 2);
    assert!(rows.len() < 25);
}

#[test]
fn any_result_is_the_same_as_itself_and_differs_from_a_changed_one() {
    fn value(random: &mut fastrand::Rng, depth: u8) -> Value {
        let texts = ["", "é/~", "id 1", "Order #7.", "a1b2c3", "[1", OLD_UUID, "2027-01-02T03:04:05Z", "😀 x7Kq2mPz,"];
        let keys = ["id", "orderId", "a/b", "~", "", "0", "text", "note"];
        match random.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => random.u8(..3).into(),
            1 => texts[random.usize(..texts.len())].into(),
            2 => (0..random.u8(..4)).map(|_| value(random, depth - 1)).collect(),
            3 => (0..random.u8(..4)).map(|_| (keys[random.usize(..keys.len())], value(random, depth - 1))).collect(),
            _ => json!([value(random, depth - 1)]).to_string().into(),
        }
    }
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let mut call =
            || json!({ "tool": "order", "params": { "id": value(&mut random, 2) }, "result": [value(&mut random, 3)] });
        let calls = [call(), call(), call(), call()];
        let mut replay = replay_of(json!(calls));
        for call in &calls[..3] {
            assert_eq!(returns(&mut replay, &call["result"]).as_ref(), Some(&call["params"]), "{calls:?}");
        }
        returns(&mut replay, &json!([calls[3]["result"][0], true]));
        assert_eq!(outcomes(&replay), [Outcome::Same, Outcome::Same, Outcome::Same, Outcome::Different], "{calls:?}");
    }
}

#[test]
fn an_answer_that_a_recorded_navigation_overtakes_is_no_difference() {
    let calls =
        json!([{ "tool": "go", "result": "Going", "visit": "a" }, { "tool": "stay", "result": 1, "visit": "b" }]);
    let mut replay = replay_of(calls);
    answer(&mut replay, Answer::Navigated);
    answer(&mut replay, Answer::Navigated);
    assert_eq!(replay.results(0).iter().map(|step| step.label()).collect::<Vec<_>>(), ["same", "different"]);
}

#[test]
fn a_secret_in_a_schema_is_neither_a_change_nor_reported() {
    let schema = |secret: &str, size: u32| json!({ "properties": { "token": { "default": secret }, "own": { "default": secret }, "size": { "default": size } } });
    let file = json!({
        "descriptors": { "d": { "name": "list", "inputSchema": schema(TOKEN, 1) } },
        "entries": [{ "tool": "list", "descriptor": "d", "result": "ok" }],
    });
    let mut live = schema("fresh-secret", 2);
    live["properties"]["password"] = json!({ "default": "fresh-secret" });
    let mut replay = replay_of(file);
    let tool = Descriptor { name: "list".into(), input_schema: Some(live), ..Descriptor::default() };
    answer_as(&mut replay, tool, Answer::Returned("ok".into()));
    let changes = json!([
        { "pointer": "/properties/size/default", "recorded": 1, "now": 2 },
        { "pointer": "/properties/password", "now": { "default": "[masked]" } },
    ]);
    assert_eq!(json!(replay.results(0)[0].schema_changes), changes);
}
