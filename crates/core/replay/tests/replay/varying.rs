//! What may vary from run to run, and what may not.

use serde_json::{Value, json};

use crate::stage::{RECORDED, Stage, TESTED, THEN, click, flow};

fn is_same_answer(tool: &str, recorded: &Value, live: &Value) -> bool {
    let stage = Stage::new(&flow(json!([{ "tool": tool, "at": 0, "result": recorded }])));
    stage.play(|page, _, _| page.answer(1.0, live.clone())).replay.report().ok
}

fn is_same_text(recorded: &str, live: &str) -> bool {
    let mut step = click("Go", json!({ "text": [recorded] }));
    step["at"] = 0.into();
    Stage::new(&flow(json!([step]))).play(|page, _, _| page.show(5.0, live)).replay.report().ok
}

#[test]
fn what_each_run_makes_afresh_is_no_difference_in_an_answer_or_in_the_page() {
    // The run is three days and ninety minutes after the recording.
    let texts = json!([
        ["V1StGXR8_Z5jdHi6B-myT", "-bN3x_0qLmZpR7aKd9WcE"],
        ["507f1f77bcf86cd799439011", "507f1f77bcf86cd799439012"],
        ["Logged as req_8f3kd92m.", "Logged as req_qpwoeiru."],
        ["Order #1042 is placed", "Order #7 is placed"],
        ["Your booking ORD-1042 is placed", "Your booking ORD-1043 is placed"],
        ["Confirmation code: K7Q2ZP", "Confirmation code: ABCDEF"],
        [format!("file-{THEN}-k3j9x.txt"), "file-1799331787000-0aa7z.txt"],
        ["Saved at 12:53:07\u{202f}PM", "Saved at 2:23:09\u{202f}PM"],
        ["Saved at 12:53 PM", "Saved at 9:01 AM"],
        ["1/4/2027, 12:53:07 PM", "1/7/2027, 2:23:07 PM"],
        ["4.1.2027, 12:53:07", "7.1.2027, 14:23:07"],
        [
            "Mon Jan 04 2027 12:53:07 GMT+0000 (Coordinated Universal Time)",
            "Thu Jan 07 2027 15:23:07 GMT+0100 (Central European Time)"
        ],
        ["Ready at 13:08", "Ready at 14:38"],
        ["Arrives January 11, 2027", "Arrives January 14, 2027"],
        ["Due 2027-01-04", "Due 2027-01-07"],
        ["Edited just now", "Edited 2 seconds ago"],
        [format!("See {RECORDED}/help"), format!("See {TESTED}/help")],
    ]);
    for case in texts.as_array().unwrap() {
        assert!(is_same_answer("place", &json!({ "said": case[0] }), &json!({ "said": case[1] })), "{case}");
        assert!(is_same_text(case[0].as_str().unwrap(), case[1].as_str().unwrap()), "{case}");
    }
    let answers = json!([
        ["add_note", { "id": 17 }, { "id": 3 }],
        ["add_note", { "id": "ahamedo" }, { "id": "x7kq2mp" }],
        ["get_cart", { "requestId": 17 }, { "requestId": 18 }],
        ["get_cart", { "stamp": THEN }, { "stamp": THEN + 99_999 }],
        ["checkout", { "ticketNumber": "T-9" }, { "ticketNumber": "T-10" }],
    ]);
    for case in answers.as_array().unwrap() {
        assert!(is_same_answer(case[0].as_str().unwrap(), &case[1], &case[2]), "{case}");
    }
}

#[test]
fn data_that_looks_like_an_id_or_a_time_still_counts() {
    let texts = json!([
        ["Sony WH1000XM5", "Sony WH1000XM4"],
        ["iPhone15Pro", "iPhone16Max"],
        ["Flight BA1234", "Flight BA1235"],
        ["Order 2 teas", "Order 3 teas"],
        ["Total: 1042", "Total: 1043"],
        ["Departs 09:30", "Departs 10:30"],
        ["Table at 7:00 PM", "Table at 7:00 AM"],
        ["2027-03-01T09:30:00Z", "2027-03-02T09:30:00Z"],
        ["Arrives January 11, 2027", "Arrives January 12, 2027"],
        ["Logged as req_8f3kd92m", "Logged as req_undefined"],
        ["Order #1042 is placed", "Order #NaN is placed"],
        [format!("See {RECORDED}/help"), "See http://localhost:9/help"],
    ]);
    for case in texts.as_array().unwrap() {
        assert!(!is_same_answer("place", &json!({ "said": case[0] }), &json!({ "said": case[1] })), "{case}");
        assert!(!is_same_text(case[0].as_str().unwrap(), case[1].as_str().unwrap()), "{case}");
    }
    let answers = json!([
        ["get_order_history", { "item_id": "DR-001" }, { "item_id": "DR-002" }],
        ["add_to_cart", { "productId": 7 }, { "productId": 8 }],
        ["filter", { "ids": [1, 2] }, { "ids": [1, 3] }],
        ["pay", { "statusCode": 200 }, { "statusCode": 500 }],
        ["pay", { "orderTotal": 1042 }, { "orderTotal": 1043 }],
    ]);
    for case in answers.as_array().unwrap() {
        assert!(!is_same_answer(case[0].as_str().unwrap(), &case[1], &case[2]), "{case}");
    }
}

#[test]
fn an_id_that_was_looked_up_or_given_counts_although_a_later_call_takes_it() {
    let recording = flow(json!([
        { "tool": "get_history", "result": { "item_id": "DR-001", "nextCursor": "Mg==" } },
        { "tool": "reorder", "params": { "item_id": "DR-001", "cursor": "Mg==", "parcel": "P-7" }, "result": { "trackingNumber": "P-7" } },
    ]));
    let stage = Stage::new(&recording).play(|page, tool, _| match tool {
        "get_history" => page.answer(1.0, json!({ "item_id": "DR-002", "nextCursor": "Mw==" })),
        _ => page.answer(1.0, json!({ "trackingNumber": "P-8" })),
    });
    assert_eq!(stage.verdicts(), ["different: /item_id", "different: /trackingNumber"]);
}

#[test]
fn random_ids_of_the_common_generators_are_known() {
    let mut random = fastrand::Rng::with_seed(17);
    let base36 = "0123456789abcdefghijklmnopqrstuvwxyz";
    let nanoid = format!("{base36}ABCDEFGHIJKLMNOPQRSTUVWXYZ_-");
    for (prefix, signs, length) in [("", &*nanoid, 21), ("", &base36[..16], 24), ("req_", base36, 8), ("", base36, 11)]
    {
        let mut id = || (0..length).map(|_| signs.as_bytes()[random.usize(..signs.len())] as char).collect::<String>();
        let mut answer = || json!({ "id": prefix.to_owned() + &id() });
        let cases = (0..150).map(|_| (answer(), answer()));
        let alarms: Vec<_> = cases.filter(|(old, new)| !is_same_answer("get_item", old, new)).collect();
        assert!(alarms.is_empty(), "{alarms:?}");
    }
}

#[test]
fn rows_are_matched_by_id_and_their_order_can_be_ignored() {
    let row = |id: u8, price: u8| json!({ "id": id, "name": format!("Tea {id}"), "price": price });
    let recording =
        flow(json!([{ "tool": "search", "result": { "teas": [row(1, 5), row(2, 6), row(3, 7), row(4, 8)] } }]));
    let play = |teas: Value| Stage::new(&recording).play(|page, _, _| page.answer(1.0, json!({ "teas": teas })));
    assert_eq!(play(json!([row(2, 6), row(3, 9), row(4, 8)])).verdicts(), ["different: /teas/0: /teas/2/price"]);

    let mut stage = play(json!([row(4, 8), row(3, 7), row(2, 6), row(1, 5)]));
    assert_eq!(stage.verdicts(), ["different: The list /teas is in another order."]);
    stage.replay.ignore("@order".parse().unwrap());
    assert!(stage.replay.report().ok);
}

#[test]
fn a_value_that_could_not_be_compared_is_said_to_be() {
    let stage = Stage::new(&flow(json!([{ "tool": "score", "result": { "pass": "[masked:0123456789ab]" } }])));
    let report = stage.play(|page, _, _| page.answer(1.0, json!({ "pass": 0 }))).replay.report();
    assert_eq!(report.steps[0].notes, ["Could not be compared, as it was masked: /pass."]);
    assert_eq!(report.notes, ["1 step had values that could not be compared."]);
}

#[test]
fn a_ticker_is_no_difference_but_a_number_that_stays_wrong_is() {
    let recording = flow(json!([click("Go", json!({ "text": ["17 people are here"] }))]));
    let ticking = Stage::new(&recording).play(|page, _, _| {
        (0..8).for_each(|tick| page.show(f64::from(tick) * 1000.0, &format!("{} people are here", 40 + tick)));
    });
    assert_eq!(ticking.verdicts(), ["same"]);
    let wrong = Stage::new(&recording).play(|page, _, _| page.show(5.0, "40 people are here"));
    assert_eq!(wrong.replay.results(0)[0].differences[0].now, Some("40 people are here".into()));
}
