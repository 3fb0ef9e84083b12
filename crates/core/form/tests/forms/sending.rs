use machvive_form::{Edit, Source, Widget};
use serde_json::{Value, json};

use crate::driver::Driver;

#[test]
fn each_case_sends_or_refuses_what_it_says() {
    for case in serde_json::from_str::<Vec<Value>>(include_str!("forms.json")).unwrap() {
        let mut form = Driver::new(&case["schema"]);
        for (pointer, entered) in case["fill"].as_object().unwrap() {
            match form.field(pointer).widget {
                Widget::Text(_) | Widget::Number(_) => form.fill(pointer, entered.as_str().unwrap()),
                _ => form.fill(pointer, &entered.to_string()),
            };
        }
        let refused: Vec<_> = form.review().problems.into_iter().map(|problem| problem.pointer).collect();
        assert_eq!(refused, Vec::from_iter(case["refuse"].as_str()), "{}", case["id"]);
        if refused.is_empty() {
            assert_eq!(form.value(), case["expect"], "{}", case["id"]);
        }
    }
}

#[test]
fn numbers_are_read_as_people_type_them() {
    let read = [(" 3 ", json!(3)), ("+3", json!(3)), ("007", json!(7)), (".5", json!(0.5)), ("-.5", json!(-0.5))];
    let more = [("5.", json!(5)), ("1e3", json!(1000.0)), ("0", json!(0)), ("−2", json!(-2)), ("1e300", json!(1e300))];
    for (typed, number) in read.into_iter().chain(more) {
        let mut form = Driver::with_x(json!({"type": "number"}));
        assert_eq!((form.fill("/x", typed).value(), form.problems()), (json!({"x": number}), vec![]), "{typed}");
    }
}

#[test]
fn what_is_no_exact_integer_is_refused_and_never_rounded() {
    let typed = ["-", ".", "1,5", "0x10", "NaN", "1e999", "1e20", "-9007199254740992", "3.0000000000000000001", "1 2"];
    for text in typed {
        let mut form = Driver::with_x(json!({"type": "integer"}));
        assert_eq!(form.fill("/x", text).problems().len(), 1, "{text}");
        assert_eq!(form.value(), json!({"x": text}));
    }
}

#[test]
fn json_that_cannot_be_sent_as_typed_blocks_sending() {
    for text in ["{", "[123456789012345678901234567890]"] {
        assert!(!Driver::with_x(json!({})).fill("/x", text).review().faithful, "{text}");
    }
    assert!(Driver::with_x(json!({})).fill("/x", r#"["\"123456789012345678901234567890"]"#).review().faithful);
}

#[test]
fn empty_values_and_null_take_one_action() {
    let cases = [
        (json!({"type": "string"}), Edit::Empty, json!("")),
        (json!({"type": "array"}), Edit::Empty, json!([])),
        (json!({"type": "object"}), Edit::Empty, json!({})),
        (json!({"type": ["integer", "null"]}), Edit::Null, Value::Null),
        (json!({"enum": ["a", null]}), Edit::Input("null".into()), Value::Null),
    ];
    for (schema, edit, sent) in cases {
        let mut form = Driver::with_x(schema);
        assert_eq!(form.edit("/x", edit).value(), json!({"x": sent}));
        assert_eq!(form.edit("/x", Edit::Clear).value(), json!({}));
    }
}

#[test]
fn an_untouched_field_shows_its_error_only_after_a_run_is_tried() {
    let mut form = Driver::new(&json!({"properties": {"x": {"type": "string"}}, "required": ["x"]}));
    assert_eq!(form.field("/x").error, None);
    form.form.reveal_errors();
    assert_eq!(form.field("/x").error.as_deref(), Some("Required."));
}

#[test]
fn invalid_input_is_loaded_as_it_is() {
    let schema = json!({"type": "object", "required": ["flag", "size", "box"], "additionalProperties": false, "properties": {
        "flag": {"type": "boolean"}, "size": {"type": "integer", "default": 2}, "box": {"type": "object"}}});
    let mut form = Driver::new(&schema);
    for value in [json!({}), json!({"flag": "yes", "size": [1], "box": 3, "other": null}), json!([1]), json!(null)] {
        assert_eq!(form.load(&value).value(), value);
        assert!(!form.problems().is_empty());
    }
    form.form.load(&json!({"flag": true}), Source::Draft, &*form.judge);
    assert_eq!(form.value(), json!({"flag": true, "size": 2, "box": {}}));
}
