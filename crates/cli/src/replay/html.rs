//! A run's findings as one page with no script.

use std::fmt::{self, Write};

use machvive_model::replay::{Outcome, StepReport};
use machvive_report::html::{Escaped, STYLES};

use super::print::{self, Evidence};
use super::results::{FlowResult, Results};
use crate::audit::report::count;
use crate::clock;

const OWN_STYLES: &str = include_str!("html.css");

pub fn write(results: &Results) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = page(&mut out, results);
    out
}

fn page(out: &mut String, results: &Results) -> fmt::Result {
    let (failed, passed): (Vec<_>, Vec<_>) = results.flows.iter().partition(|flow| !flow.ok);
    let all = count(results.flows.len(), "flow");
    let title = if failed.is_empty() { format!("{all} passed") } else { format!("{} of {all} failed", failed.len()) };
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{title}</title>\n<style>\n{STYLES}{OWN_STYLES}</style>\n<main>\n<p class=\"kind\">WebMCP replay</p>\n\
         <h1>{title}</h1>\n<dl><dt>Steps</dt><dd>{}</dd><dt>Finished</dt><dd>{}</dd></dl>",
        print::counts(results.summary()),
        clock::now()
    )?;
    if results.flows.iter().any(|flow| !flow.screenshots.is_empty()) {
        *out += "<p class=\"note\">Screenshots hide secret inputs, and are otherwise unmasked. \
                 Look at them before you share this file.</p>\n";
    }
    failed.into_iter().chain(passed).try_for_each(|it| flow(out, it))?;
    writeln!(out, "</main>\n</html>")
}

fn flow(out: &mut String, flow: &FlowResult) -> fmt::Result {
    let (class, label) = if flow.ok { ("ok", "passed") } else { ("error", "failed") };
    writeln!(out, "<h2>{} <span class=\"badge {class}\">{label}</span></h2>", Escaped(&flow.title()))?;
    for note in flow.error.iter().chain(&flow.notes) {
        writeln!(out, "<p class=\"note\">{}</p>", Escaped(note))?;
    }
    for (index, report) in flow.steps.iter().enumerate() {
        step(out, index + 1, report, flow.screenshots.get(&index))?;
    }
    for (heading, lines) in flow.requests.iter().flat_map(print::request_lists) {
        let lines = Escaped(&lines.join("\n")).to_string();
        writeln!(
            out,
            "<details><summary>{heading}</summary><div><section><pre>{lines}</pre></section></div></details>"
        )?;
    }
    Ok(())
}

fn step(out: &mut String, number: usize, step: &StepReport, screenshot: Option<&String>) -> fmt::Result {
    let (class, open) = match step.outcome {
        Outcome::Same => (" ok", ""),
        Outcome::Skipped => ("", ""),
        Outcome::Different | Outcome::Missing => (" error", " open"),
    };
    let tag = if step.heading.tool.is_some() { "b" } else { "span" };
    write!(
        out,
        "<details{open}><summary><span class=\"number\">{number}</span> <{tag}>{}</{tag}> \
         <span class=\"badge{class}\">{}</span> <small>{}</small></summary><div><section>",
        Escaped(&step.heading.title),
        step.label(),
        print::timing(step).unwrap_or_default()
    )?;
    let evidence = print::evidence(step);
    if evidence.is_empty() {
        *out += "<p>It is as recorded.</p>";
    }
    for item in evidence {
        match item {
            Evidence::Note(text) | Evidence::Heading(text) => write!(out, "<p>{}</p>", Escaped(&text)),
            Evidence::Finding(text) => write!(out, "<p class=\"finding\">{}</p>", Escaped(&text)),
            Evidence::Detail(text) => write!(out, "<pre class=\"detail\">{}</pre>", Escaped(&text)),
            Evidence::Change { recorded, now } => write!(
                out,
                "<dl class=\"change\"><dt>recorded</dt><dd><del>{}</del></dd><dt>now</dt><dd><ins>{}</ins></dd></dl>",
                Escaped(&recorded),
                Escaped(&now)
            ),
        }?;
    }
    *out += "</section>";
    if let Some(image) = screenshot {
        let image = Escaped(image);
        write!(
            out,
            "<section><img alt=\"The page after step {number}\" src=\"data:image/jpeg;base64,{image}\"></section>"
        )?;
    }
    writeln!(out, "</div></details>")
}
