//! Secrets that are too short to look for everywhere.

use machvive_flow::{Now, Tab};
use machvive_mask::Masker;
use machvive_model::{Start, Time};
use serde_json::{Value, json};

fn masker() -> Masker {
    Masker::new([7; 16])
}

fn edit(name: &str, value: &str) -> Value {
    let input = json!({"name": name, "type": "text", "autocomplete": "one-time-code"});
    let target = json!({"css": [format!("[name={name}]")], "input": input});
    json!({"saw": "action", "gesture": {"action": "edit", "target": target, "value": value}})
}

fn request(url: &str, body: &Value) -> Value {
    let sent = json!({"contentType": "application/json", "text": body.to_string()});
    json!({"saw": "request", "id": 1, "request": {"method": "POST", "url": url, "sent": sent}, "done": false})
}

/// The tab after these observations, and its last action.
fn record(observations: impl IntoIterator<Item = Value>) -> (Tab<()>, Value) {
    let (mut tab, mut masker) = (Tab::resume(None, "first".into()), masker());
    for (clock, observation) in (0..).step_by(10).zip(observations) {
        let now = Now { steady: clock as f64, time: Time::from_millis(clock) };
        tab.advance(now.steady);
        tab.observe(serde_json::from_value(observation).unwrap(), now);
        tab.take_changes(&mut masker);
    }
    let flow = tab.log_flow(Start::default(), Time::default(), &mut masker);
    (tab, json!(flow.actions.last()))
}

/// As it is after the next page has loaded.
fn address(mut tab: Tab<()>, url: &str) -> String {
    Tab::<()>::resume(Some(&tab.save(&mut masker())), "next".into()).mask_address(url, &mut masker())
}

fn click() -> Value {
    json!({"saw": "action", "gesture": {"action": "click", "target": {"css": ["button"]}}})
}

#[test]
fn a_very_short_secret_is_masked_under_its_fields_name() {
    for secret in ["7", "ab", "739"] {
        let (url, hidden) = (format!("/in?p={secret}&page={secret}"), masker().placeholder(secret));
        let (tab, action) = record([edit("p", secret), click(), request(&url, &json!({"p": secret, "n": 7}))]);
        let (request, masked_url) = (&action["effects"]["requests"][0], format!("/in?p={hidden}&page={secret}"));
        assert_eq!(request["url"], masked_url);
        assert_eq!(request["sent"]["text"], json!({"p": hidden, "n": 7}).to_string());
        assert_eq!(address(tab, &format!("{url}&p=8")), masked_url + "&p=8");
    }
}

#[test]
fn the_characters_of_a_row_of_boxes_are_one_secret() {
    for code in ["7361", "736125"] {
        let boxes = code.char_indices().map(|(at, digit)| edit(&format!("d{at}"), &digit.to_string()));
        let clicked = boxes.flat_map(|edit| {
            [json!({"saw": "action", "gesture": {"action": "click", "target": edit["gesture"]["target"]}}), edit]
        });
        let corrected = [edit("d0", "9"), click()].into_iter().chain(clicked);
        let (_, action) = record(corrected.chain([request("/in", &json!({"c": code, "seats": "7"}))]));
        let expected = json!({"c": masker().placeholder(code), "seats": "7"});
        assert_eq!(action["effects"]["requests"][0]["sent"]["text"], expected.to_string());
    }
}

#[test]
fn a_short_secret_is_masked_when_it_is_percent_encoded() {
    let (tab, action) = record([edit("p", "a&b#c"), click(), request("/in?x=a%26b%23c", &json!({}))]);
    let masked = format!("/in?x={}", masker().placeholder("a&b#c"));
    assert_eq!(action["effects"]["requests"][0]["url"], masked);
    assert_eq!(address(tab, "/in?x=a%26b%23c"), masked);
}
