use machvive_form::{Edit, Form, NoJudge, Schema, Source, Widget};
use serde_json::{Value, json};

use crate::driver::Driver;

#[test]
fn rows_are_added_moved_and_removed() {
    let mut form = Driver::with_x(json!({"type": "array", "items": {"type": "integer"}, "maxItems": 3}));
    form.edit("/x", Edit::Add).edit("/x", Edit::Add).edit("/x", Edit::Add).fill("/x/0", "1").fill("/x/2", "3");
    assert_eq!(form.problems(), ["/x/1 Required."]);
    assert_eq!(form.field("/x").widget, Widget::List { can_add: false });
    assert_eq!(form.edit("/x/1", Edit::Remove).edit("/x/1", Edit::MoveUp).value(), json!({"x": [3, 1]}));
    assert_eq!(form.edit("/x/0", Edit::Remove).edit("/x/0", Edit::Remove).value(), json!({}));
}

#[test]
fn a_tuple_has_a_control_for_each_place_in_either_draft() {
    for keyword in ["prefixItems", "items"] {
        let mut form = Driver::with_x(json!({"type": "array", keyword: [{"type": "string"}, {"type": "number"}]}));
        assert_eq!(form.fill("/x/1", "2").problems(), ["/x/0 Required."]);
        assert_eq!(form.fill("/x/0", "a").value(), json!({"x": ["a", 2]}));
    }
}

#[test]
fn distinct_choices_are_ticked() {
    let mut form = Driver::with_x(json!({"type": "array", "items": {"enum": [1, "b", 3]}, "uniqueItems": true}));
    for json in ["3", "1", "\"b\"", "1"] {
        form.edit("/x", Edit::Toggle(json.into()));
    }
    assert_eq!(form.value(), json!({"x": [3, "b"]}));
}

#[test]
fn an_entry_takes_the_control_of_its_name() {
    let patterns = json!({"^s_": {"type": "string"}, "^n_": {"type": "number"}});
    let mut form = Driver::with_x(json!({"patternProperties": patterns, "additionalProperties": false}));
    assert_eq!(form.edit("/x", Edit::Add).value(), json!({}));
    form.edit("/x/", Edit::Rename("n_a".into())).fill("/x/n_a", "4");
    assert_eq!(form.value(), json!({"x": {"n_a": 4}}));
    form.edit("/x", Edit::Add).fill("/x/", "b");
    assert_eq!(form.problems(), ["/x/ Give this property a name."]);
    form.edit("/x/", Edit::Rename("other".into()));
    assert_eq!(form.problems(), ["/x/other The schema has no such property."]);
    assert!(!form.edit("/x/other", Edit::Rename("n_a".into())).review().faithful);
}

fn payment() -> Value {
    let way = |kind: &str, detail: &str| {
        json!({"type": "object", "required": ["kind", detail], "properties": {
            "kind": {"const": kind}, "note": {"type": "string"}, detail: {"type": "string", "minLength": 3}}})
    };
    json!({"oneOf": [way("cash", "till"), way("bank", "branch")]})
}

#[test]
fn a_union_sends_the_picked_branch_and_remembers_the_others() {
    let mut form = Driver::with_x(payment());
    assert_eq!(form.union("/x").widget, Widget::Union { labels: vec!["cash".into(), "bank".into()], chosen: None });
    assert_eq!(form.value(), json!({}));
    form.fill("/x/till", "north").fill("/x/note", "soon").edit("/x", Edit::Pick(1));
    assert_eq!(form.value(), json!({"x": {"kind": "bank", "note": "soon"}}));
    assert_eq!(form.problems(), ["/x/branch Required."]);
    assert_eq!(form.fill("/x/branch", "a").problems(), ["/x/branch Must have at least 3 characters."]);
    assert_eq!(form.edit("/x", Edit::Pick(0)).value(), json!({"x": {"kind": "cash", "note": "soon", "till": "north"}}));
}

#[test]
fn an_optional_union_shows_a_choice_only_once_it_sends_one() {
    let mut form = Driver::with_x(payment());
    assert!(matches!(form.field("/x/kind").widget, Widget::Select { chosen, .. } if chosen.is_empty()));
    assert_eq!(form.edit("/x", Edit::Pick(0)).value(), json!({"x": {"kind": "cash"}}));
    assert!(matches!(form.union("/x").widget, Widget::Union { chosen: Some(0), .. }));

    let mut form = Driver::with_x(json!({"anyOf": [{"const": "cash"}, {"type": "integer"}]}));
    assert_eq!(form.edit("/x", Edit::Pick(0)).value(), json!({"x": "cash"}));
}

#[test]
fn text_that_misses_its_format_is_warned_of_and_sent() {
    let mut form = Driver::with_x(json!({"type": "string", "format": "date"}));
    let warning = form.fill("/x", "2027-02-31").field("/x").warning;
    assert_eq!(warning.as_deref(), Some("Does not fit the format date, as in 2030-01-15."));
    assert!(form.problems().is_empty());
    assert_eq!(form.fill("/x", "2027-02-28").field("/x").warning, None);
}

#[test]
fn an_unfinished_value_finds_its_branch() {
    let mut form = Driver::with_x(payment());
    assert!(form.load(&json!({"x": {"kind": "bank"}})).has("/x/branch"));
}

#[test]
fn errors_of_a_union_without_constants_go_to_the_picked_branch() {
    let branch = |name: &str| json!({"properties": {name: {"type": "integer", "maximum": 5}}, "required": [name]});
    let mut form = Driver::with_x(json!({"anyOf": [branch("a"), branch("b")]}));
    assert_eq!(form.edit("/x", Edit::Pick(1)).fill("/x/b", "9").problems(), ["/x/b Must be at most 5."]);
}

#[test]
fn a_list_of_types_is_a_union() {
    let mut form = Driver::with_x(json!({"type": ["string", "integer"]}));
    assert_eq!(form.fill("/x", "7").value(), json!({"x": "7"}));
    assert_eq!(form.edit("/x", Edit::Pick(1)).fill("/x", "7").value(), json!({"x": 7}));
}

#[test]
fn a_union_of_bare_requirements_needs_no_picker() {
    let text = json!({"type": "string"});
    let either = json!([{"required": ["id"]}, {"required": ["name"]}]);
    let mut form = Driver::new(&json!({"properties": {"id": text, "name": text}, "anyOf": either}));
    assert_eq!(form.problems(), [r#" Needs "id" or "name"."#]);
    assert!(form.fill("/name", "a").problems().is_empty());
}

#[test]
fn all_of_and_chained_references_merge() {
    let mut form = Driver::new(&json!({"$ref": "#/definitions/a%20b", "definitions": {
        "a b": {"allOf": [{"$ref": "#/definitions/c"}, {"properties": {"n": {"maximum": 3}}, "required": ["n"]}]},
        "c": {"$ref": "#/definitions/d"},
        "d": {"properties": {"n": {"type": "integer"}}}}}));
    assert_eq!(form.fill("/n", "4").problems(), ["/n Must be at most 3."]);
}

#[test]
fn a_recursive_object_opens_on_demand() {
    let mut form = Driver::new(&json!({"properties": {"name": {"type": "string"}, "next": {"$ref": "#"}}}));
    assert_eq!(form.field("/next").widget, Widget::Folded);
    form.edit("/next", Edit::Open);
    assert_eq!(form.field("/next/next").widget, Widget::Folded);
    assert_eq!(form.fill("/next/name", "b").value(), json!({"next": {"name": "b"}}));
}

fn address() -> Value {
    json!({"properties": {"country": {"enum": ["US", "NL"]}},
        "if": {"properties": {"country": {"const": "US"}}, "required": ["country"]},
        "then": {"properties": {"zip": {"type": "integer"}}, "required": ["zip"]},
        "else": {"properties": {"postcode": {"type": "string"}}}})
}

#[test]
fn conditional_members_come_and_go_and_keep_their_values() {
    let mut form = Driver::new(&address());
    assert!(!form.fill("/postcode", "1011").has("/zip"));
    assert_eq!(form.fill("/country", "\"US\"").value(), json!({"country": "US"}));
    assert_eq!(form.problems(), ["/zip Required."]);
    assert_eq!(form.fill("/country", "\"NL\"").value(), json!({"country": "NL", "postcode": "1011"}));
}

#[test]
fn conditions_apply_once_the_judge_arrives() {
    let mut form = Driver::new(&address());
    form.form = Form::new(Schema::parse(&address().to_string()).unwrap(), &NoJudge);
    form.form.load(&json!({"country": "US", "zip": 5}), Source::Draft, &NoJudge);
    form.form.rejudge(&*form.judge);
    assert_eq!(form.field("/zip").widget, Widget::Number("5".into()));
}

#[test]
fn dependent_members_follow_their_trigger() {
    let text = json!({"type": "string"});
    let mut form = Driver::new(&json!({"properties": {"gift": text, "to": text},
        "dependentRequired": {"gift": ["to"]}, "dependentSchemas": {"to": {"properties": {"card": text}}}}));
    assert_eq!(form.fill("/gift", "kite").problems(), ["/to Required."]);
    assert!(!form.has("/card") && form.fill("/to", "Ada").has("/card"));
}

#[test]
fn examples_are_valid() {
    let schemas = [
        json!({"type": "string", "pattern": "^[A-F][0-9]{2}$"}),
        json!({"type": "string", "pattern": "^[0-9]+$", "minLength": 6}),
        json!({"type": "string", "maxLength": 2, "default": "too long"}),
        json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.01}),
        json!({"type": "number", "minimum": 0.25, "multipleOf": 0.1}),
        json!({"type": "integer", "maximum": -3, "multipleOf": 2}),
        json!({"type": "array", "items": {"type": "string"}, "minItems": 30, "uniqueItems": true}),
        json!({"type": "object", "additionalProperties": {"type": "boolean"}, "minProperties": 2}),
        json!({"properties": {"a": {}, "b": {}}, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        json!({"type": "object", "properties": {"more": {"type": "array", "items": {"$ref": "#"}}}}),
        json!({"anyOf": [{"$ref": "#"}, {"type": "null"}]}),
        payment(),
        address(),
    ];
    for schema in schemas {
        let mut form = Driver::new(&json!({"type": "object", "properties": {"x": schema}, "required": ["x"]}));
        assert_eq!(form.example().problems(), [""; 0], "{schema} gave {}", form.value());
    }
}
