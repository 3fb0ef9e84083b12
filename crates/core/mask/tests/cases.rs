//! Made-up, model-labelled calls: `secret` and `personal` text must not leave, and `keep` text must survive.

use machvive_mask::{GateOptions, Masker, Scope};
use machvive_model::Entry;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Case {
    name: String,
    tool: Option<String>,
    /// The member of the call that holds `value`.
    r#where: String,
    value: Value,
    secret: Option<String>,
    personal: Option<String>,
    keep: Option<String>,
}

impl Case {
    /// The part as the log keeps it, and as it leaves.
    fn run(&self) -> [String; 2] {
        let tool = self.tool.as_deref().unwrap_or("tool");
        let entry = json!({ "tool": tool, &self.r#where: self.value });
        let mut entry: Entry = serde_json::from_value(entry).unwrap();
        let mut masker = Masker::new([5; 16]);
        masker.mask_entry(&mut entry, &mut Scope::default().with_tool(tool));
        let logged = serde_json::to_string(&entry).unwrap();
        let mut gate = masker.gate(GateOptions::default());
        gate.learn_entry(tool, &logged);
        let exported = gate.entry(tool, &logged).into_inner();
        [logged, exported].map(|entry| serde_json::from_str::<Value>(&entry).unwrap()[&self.r#where].to_string())
    }
}

/// Prints each case that fails and the share of each label that passes, and gives the number of failures.
fn score(file: &str) -> usize {
    let cases: Vec<Case> = serde_json::from_str(file).unwrap();
    let holds = |json: &str, text: &str| json.contains(text) || json.contains(&machvive_model::json::escape(text));
    let mut tallies = [("secret", 0, 0), ("personal", 0, 0), ("keep", 0, 0)];
    for case in &cases {
        let [logged, exported] = case.run();
        let verdicts = [
            case.secret.as_ref().map(|text| !holds(&logged, text) && !holds(&exported, text)),
            case.personal.as_ref().map(|text| !holds(&exported, text)),
            case.keep.as_ref().map(|text| holds(&logged, text) && holds(&exported, text)),
        ];
        for ((label, passed, all), verdict) in tallies.iter_mut().zip(verdicts) {
            (*passed, *all) = (*passed + usize::from(verdict == Some(true)), *all + usize::from(verdict.is_some()));
            if verdict == Some(false) {
                println!("{label} fails: {}: {exported}", case.name);
            }
        }
    }
    tallies.iter().for_each(|(label, passed, all)| println!("{label}: {passed} of {all}"));
    tallies.iter().map(|(_, passed, all)| all - passed).sum()
}

#[test]
fn the_basic_cases_pass() {
    assert_eq!(score(include_str!("cases/basic.json")), 0);
}

#[test]
fn the_further_cases_pass() {
    assert_eq!(score(include_str!("cases/further.json")), 0);
}

#[test]
#[ignore = "scores the file that MASKING_CASES names"]
fn another_file() {
    score(&std::fs::read_to_string(std::env::var("MASKING_CASES").unwrap()).unwrap());
}
