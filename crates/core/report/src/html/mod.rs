//! One page with no script, which holds its own recording.

mod step;
mod values;

use std::fmt::{self, Write};

use machvive_model::{Recording, html_embed};

use crate::story::{self, Chapter};
use crate::{earlier_notes, facts, long_note, title};
pub use values::Escaped;

/// The style sheet of our reports.
pub const STYLES: &str = include_str!("report.css");
/// In a longer recording, only the steps that went wrong or have a note start unfolded.
const UNFOLDED: usize = 20;

pub(crate) fn write(recording: &Recording) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = page(&mut out, recording);
    out
}

fn page(out: &mut String, recording: &Recording) -> fmt::Result {
    let title = title(recording);
    let title = Escaped(&title);
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLES}</style>\n<main>\n<p class=\"kind\">WebMCP bug report</p>\n<h1>{title}</h1>"
    )?;
    if let Some(note) = long_note(recording) {
        writeln!(out, "<p class=\"note\">{}</p>", Escaped(note))?;
    }
    for (source, note) in earlier_notes(recording) {
        writeln!(out, "<p class=\"note\"><small>{}</small>\n{}</p>", Escaped(&source), Escaped(note))?;
    }
    let chapters = story::chapters(recording);
    steps_to_reproduce(out, &chapters)?;
    first_fault(out, &chapters)?;

    *out += "<h2>What happened</h2>\n";
    let unfolds_all = chapters.iter().map(|chapter| chapter.steps.len()).sum::<usize>() <= UNFOLDED;
    for chapter in &chapters {
        let mut page = None;
        for told in &chapter.steps {
            if let Some(url) = story::url_of(told.step).filter(|url| page.replace(*url) != Some(url)) {
                writeln!(out, "<p class=\"page\">On {}</p>", Escaped(url))?;
            }
            step::write(out, told, unfolds_all)?;
        }
    }
    tools(out, recording)?;
    *out += "<h2>Where it happened</h2>\n<dl>";
    for (label, value) in facts(recording) {
        write!(out, "<dt>{label}</dt><dd>{}</dd>", Escaped(&value))?;
    }
    writeln!(
        out,
        "</dl>\n<h2>Replay it</h2>\n<p>Import this file in the analytics panel, or run \
         <code>machvive replay FILE --url URL</code>. Secrets are masked; a replay asks for those it needs.</p>\n\
         </main>\n{}\n</html>",
        html_embed(&serde_json::to_string(recording).unwrap_or_default())
    )
}

fn steps_to_reproduce(out: &mut String, chapters: &[Chapter]) -> fmt::Result {
    for chapter in chapters {
        let name = chapter.name.map(|name| format!(": {name}")).unwrap_or_default();
        writeln!(out, "<h2>Steps to reproduce{}</h2>", Escaped(&name))?;
        if let Some(opening) = &chapter.opening {
            writeln!(out, "<p class=\"opening\">{}</p>", Escaped(opening))?;
        }
        write!(out, "<ol start=\"{}\">", chapter.steps.first().map_or(1, |told| told.number))?;
        for told in &chapter.steps {
            write!(out, "<li><a href=\"#step-{}\">", told.number)?;
            values::text(out, &told.instruction())?;
            let mark = if told.faults().is_empty() { "" } else { " <span class=\"badge error\">went wrong</span>" };
            writeln!(out, "</a>{mark}</li>")?;
        }
        *out += "</ol>\n";
    }
    Ok(())
}

fn first_fault(out: &mut String, chapters: &[Chapter]) -> fmt::Result {
    let Some((told, faults)) = story::first_fault(chapters) else { return Ok(()) };
    let number = told.number;
    writeln!(
        out,
        "<div class=\"fault\"><h2>What went wrong first, in <a href=\"#step-{number}\">step {number}</a></h2>"
    )?;
    for fault in faults {
        *out += "<p>";
        values::text(out, &fault.sentence)?;
        *out += "</p>";
        fault.answer.map_or(Ok(()), |answer| values::block(out, &answer.into()))?;
    }
    writeln!(out, "</div>")
}

fn tools(out: &mut String, recording: &Recording) -> fmt::Result {
    if !recording.descriptors.is_empty() {
        *out += "<h2>Tools</h2>\n";
    }
    for tool in recording.descriptors.values() {
        let [name, description] = ["name", "description"].map(|key| Escaped(tool[key].as_str().unwrap_or_default()));
        write!(out, "<details><summary><b>{name}</b> <small>{description}</small></summary><div>")?;
        values::section(out, "Descriptor", tool)?;
        writeln!(out, "</div></details>")?;
    }
    Ok(())
}
