//! `machvive export`: writes a recording as a bug report.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use machvive_report::Format;
use serde_json::json;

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
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut masker = recording::new_masker()?;
    let mut recording = recording::read(&args.file, &mut masker)?;
    recording.note = args.note.map(|note| masker.mask_text(&note, &mut Default::default())).or(recording.note);

    let text = args.format.write(&recording);
    if output.json {
        let (name, kind) = (args.format.file_name(&recording), args.format.mime_type());
        output.result(&json!({ "text": text, "fileName": name, "mimeType": kind }), String::new)?;
    } else {
        print_exactly(&text)?;
    }
    Ok(Verdict::Fine)
}
