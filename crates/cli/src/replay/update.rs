//! `--update`: accepts today's behaviour into the files.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use machvive_mask::{Cleared, Gate};
use machvive_model::Recording;
use machvive_report::Format;

use super::print;
use super::results::{FlowResult, Results};
use super::runner::{Print, Runner};
use super::suite::{File, Flow, Suite};
use crate::files;
use crate::masking::PersonalOption;

/// A flow after its two runs.
struct Update {
    /// How the first run differed from the file. It is `ok` if that can be accepted.
    result: Cleared<FlowResult>,
    /// The flow as it is today, with a rule for each thing that varies.
    recording: Option<Recording>,
}

pub fn run(suite: &Suite, runner: &Runner, jobs: usize, print: Print) -> Result<Cleared<Results>> {
    let mut updates = Vec::new();
    let schedule = runner.choices.schedule(suite, jobs);
    schedule.run(
        |turn| {
            let flow = &suite.flows[turn.flow];
            turn.wait();
            schedule.undisturbed(turn.flow, || run_twice(flow, &suite.files[flow.file], runner))
        },
        |update| {
            print(update.result.as_ref().map(print::flow))?;
            updates.push(update);
            Ok(())
        },
    )?;

    for (index, file) in suite.files.iter().enumerate() {
        let own = suite.flows.iter().zip(&updates).filter(|(flow, _)| flow.file == index);
        let flows: Option<Vec<_>> = own.map(|(_, update)| update.recording.as_ref()).collect();
        let (mut gate, name) = (gate_for(file, runner), file.path.display());
        let line = match flows.map(|flows| merge(&file.recording, &flows)) {
            None => format!("{name} is left as it was: a flow in it did not run whole.\n"),
            Some(merged) if merged == file.recording => format!("{name} is up to date.\n"),
            Some(merged) => {
                files::write(&file.path, &gate.recording(merged).map(|it| format_of(&file.path).write(&it)))?;
                format!("{name} is updated.\n")
            }
        };
        print(gate.text(&line))?;
    }
    Ok(Results::of(updates.into_iter().map(|update| update.result).collect()))
}

fn run_twice(flow: &Flow, file: &File, runner: &Runner) -> Result<Update> {
    let ran_whole = |run: &FlowResult| run.error.is_none() && run.summary.missing + run.summary.skipped == 0;
    let mut first = runner.choices.plan(flow, true);
    let result = runner.run(flow, &mut first, None, None)?;
    if !ran_whole(&result) {
        return Ok(Update { result, recording: None });
    }

    // The second run gets what the file will hold, stand-ins included.
    let recording = gate_for(file, runner).recording(first.updated(&flow.recording)).into_inner();
    let mut today = Flow { recording, ..flow.clone() };
    let mut second = runner.choices.plan(&today, false);
    let again = runner.run(&today, &mut second, None, None)?;
    let unstable = second.unstable();
    unstable.iter().for_each(|rule| second.ignore(rule.clone()));
    if !ran_whole(&again) || !second.verdict().ok {
        let result = again.map(|mut again| {
            again.notes.push("This is the second run, which cannot be made to agree with the first.".to_owned());
            again
        });
        return Ok(Update { result, recording: None });
    }

    let rules: Vec<_> = unstable.iter().map(ToString::to_string).collect();
    let mut gate = runner.gate_for(flow, &first);
    let notes = rules.iter().map(|rule| gate.text(&format!("{rule} differed between two runs, and is now ignored.")));
    let result = result.zip(notes.collect::<Cleared<Vec<_>>>()).map(|(mut result, notes)| {
        result.notes.extend(notes);
        FlowResult { ok: true, ..result }
    });
    today.recording.ignore.extend(runner.choices.ignore.iter().map(ToString::to_string).chain(rules));
    Ok(Update { result, recording: Some(today.recording) })
}

/// A file that was saved with its personal data keeps it: with stand-ins, its flows might not run.
fn gate_for(file: &File, runner: &Runner) -> Gate {
    let cleared = |keep_personal| {
        PersonalOption { keep_personal }.gate(&runner.choices.key.masker()).recording(file.recording.clone())
    };
    let keep_personal = runner.choices.personal.keep_personal || cleared(false) != cleared(true);
    PersonalOption { keep_personal }.gate(&runner.choices.key.masker())
}

/// The whole file, with these of its flows as they are now.
fn merge(file: &Recording, flows: &[&Recording]) -> Recording {
    let mut merged = file.clone();
    let entries: HashMap<_, _> = flows.iter().flat_map(|it| &it.entries).map(|entry| (&entry.id, entry)).collect();
    for entry in &mut merged.entries {
        entries.get(&entry.id).inspect(|today| entry.clone_from(today));
    }
    for flow in &mut merged.flows {
        flows.iter().flat_map(|it| &it.flows).find(|today| today.id == flow.id).inspect(|today| flow.clone_from(today));
    }
    for rule in flows.iter().flat_map(|it| &it.ignore) {
        if !merged.ignore.contains(rule) {
            merged.ignore.push(rule.clone());
        }
    }
    merged
}

fn format_of(path: &Path) -> Format {
    match path.extension().and_then(|ending| ending.to_str()) {
        Some("html" | "htm") => Format::Html,
        Some("md") => Format::Markdown,
        _ => Format::Json,
    }
}
