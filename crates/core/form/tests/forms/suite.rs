//! Properties that hold for every schema of the official JSON Schema test suite, and of real tools.

#[expect(dead_code, reason = "the other tests use the rest of it")]
mod driver;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use driver::Driver;
use libtest_mimic::{Arguments, Trial};
use machvive_form::{Edit, Schema};
use serde_json::{Value, json};

/// Each test is reported as ignored where its cases are absent, which `#[test]` cannot decide at run time.
fn main() {
    macro_rules! trial {
        ($test:ident, $cases:literal) => {
            Trial::test(stringify!($test), || Ok($test())).with_ignored_flag(!cases($cases).exists())
        };
    }
    let trials = vec![
        trial!(every_instance_comes_back_unchanged, "json-schema-suite"),
        trial!(a_form_refuses_what_its_validator_refuses_and_only_inexact_integers_besides, "json-schema-suite"),
        trial!(whatever_is_entered_loads_back_unchanged, "json-schema-suite"),
        trial!(real_tools_get_valid_examples, "real-tools.json"),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn cases(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/cases").join(path)
}

fn read(path: PathBuf) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Each schema with its instances: as it is, and as the required property `x`, where any type has its own control.
fn groups() -> Vec<(Value, Vec<Value>)> {
    let folders = ["draft2020-12", "draft7"].map(|draft| cases(&format!("json-schema-suite/tests/{draft}")));
    let mut files: Vec<_> =
        folders.iter().flat_map(|at| fs::read_dir(at).unwrap()).map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut groups = Vec::new();
    for group in files.into_iter().flat_map(|file| read(file).as_array().unwrap().clone()) {
        let tests = group["tests"].as_array().unwrap();
        let instances = |wrap: fn(&Value) -> Value| tests.iter().map(|test| wrap(&test["data"])).collect();
        groups.push((group["schema"].clone(), instances(Value::clone)));
        let text = group["schema"].to_string();
        if !text.contains("$id") {
            let moved = text.replace(r##""$ref":"#/"##, r##""$ref":"#/properties/x/"##);
            let moved: Value = moved.replace(r##""$ref":"#""##, r##""$ref":"#/properties/x""##).parse().unwrap();
            groups.push((json!({"properties": {"x": moved}, "required": ["x"]}), instances(|data| json!({"x": data}))));
        }
    }
    groups
}

fn every_instance_comes_back_unchanged() {
    for (schema, instances) in groups() {
        let mut form = Driver::new(&schema);
        for instance in instances {
            assert_eq!(form.load(&instance).value(), instance, "{schema}");
        }
    }
}

fn a_form_refuses_what_its_validator_refuses_and_only_inexact_integers_besides() {
    for (schema, instances) in groups() {
        let mut form = Driver::new(&schema);
        for instance in instances {
            let Some(violations) = form.judge.violations("", &instance) else { continue };
            let problems = form.load(&instance).problems();
            if !problems.iter().any(|problem| problem.contains("Too large to send exactly")) {
                assert_eq!(problems.is_empty(), violations.is_empty(), "{schema} with {instance}: {problems:?}");
            }
        }
    }
}

fn whatever_is_entered_loads_back_unchanged() {
    let mut random = fastrand::Rng::with_seed(7);
    for (schema, _) in groups() {
        let mut form = Driver::new(&schema);
        form.example();
        for _ in 0..25 {
            let field = random.choice(form.review().fields).unwrap();
            let text = random.choice(["", "1", "a", "true", "null", "[]", "{"]).unwrap().to_owned();
            let edits = [Edit::Add, Edit::Open, Edit::Null, Edit::Empty, Edit::Clear, Edit::Remove, Edit::MoveUp];
            let entries = [Edit::Pick(random.usize(..3)), Edit::Rename(text.clone()), Edit::Input(text)];
            form.form.edit(field.id, random.choice([&edits[..], &entries].concat()).unwrap(), &*form.judge);
        }
        let entered = form.value();
        form.form.change_schema(Schema::parse(&schema.to_string()).unwrap(), &*form.judge);
        let ids: HashSet<_> = form.review().fields.iter().map(|field| field.id).collect();
        assert_eq!(ids.len(), form.review().fields.len(), "{schema}");
        assert_eq!(form.load(&entered).value(), entered, "{schema}");
    }
}

fn real_tools_get_valid_examples() {
    let path = cases("real-tools.json");
    for schema in read(path)["tools"].as_array().unwrap().iter().filter_map(|tool| tool.get("inputSchema")) {
        let mut form = Driver::new(schema);
        assert!(form.judge.violations("", &json!({})).is_some(), "{schema} does not compile");
        assert_eq!(form.example().problems(), [""; 0], "{schema} gave {}", form.value());
    }
}
