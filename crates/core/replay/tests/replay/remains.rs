//! What a step must remove or empty.

use serde_json::{Value, json};

use crate::stage::{Stage, click, flow};

fn change(stage: &mut Stage, after: f64, removed: Value, back: &[u32]) {
    let change = json!({ "places": [], "shown": [], "gone": [], "cut": false, "removed": removed, "back": back });
    stage.see(after, json!({ "saw": "text", "change": change }));
}

fn play(steps: Value, shown: &[&str], page: impl Fn(&mut Stage)) -> Stage {
    let mut stage = Stage::new(&flow(steps));
    stage.text = shown.iter().map(ToString::to_string).collect();
    stage.play(|stage, _, _| page(stage))
}

#[test]
fn a_text_that_stays_is_a_difference_unless_the_page_removed_another_like_it() {
    let steps = || json!([click("Delete", json!({ "removed": ["Assam\nRemove"] }))]);
    let row = || json!([{ "id": 1, "place": 1, "text": "Assam\nRemove" }]);
    let stayed = ["different: The text \"Assam Remove\" did not go away."];
    assert_eq!(play(steps(), &["Assam", "Remove"], |_| {}).verdicts(), stayed);
    assert_eq!(play(steps(), &["Assam", "Sencha", "Remove"], |_| {}).verdicts(), ["same"]);
    for after in [1.0, 8_000.0] {
        assert_eq!(play(steps(), &["Assam", "Remove"], |page| change(page, after, row(), &[])).verdicts(), ["same"]);
    }
    let mut redrawn = play(steps(), &["Assam", "Remove"], |page| {
        change(page, 1.0, row(), &[]);
        change(page, 300.0, json!([]), &[1]);
    });
    assert_eq!(redrawn.verdicts(), stayed);
    redrawn.replay.ignore("@text=Assam*".parse().unwrap());
    assert!(redrawn.replay.report().ok);
}

#[test]
fn a_text_need_not_go_if_the_next_step_drew_it_again_at_once() {
    let mut next = click("Other", json!({ "text": ["Assam"] }));
    next["at"] = 3_100.into();
    let steps = json!([click("Refresh", json!({ "removed": ["Assam"] })), next]);
    assert_eq!(play(steps, &["Assam"], |_| {}).verdicts(), ["same"; 2]);
}

#[test]
fn a_field_that_is_not_emptied_is_named() {
    let field = json!({ "role": "textbox", "name": "Title", "css": ["input"] });
    let steps = || json!([click("Send", json!({ "emptied": [field] }))]);
    assert!(play(steps(), &[], |_| {}).replay.report().ok);
    let verdicts = play(steps(), &[], |page| page.has_filled_fields = true).verdicts();
    assert_eq!(verdicts, ["different: The page did not empty the field \"Title\"."]);
}
