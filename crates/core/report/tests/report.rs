//! Bug reports keep users' text as text. The browser tests open the HTML page and run the Playwright test.

use machvive_model::Recording;
use machvive_report::Format;
use serde_json::{Value, json};

const MARKUP: &str = "</script><img src=x> ``` <!-- *a* [b](c)";

fn recording(entries: Value) -> Recording {
    Recording::parse(&json!({ "version": 1, "exportedAt": "2027-01-02T03:04:05.000Z", "entries": entries }).to_string())
        .unwrap()
}

fn hostile() -> Recording {
    let call = json!({ "tool": MARKUP, "params": { MARKUP: MARKUP }, "result": MARKUP, "note": MARKUP, "url": MARKUP });
    Recording { note: Some(format!("{MARKUP}\n# {MARKUP}")), ..recording(json!([call])) }
}

#[test]
fn the_page_and_the_json_read_back_whole() {
    for format in [Format::Html, Format::Json] {
        assert_eq!(Recording::parse(&format.write(&hostile())).unwrap(), hostile());
    }
    let page = Format::Html.write(&hostile());
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (1, 0));
}

#[test]
fn markdown_fences_and_escapes_what_users_wrote() {
    let text = Format::Markdown.write(&hostile());
    let escaped = "\\</script\\>\\<img src=x\\> \\`\\`\\` \\<!-- \\*a\\* \\[b\\](c)";
    assert!(text.starts_with(&format!("## A call of {escaped}\n\n{escaped}<br>\\# ")), "{text}");
    assert!(text.contains(&format!("\n````text\n{MARKUP}\n````\n")), "{text}");
    assert!(text.contains(&format!("### 1. ```` {MARKUP} ````: ok")), "{text}");
}

#[test]
fn csv_cells_stay_text() {
    let cases = [
        ("=1+1", r#""'=1+1""#),
        ("\t@SUM(A1)", "\"'\t@SUM(A1)\""),
        ("-5", r#""'-5""#),
        ("007", r#""'007""#),
        ("1/2", r#""'1/2""#),
        ("a;=1", r#""a;'=1""#),
        ("say \"hi\",\nbye", "\"say \"\"hi\"\",\nbye\""),
    ];
    for (note, cell) in cases {
        let text = Format::Csv.write(&recording(json!([{ "tool": "a", "note": note }])));
        assert!(text.ends_with(&format!(",{cell}\r\n")), "{text}");
    }
}

#[test]
fn evals_match_any_generated_or_masked_value() {
    let calls = recording(json!([
        { "tool": "book", "params": { "nights": 2, "password": "[masked:0123456789ab]" }, "result": { "id": "a1b2c3" } },
        { "tool": "pay", "params": { "id": "a1b2c3" } },
    ]));
    let expected = json!([{
        "name": "2 calls, from book to pay",
        "messages": [{ "role": "user", "type": "message", "content": "Use book with nights 2, then pay." }],
        "expectedCall": [
            { "functionName": "book", "arguments": { "nights": 2, "password": { "$any": true } } },
            { "functionName": "pay", "arguments": { "id": { "$any": true } } },
        ],
    }]);
    assert_eq!(serde_json::from_str::<Value>(&Format::Evals.write(&calls)).unwrap(), expected);
}

#[test]
fn every_format_has_a_file_name_and_writes_an_empty_recording() {
    let empty = recording(json!([]));
    let formats = Format::NAMES.map(|name| name.parse::<Format>().unwrap());
    assert!(formats.iter().all(|format| !format.write(&empty).is_empty()));
    assert_eq!(Format::Playwright.file_name(&empty), "webmcp-20270102-0304.spec.js");
    assert!("pdf".parse::<Format>().unwrap_err().to_string().contains("html, markdown"));
}

fn flow(actions: Value, mut entries: Value) -> Recording {
    entries.as_array_mut().unwrap().iter_mut().for_each(|entry| entry["flow"] = "f".into());
    let start = json!({ "url": "http://shop.test/", "viewport": { "width": 800, "height": 600 }, "locale": "en-GB" });
    let flow = json!({ "id": "f", "name": "Paying", "startedAt": 1000, "start": start, "actions": actions });
    Recording::parse(&json!({ "flows": [flow], "entries": entries }).to_string()).unwrap()
}

fn failed_payment() -> Recording {
    let tracker = json!({ "method": "POST", "url": "https://ads.test/t", "failure": "Failed to fetch" });
    let click = json!({
        "id": "a", "startedAt": 2000, "url": "http://shop.test/", "action": "click",
        "target": { "role": "button", "name": MARKUP, "css": ["#add"] }, "effects": { "requests": [tracker], "text": [MARKUP] },
    });
    let received = json!({ "text": format!("database is down {MARKUP}") });
    let request = json!({ "method": "POST", "url": "http://shop.test/api/pay", "status": 500, "received": received });
    let call = json!({
        "tool": "pay", "startedAt": 3000, "url": "http://shop.test/", "params": { "amount": 3 },
        "error": "order is undefined", "errorName": "TypeError", "errorCause": { "message": "no body" },
        "effects": { "requests": [request], "console": [{ "level": "warn", "text": MARKUP }] },
    });
    flow(json!([click]), json!([call]))
}

#[test]
fn a_report_leads_with_the_steps_and_the_request_behind_the_error() {
    let in_order = [
        "Steps to reproduce: Paying",
        "Open http://shop.test/ (800 × 600, en-GB)",
        "Click the button",
        "Call the tool pay with",
        "What went wrong first",
        "step 2",
        "The request POST /api/pay failed with status 500.",
        "database is down",
        "The tool pay failed: TypeError: order is undefined",
        "Caused by no body",
    ];
    for format in [Format::Html, Format::Markdown] {
        let text = format.write(&failed_payment());
        in_order.iter().fold(text.as_str(), |rest, words| rest.split_once(words).expect(words).1);
    }
    let page = Format::Html.write(&failed_payment());
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (1, 0));
}

#[test]
fn an_error_that_repeats_leads_the_report_once() {
    let error = json!({ "name": "AbortError", "message": "stopped" });
    let call = json!({ "tool": "pay", "startedAt": 3000, "effects": { "errors": [error, error, error] } });
    let text = Format::Markdown.write(&flow(json!([]), json!([call])));
    assert!(text.contains("in step 1\n\nThe page threw AbortError: stopped (3 times)\n\n###"), "{text}");
}

#[test]
fn markdown_fits_an_issue_keeps_the_failure_and_says_what_it_left_out() {
    for (count, filler) in [(3, "*".repeat(90_000)), (3000, "茶`".repeat(200)), (40, "😀".repeat(9000))] {
        let call = |number: usize| {
            let error = (number == count - 1).then_some("the last straw");
            let effects = json!({ "text": vec![filler.chars().take(200).collect::<String>(); 100] });
            json!({ "tool": "look", "startedAt": 2000 + number, "params": { "q": filler }, "result": filler, "note": filler, "error": error, "effects": effects })
        };
        let recording = Recording { note: Some(filler.repeat(20)), ..flow(json!([]), (0..count).map(call).collect()) };
        let text = Format::Markdown.write(&recording);
        assert!(text.len() < 65_536, "{}", text.len());
        assert!(text.contains("the last straw") && text.contains(&format!("\n{count}. Call the tool look")));
        assert!(text.contains("Left out to fit an issue"));
    }
}

#[test]
fn evals_keep_each_case_within_six_steps() {
    let calls = (0..12).map(|page| json!({ "tool": "list", "params": { "page": page }, "result": "ok" }));
    let cases: Vec<Value> = serde_json::from_str(&Format::Evals.write(&recording(calls.collect()))).unwrap();
    let lengths = |member: &str| cases.iter().map(|case| case[member].as_array().unwrap().len()).collect::<Vec<_>>();
    assert_eq!((lengths("expectedCall"), lengths("messages")), (vec![5, 5, 2], vec![1, 12, 12]));
    assert_eq!(cases[2]["name"], "12 calls of list (part 3 of 3)");
    assert_eq!(
        cases[1]["messages"][2],
        json!({ "role": "user", "type": "functionresponse", "name": "list", "response": { "result": "ok" } })
    );
}

#[test]
fn markdown_has_the_note_as_prose_and_the_text_that_appeared_as_it_stood() {
    let entry = json!({ "tool": "add", "effects": { "text": ["Added", "Sencha", "to the cart"] } });
    let recording = json!({ "note": "I pressed Add, and\nnothing came.", "entries": [entry] });
    let text = Format::Markdown.write(&Recording::parse(&recording.to_string()).unwrap());
    assert!(text.starts_with("## A call of add\n\nI pressed Add, and<br>nothing came.\n"), "{text}");
    assert!(text.contains("Text that appeared\n\n> Added Sencha to the cart\n"), "{text}");
}
