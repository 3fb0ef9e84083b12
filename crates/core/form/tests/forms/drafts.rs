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
fn a_property_that_the_schema_lost_is_dropped_and_one_that_the_user_named_stays() {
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
