use machvive_audit::{Finding, Rule, RulesOff, audit_calls, audit_recording};
use machvive_model::Recording;
use serde_json::{Value, json};

/// Audits calls of one tool.
fn audit(descriptor: Value, mut entries: Vec<Value>) -> Vec<Finding> {
    for entry in &mut entries {
        (entry["tool"], entry["descriptor"]) = ("search".into(), "key".into());
    }
    let file = json!({ "descriptors": { "key": descriptor }, "entries": entries });
    audit_calls(&Recording::parse(&file.to_string()).unwrap(), &RulesOff::default())
}

fn listed(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {}", finding.rule, finding.place)).collect()
}

fn block(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

#[test]
fn results_are_checked_for_leaks_and_shape() {
    let cases: [(Value, &[&str]); 8] = [
        (json!([]), &["bare-empty-list /result"]),
        (block("[]"), &["bare-empty-list /result"]),
        (json!({ "items": [], "note": "Nothing matches." }), &[]),
        (block(&"x".repeat(1500)), &[]),
        (json!("x".repeat(1501)), &["long-output /result"]),
        (json!({ "token": "[masked:0123456789ab]" }), &["secret-in-result /result/token"]),
        (json!([{ "phone": "555 0100" }, { "phone": "555 0101" }]), &["personal-data-in-result /result/0/phone"]),
        (block(r#"{"by": "ada@example.com"}"#), &["personal-data-in-result /result/content/0/text/by"]),
    ];
    for (result, expected) in cases {
        assert_eq!(listed(&audit(json!({}), vec![json!({ "result": result }); 2])), expected, "{result}");
    }
    let checkout = json!({ "name": "checkout", "description": "Prepares an order." });
    assert_eq!(audit(checkout, vec![json!({ "result": block(r#"{"token": "[masked:0123456789ab]"}"#) })]), []);
}

#[test]
fn each_result_is_checked_against_the_output_schema() {
    let schema = json!({ "type": "object", "properties": { "total": { "type": "number" } }, "required": ["total"] });
    let cases = [
        (json!({ "total": 2 }), None),
        (json!("{\"total\": 2}"), None),
        (json!({ "total": "[masked:0123456789ab]" }), None),
        (json!({ "isError": true, "content": [] }), None),
        (json!({ "total": "2" }), Some("/result/total")),
        (json!("[undefined]"), Some("/result")),
        (json!({ "content": [], "structuredContent": {} }), Some("/result/structuredContent/total")),
        (block("{\"total\": null}"), Some("/result/content/0/text/total")),
    ];
    for (result, place) in cases {
        let findings = audit(json!({ "outputSchema": schema }), vec![json!({ "result": result })]);
        let broken = findings.iter().find(|finding| finding.rule == Rule::ResultBreaksSchema);
        assert_eq!(broken.map(|finding| finding.place.as_str()), place, "{result}");
    }
}

#[test]
fn a_failure_must_not_count_as_a_success() {
    let after = |effects| json!({ "result": "Saved.", "url": "https://shop.test/", "effects": effects });
    let request = |method, status: u16| json!({ "method": method, "url": "https://shop.test/cart", "status": status });
    let unanswered = |url| json!({ "requests": [{ "method": "POST", "url": url, "failure": "Failed to fetch" }] });
    let cases = [
        (json!({ "result": { "success": false } }), Some("/result")),
        (json!({ "result": "Error: no such product" }), Some("/result")),
        (json!({ "result": block("Could not find that order.") }), Some("/result")),
        (after(json!({ "requests": [request("POST", 422)] })), Some("/effects/requests/0")),
        (after(json!({ "requests": [request("GET", 503)] })), Some("/effects/requests/0")),
        (after(unanswered("https://shop.test/cart")), Some("/effects/requests/0")),
        (after(json!({ "errors": [{ "message": "x is undefined" }] })), Some("/effects/errors/0")),
        (after(json!({ "landed": { "url": "/gone", "status": 404 } })), Some("/effects/landed")),
        (json!({ "result": "Errors: none. Error rates fell." }), None),
        (json!({ "status": "error", "error": "Could not save." }), None),
        (json!({ "result": { "isError": true, "content": [] } }), None),
        (after(json!({ "requests": [request("GET", 404)] })), None),
        (after(json!({ "requests": [request("POST", 401), request("POST", 200)] })), None),
        (after(json!({ "requests": [{ "method": "GET", "url": "/a.png", "status": 500, "resource": true }] })), None),
        (after(unanswered("https://tracker.test/hit")), None),
    ];
    for (entry, place) in cases {
        let expected = Vec::from_iter(place.map(|place| format!("failure-as-success {place}")));
        assert_eq!(listed(&audit(json!({}), vec![entry.clone()])), expected, "{entry}");
    }
}

#[test]
fn a_param_is_reported_once_agents_repeat_a_mistake() {
    let tool = json!({ "inputSchema": { "properties": { "size": { "type": "integer" }, "dueDate": {} } } });
    let (right, wrong) = (json!({ "params": { "size": 2 } }), json!({ "params": { "size": "two" } }));
    let findings = audit(tool.clone(), vec![wrong.clone(), right.clone(), wrong.clone()]);
    assert_eq!(listed(&findings), ["misused-param /params/size"]);
    assert_eq!(findings[0].message, "Agents got \"size\" wrong in 2 of 3 calls. Must be a whole number.");
    assert_eq!(audit(tool.clone(), vec![wrong.clone(), right]), []);
    assert_eq!(audit(json!({ "inputSchema": { "properties": {} } }), vec![wrong; 2]), []);

    let failed = |error| json!({ "params": { "dueDate": "soon", "size": 1 }, "status": "error", "error": error });
    let cases = [
        (json!({ "params": { "q": "tea" } }), Some("/params/q")),
        (failed("Invalid due date."), Some("/params/dueDate")),
        (failed("The server is down."), None),
        (json!({ "params": { "size": "two" }, "caller": "inspector" }), None),
        (json!({ "params": { "size": "[masked:0123456789ab]" } }), None),
    ];
    for (entry, place) in cases {
        let expected = Vec::from_iter(place.map(|place| format!("misused-param {place}")));
        assert_eq!(listed(&audit(tool.clone(), vec![entry.clone(); 2])), expected, "{entry}");
    }
}

#[test]
fn a_recording_reports_each_tool_once_across_pages_and_versions() {
    let pay = |title| json!({ "name": "pay", "title": title, "description": "Pays the bill." });
    let call = |key, url| json!({ "tool": "pay", "descriptor": key, "url": url, "result": [] });
    let file = json!({
        "descriptors": { "a": pay("A"), "b": pay("B"), "c": pay("C") },
        "entries": [call("a", "/cart"), call("b", "/cart"), call("c", "/bill"), { "tool": "look", "result": [] }],
    });
    let recording = Recording::parse(&file.to_string()).unwrap();
    let (names, findings) = audit_recording(&recording, &[pay("A")], &RulesOff::default());
    assert_eq!(names, ["pay", "look"]);
    let expected = ["unconfirmed-action /annotations", "bare-empty-list /result", "bare-empty-list /result"];
    assert_eq!(listed(&findings), expected);
}
