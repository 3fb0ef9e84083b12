use machvive_form::json::JsonError;
use machvive_form::{MAX_FIELDS, MAX_ROWS, Schema, Widget};
use machvive_schema::CompiledSchema;
use serde_json::{Map, Value, json};

use crate::driver::Driver;

fn nested(levels: usize) -> Value {
    (0..levels).fold(json!({"type": "string"}), |inner, _| json!({"type": "object", "properties": {"a": inner}}))
}

#[test]
fn sixty_four_levels_are_drawn_and_more_are_refused() {
    let pointer = "/a".repeat(64);
    assert_eq!(Driver::new(&nested(64)).fill(&pointer, "deep").value().pointer(&pointer), Some(&json!("deep")));
    assert_eq!(Schema::parse(&nested(65).to_string()).unwrap_err(), JsonError::TooDeep);
    assert_eq!(Schema::parse(&"[".repeat(1_000_000)).unwrap_err(), JsonError::TooDeep);
}

#[test]
fn a_schema_over_five_megabytes_is_refused() {
    assert_eq!(Schema::parse(&json!({"title": "a".repeat(5 << 20)}).to_string()).unwrap_err(), JsonError::TooLarge);
}

#[test]
fn references_that_multiply_are_folded() {
    let level = |depth: usize| {
        let members = (0..10).map(|name| (name.to_string(), json!({"$ref": format!("#/$defs/{}", depth + 1)})));
        (depth.to_string(), json!({"properties": members.collect::<Map<_, _>>()}))
    };
    let definitions: Map<_, _> = (0..30).map(level).chain([("30".into(), json!({"type": "string"}))]).collect();
    let form = Driver::new(&json!({"$ref": "#/$defs/0", "$defs": definitions}));
    assert!(form.review().fields.len() < 2 * MAX_FIELDS);
}

#[test]
fn a_very_long_list_is_edited_as_json() {
    let value = json!({"x": vec![1; MAX_ROWS + 1]});
    let mut form = Driver::with_x(json!({"type": "array", "items": {"type": "integer"}}));
    assert_eq!(form.load(&value).value(), value);
    assert!(matches!(form.field("/x").widget, Widget::Json(_)));
}

#[test]
fn a_schema_that_cannot_judge_says_why() {
    let cases = [
        (json!({"properties": {"a": {"$ref": "https://example.com/a.json"}}}), "refers to https://example.com/a.json"),
        (json!({"$ref": "#/$defs/gone"}), "leads nowhere"),
        (json!({"properties": {"a": {"minLength": "3"}}}), "malformed at #/properties/a/minLength"),
        (json!({"properties": {"a": {"type": "text"}}}), "malformed at #/properties/a/type"),
    ];
    for (schema, expected) in cases {
        let message = CompiledSchema::new(&schema.to_string()).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
