//! A replay's findings as JUnit XML: a test case for each step.

use std::fmt::Write;
use std::path::Path;

use anstream::adapter::strip_str;
use machvive_replay::{Outcome, Report};

use super::print::details;
use crate::output::Plain;

pub fn write(file: &Path, report: &Report) -> String {
    let mut cases = String::new();
    for (step, number) in report.steps.iter().zip(1..) {
        let details = escape(&strip_str(&details(step)).to_string());
        let pointers: Vec<_> = step.differences.iter().take(5).map(|change| change.pointer.as_str()).collect();
        let body = match step.outcome {
            Outcome::Same if details.is_empty() => String::new(),
            Outcome::Same => format!("<system-out>{details}</system-out>"),
            Outcome::Skipped => format!("<skipped message=\"{}\"/>", details.trim()),
            Outcome::Different | Outcome::Missing => {
                let message = escape(format!("{} {}", step.label(), pointers.join(", ")).trim());
                format!("<failure type=\"{}\" message=\"{message}\">{details}</failure>", step.label())
            }
        };
        cases += &case(file, &format!("{number}. {}", step.tool), step.duration_ms, &body);
    }
    let (totals, mut counts) = (report.summary, format!("tests=\"{}\"", report.steps.len()));
    let _ = write!(
        counts,
        " failures=\"{}\" errors=\"0\" skipped=\"{}\"",
        totals.different + totals.missing,
        totals.skipped
    );
    suite(file, &counts, &cases)
}

/// What stands in the file until the replay ends, so that CI never reads an earlier run's result.
pub fn unfinished(file: &Path, message: &str) -> String {
    let case = case(file, "replay", 0.0, &format!("<error message=\"{}\"/>", escape(message)));
    suite(file, r#"tests="1" failures="0" errors="1" skipped="0""#, &case)
}

fn case(file: &Path, name: &str, milliseconds: f64, body: &str) -> String {
    let (class, name) = (escape(&file.file_stem().unwrap_or_default().to_string_lossy()), escape(name));
    format!(
        "    <testcase classname=\"{class}\" name=\"{name}\" time=\"{:.3}\">{body}</testcase>\n",
        milliseconds / 1000.0
    )
}

fn suite(file: &Path, counts: &str, cases: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"machvive replay\" {counts}>\n  \
         <testsuite name=\"{}\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n",
        escape(&file.to_string_lossy())
    )
}

/// XML has no way to write control characters, U+FFFE or U+FFFF.
fn escape(text: &str) -> String {
    let text = Plain(text).to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}
