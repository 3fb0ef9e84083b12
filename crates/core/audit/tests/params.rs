use machvive_audit::{RulesOff, audit_tools};
use serde_json::{Value, json};

fn found(schema: &Value) -> Vec<String> {
    let tool = json!({ "name": "book", "description": "Books a seat.", "inputSchema": schema });
    let findings = audit_tools(&[tool], &RulesOff::default());
    let place = |place: &str| place.replace("/inputSchema", "").replace("/properties/name", "");
    findings.iter().map(|finding| format!("{} {}", finding.rule, place(&finding.place)).trim().to_owned()).collect()
}

/// The findings for an optional param with this schema.
fn in_param(schema: &Value) -> String {
    found(&json!({ "properties": { "name": schema }, "$defs": { "small": { "maximum": 3 } } })).join(", ")
}

#[test]
fn a_default_or_an_example_must_fit_its_schema() {
    let cases = [
        (json!({ "type": "integer", "default": "10" }), "/default"),
        (json!({ "enum": ["asc", "desc"], "default": "ASC" }), "/default"),
        (json!({ "$ref": "#/$defs/small", "example": 4 }), "/example"),
        (json!({ "pattern": "^\\d+$", "examples": ["1", "x"] }), "/examples/1"),
        (json!({ "items": { "type": "string" }, "default": [1] }), "/default/0"),
    ];
    for (schema, place) in cases {
        assert_eq!(in_param(&schema), format!("example-breaks-schema {place}"), "{schema}");
    }
    for default in [json!(null), json!(2), json!("[masked:0123456789ab]")] {
        assert_eq!(in_param(&json!({ "type": "integer", "default": default })), "");
    }
}

#[test]
fn an_example_in_a_description_must_fit_too() {
    let time = json!({ "type": "string", "pattern": "^[1-12]:[0-5][0-9] (AM|PM)$" });
    let code = json!({ "type": "string", "pattern": "^[A-Z]{3}$" });
    let (number, codes) = (json!({ "type": "number", "maximum": 2000 }), json!({ "type": "array", "items": code }));
    let date = json!({ "type": "string", "format": "date" });
    let cases = [
        (&time, "The start (e.g., '8:30 PM').", true),
        (&time, "The start, e.g. 8:30 PM.", true),
        (&time, "The start, such as “1:30 PM” or “8:30 PM”.", true),
        (&time, "The start (e.g., '1:30 PM').", false),
        (&time, "The start, e.g. HH:MM AM.", false),
        (&code, "Example: 'RIO' for 'Rio de Janeiro'", false),
        (&code, "An airport, for example the nearest one.", false),
        (&code, "An airport (e.g. LHR, EGLL)", true),
        (&codes, "Airports, e.g. 'LHR', 'JFK'.", false),
        (&codes, "Airports, e.g. `[\"LHR\"]`.", false),
        (&codes, "Airports, e.g. `[\"lhr\"]`.", true),
        (&number, "The index (e.g. 0, first, 3rd etc.)", true),
        (&number, "The price (e.g. 5000).", true),
        (&number, "The price (e.g. 1.5, 20, or 1,000 at most).", false),
        (&number, "An amount of a unit such as 'kg'.", false),
        (&date, "The day, e.g. '01/02/2027'.", true),
        (&date, "The day, e.g. 2027-02-01.", false),
    ];
    for (schema, description, is_wrong) in cases {
        let mut schema = schema.clone();
        schema["description"] = description.into();
        let expected = if is_wrong { "example-breaks-schema /description" } else { "" };
        assert_eq!(in_param(&schema), expected, "{description}");
    }
}

#[test]
fn a_contradiction_is_an_error_where_every_call_meets_it() {
    let cases = [
        json!({ "type": "number", "minimum": 5, "maximum": 1 }),
        json!({ "type": "number", "exclusiveMinimum": 1, "maximum": 1 }),
        json!({ "type": "integer", "minimum": 1.2, "maximum": 1.8 }),
        json!({ "multipleOf": 10, "minimum": 1, "maximum": 9 }),
        json!({ "$ref": "#/$defs/small", "minimum": 4 }),
        json!({ "minLength": 3, "maxLength": 2 }),
        json!({ "allOf": [{ "minItems": 3 }, { "maxItems": 2 }] }),
        json!({ "allOf": [{ "type": "string" }, { "type": ["number", "null"] }] }),
        json!({ "type": "string", "enum": [1, 2] }),
        json!({ "enum": [] }),
        json!({ "const": "a", "enum": ["b"] }),
        json!({ "pattern": "/^[a-z]+$/" }),
        json!({ "oneOf": [{ "type": "string" }, { "type": "string" }] }),
        json!({ "allOf": [{ "additionalProperties": false }, { "properties": { "q": {} }, "required": ["q"] }] }),
    ];
    for schema in cases {
        assert_eq!(in_param(&schema), "unsatisfiable-param", "{schema}");
        let defs = json!({ "small": { "maximum": 3 } });
        let required = json!({ "properties": { "name": schema }, "required": ["name"], "$defs": defs });
        assert_eq!(found(&required), ["unsatisfiable-schema"], "{schema}");
    }
    let in_branch = json!({ "anyOf": [{ "minimum": 2, "maximum": 1 }, { "type": "string" }] });
    let required = json!({ "properties": { "name": in_branch }, "required": ["name"] });
    assert_eq!(found(&required), ["unsatisfiable-param /anyOf/0"]);
}

#[test]
fn a_schema_that_something_fits_passes() {
    let cases = [
        json!({ "type": "integer", "minimum": 1, "maximum": 1 }),
        json!({ "type": "integer", "exclusiveMinimum": 1, "maximum": 2 }),
        json!({ "multipleOf": 0.1, "minimum": 0.3, "maximum": 0.3 }),
        json!({ "allOf": [{ "type": "number" }, { "type": "integer" }] }),
        json!({ "anyOf": [{ "type": "string" }, { "minimum": 5 }, { "type": "null", "maximum": 1 }] }),
        json!({ "type": "string", "enum": ["a", null] }),
        json!({ "pattern": "/[a-z]+/" }),
        json!(false),
    ];
    for schema in cases {
        assert_eq!(in_param(&schema), "", "{schema}");
    }
}

#[test]
fn a_param_needs_words_only_where_its_name_and_schema_say_too_little() {
    let cases = [
        ("style", json!({ "enum": ["Classic", "BBQ"] }), false),
        ("parts", json!({ "items": { "enum": ["legs", "tickets"] } }), false),
        ("all", json!({ "type": "boolean" }), false),
        ("from", json!({ "type": "string", "format": "date" }), false),
        ("searchQuery", json!({ "type": "string" }), false),
        ("mode", json!({ "enum": [1, 2] }), true),
        ("item_id", json!({ "type": "string" }), true),
        ("duration", json!({ "type": "integer", "format": "int32" }), true),
    ];
    for (name, schema, needs_words) in cases {
        let expected = needs_words.then(|| format!("undescribed-param /properties/{name}"));
        assert_eq!(found(&json!({ "properties": { name: schema } })), Vec::from_iter(expected));
    }
}

#[test]
fn choices_belong_in_enum_and_examples_cost_no_length() {
    let described = |text: &str| in_param(&json!({ "type": "string", "description": text }));
    assert_eq!(described("One of 'asc' or 'desc'."), "choices-in-prose");
    assert_eq!(described("The verb: 'GET' | 'PUT'"), "choices-in-prose");
    assert_eq!(described("A comma-separated list. Allowed values: 'id', 'name'."), "");
    assert_eq!(described("A city (e.g., 'Seattle', 'Austin', 'Miami')."), "");
    assert_eq!(described("The user's name, or their friend's."), "");
    assert_eq!(described(&format!("{}. For example, {}.", "x".repeat(140), "y".repeat(99))), "");
}
