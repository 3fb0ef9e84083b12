//! A run's findings as JUnit XML: a test suite for each flow, and a test case for each step.

use std::path::Path;

use machvive_model::replay::{Outcome, StepReport};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::print::details;
use super::results::{FlowResult, Results};
use crate::clock::duration;

pub fn write(results: &Results) -> String {
    let mut report = Report::new("machvive replay");
    report.add_test_suites(results.flows.iter().map(suite));
    // Writing to a string cannot fail.
    report.to_string().unwrap_or_default()
}

fn suite(flow: &FlowResult) -> TestSuite {
    let mut cases: Vec<_> = flow.steps.iter().zip(1..).map(|(step, number)| case(step, number)).collect();
    // A flow can fail with no failing step: it broke off, its steps were skipped, or it had nothing to compare.
    if flow.error.is_some() || (!flow.ok && flow.summary.different + flow.summary.missing == 0) {
        let kind = if flow.error.is_some() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        let cause = flow.error.as_ref().or(flow.notes.last()).map_or("Steps were skipped.", String::as_str);
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(xml(cause));
        cases.push(TestCase::new("replay", status));
    }
    let stem = Path::new(&flow.file).file_stem().unwrap_or_default().to_string_lossy();
    let class = flow.name.as_ref().map_or_else(|| stem.to_string(), |name| format!("{stem}.{name}"));
    cases.iter_mut().for_each(|case| case.classname = Some(xml(&class)));

    let mut suite = TestSuite::new(xml(&flow.title()));
    suite.set_time(duration(flow.duration_ms)).add_test_cases(cases);
    suite
}

fn case(step: &StepReport, number: usize) -> TestCase {
    let details = details(step);
    let mut status = match step.outcome {
        Outcome::Same => TestCaseStatus::success(),
        Outcome::Skipped => TestCaseStatus::skipped(),
        Outcome::Different | Outcome::Missing => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if step.outcome == Outcome::Skipped {
        status.set_message(xml(details.trim()));
    } else {
        let causes: Vec<_> =
            step.differences.iter().take(5).map(|it| it.message.as_ref().unwrap_or(&it.pointer).as_str()).collect();
        status.set_type(step.label()).set_message(xml(format!("{} {}", step.label(), causes.join(", ")).trim()));
        status.set_description(xml(&details));
    }
    let mut case = TestCase::new(xml(&format!("{number}. {}", step.heading.title)), status);
    case.set_time(duration(step.duration_ms));
    if step.outcome == Outcome::Same && !details.is_empty() {
        case.set_system_out(xml(&details));
    }
    case
}

/// The library drops colours and control characters, but not these two, which XML cannot hold either.
fn xml(text: &str) -> XmlString {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").into()
}
