use std::rc::Rc;

use machvive_log::{Contexts, Export, Limits, Logs, Row, Write};
use machvive_mask::{GateOptions, Masker};
use machvive_model::{Environment, Time};
use serde_json::{Value, json};

/// Exports calls that nothing has masked, and that share their contexts.
fn exported(calls: &[Value]) -> Value {
    let (mut logs, mut contexts) = (Logs::new(Limits::default(), false), Contexts::default());
    for (turn, call) in (0..).zip(calls) {
        let entry = serde_json::from_str(&call.to_string()).unwrap();
        logs.calls.write(Write::Put, Rc::new(Row::from_entry(entry, turn, |context| contexts.share(context))));
    }
    let gate = Masker::new([1; 16]).gate(GateOptions::default());
    let text: String = Export::new(&logs, Default::default(), Environment::default(), Time::default(), gate).collect();
    serde_json::from_str::<Value>(&text).unwrap()["entries"].take()
}

#[test]
fn a_shared_address_is_cleared_with_what_is_known_by_then() {
    let call =
        |params| json!({"tool": "t", "url": "/hush42hush42?token=8Hq2Zr7LmX0p&to=ada@mail.com", "params": params});
    let params = [json!({"note": "8Hq2Zr7LmX0p"}), json!({"password": "hush42hush42"}), json!({})];
    let entries = exported(&params.map(call));
    assert!(!entries.to_string().contains("8Hq2") && !entries.to_string().contains("ada@"), "{entries}");
    assert!(entries[2]["url"].as_str().unwrap().starts_with("/[masked:"), "{entries}");
}

#[test]
fn a_day_of_birth_is_replaced_in_a_file_with_no_other_personal_data() {
    let entries = exported(&[json!({"tool": "t", "params": {"dob": {"day": 17}}})]);
    assert_eq!(entries[0]["params"], json!({"dob": {"day": 2}}));
}
