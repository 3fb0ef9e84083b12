//! `machvive export`: writes a recording as a bug report.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use machvive_report::Format;
use serde_json::json;

use crate::masking::{MaskKey, PersonalOption};
use crate::output::{Output, Verdict, print_exactly};
use crate::recording;

#[derive(clap::Args)]
pub struct Args {
    /// A recording, or an HTML report
    file: PathBuf,
    #[arg(long, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    format: Format,
    /// What went wrong. Its first line is the report's title
    #[arg(long)]
    note: Option<String>,
    #[command(flatten)]
    personal: PersonalOption,
}

pub fn run(Args { file, format, note, personal }: Args, output: Output) -> Result<Verdict> {
    let mut recording = recording::read(&file)?;
    recording.note = note.or(recording.note);
    let recording = personal.gate(&MaskKey::random()?.masker()).recording(recording);

    if output.json {
        let report = recording.map(|recording| {
            let (text, name) = (format.write(&recording), format.file_name(&recording));
            json!({ "text": text, "fileName": name, "mimeType": format.mime_type() })
        });
        output.show(&report, |_| String::new())?;
    } else {
        print_exactly(&recording.map(|recording| format.write(&recording)))?;
    }
    Ok(Verdict::Fine)
}
