use machvive_form::{Draft, Edit, NoJudge, Widget};
use serde_json::{Value, json};

use crate::driver::Driver;

fn two_lists() -> Value {
    let list = |kind: &str| json!({"type": "array", "items": {"type": kind}});
    json!({"properties": {"x": {"anyOf": [list("string"), list("integer")]}}})
}

#[test]
fn a_draft_keeps_its_branch_even_if_the_value_fits_another_better() {
    let mut form = Driver::new(&two_lists());
    form.edit("/x", Edit::Pick(1)).edit("/x", Edit::Add).fill("/x/0", "4x");
    assert_eq!(form.reload(&two_lists()).field("/x/0").widget, Widget::Number("4x".into()));
}

#[test]
fn a_bare_value_finds_its_branch_once_the_judge_arrives() {
    let mut form = Driver::new(&two_lists());
    form.form.restore(&Draft { value: json!({"x": [4]}), ..Draft::default() }, &NoJudge);
    form.form.rejudge(&*form.judge);
    assert_eq!(form.field("/x/0").widget, Widget::Number("4".into()));
}

#[test]
fn a_property_that_the_schema_lost_is_not_sent_and_one_that_the_user_named_stays() {
    let text = json!({"type": "string"});
    let condition = json!({"required": ["a"]});
    for rest in [
        json!({}),
        json!({"dependentRequired": {"a": ["b"]}}),
        json!({"additionalProperties": true}),
        json!({"if": condition, "then": {"properties": {"b": text}}}),
    ] {
        let schema = |properties: Value| {
            let mut schema = rest.clone();
            schema["properties"] = properties;
            schema
        };
        let mut form = Driver::new(&schema(json!({"a": text, "gone": text})));
        form.load(&json!({"a": "1", "b": "2", "gone": "3", "own": 4}));
        let (later, kept) = (schema(json!({"a": text})), json!({"a": "1", "b": "2", "own": 4}));
        assert_eq!(form.reload(&later).value(), kept, "{rest}");
        assert_eq!(form.change_schema(&later).value(), kept, "{rest}");
    }
}

#[test]
fn fields_keep_their_ids_and_their_unfinished_text_under_another_schema() {
    let mut schema = json!({"properties": {"n": {"type": "number"}, "any": {}, "map": {"type": "object"}}});
    let mut form = Driver::new(&schema);
    form.fill("/n", "1.").fill("/any", "[1, ").edit("/map", Edit::Add).edit("/map/", Edit::Rename("ke".into()));
    let state = |form: &Driver| ["/n", "/any", "/map/ke"].map(|at| (form.field(at).id, form.field(at).widget));
    let before = state(&form);
    schema["properties"].as_object_mut().unwrap().shift_insert(0, "first".into(), json!({"type": "string"}));
    assert_eq!(state(form.change_schema(&schema)), before);
}

#[test]
fn a_property_that_the_schema_lost_comes_back_with_it() {
    let schema = |inner: Value| json!({"properties": {"box": {"type": "object", "properties": inner}}});
    let (with, without) = (schema(json!({"n": {"type": "integer"}, "a": {}})), schema(json!({"a": {}})));
    let mut form = Driver::new(&with);
    form.fill("/box/n", "4");
    let away = form.reload(&without).reload(&without);
    assert_eq!(away.value(), json!({}));
    assert_eq!(away.reload(&with).value(), json!({"box": {"n": 4}}));
    assert_eq!(form.change_schema(&without).change_schema(&with).value(), json!({"box": {"n": 4}}));
}

#[test]
fn a_field_whose_condition_does_not_hold_is_kept_and_not_sent() {
    let text = json!({"type": "string"});
    let schema = json!({
        "properties": {"by": text},
        "if": {"properties": {"by": {"const": "post"}}, "required": ["by"]},
        "then": {"properties": {"zip": text}},
    });
    let mut form = Driver::new(&schema);
    let mut form = form.fill("/by", "post").fill("/zip", "8000").fill("/by", "hand").reload(&schema);
    assert_eq!(form.value(), json!({"by": "hand"}));
    assert_eq!(form.fill("/by", "post").value(), json!({"by": "post", "zip": "8000"}));
}

#[test]
fn a_branch_that_was_left_keeps_its_input() {
    let mut form = Driver::new(&two_lists());
    form.edit("/x", Edit::Add).fill("/x/0", "tea").edit("/x", Edit::Pick(1)).edit("/x", Edit::Add).fill("/x/0", "4");
    let mut form = form.reload(&two_lists()).reload(&two_lists());
    assert_eq!(form.value(), json!({"x": [4]}));
    assert_eq!(form.edit("/x", Edit::Pick(0)).value(), json!({"x": ["tea"]}));
}

#[test]
fn json_that_cannot_be_parsed_comes_back_as_typed() {
    let schema = json!({"properties": {"any": {}, "rows": {"type": "array", "items": {}}, "text": {}}});
    let mut form = Driver::new(&schema);
    form.fill("/any", "[1, ").edit("/rows", Edit::Add).fill("/rows/0", "{").fill("/text", "\"[1, \"");
    let widgets = |form: &Driver| ["/any", "/rows/0", "/text"].map(|at| form.field(at).widget);
    assert_eq!(widgets(&form.reload(&schema)), widgets(&form));
}
