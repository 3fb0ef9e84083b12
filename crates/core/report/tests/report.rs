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
    assert!(text.starts_with("## \\</script\\>\\<img src=x\\> \\`\\`\\` \\<!-- \\*a\\* \\[b\\](c)\n\n\\# "), "{text}");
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
