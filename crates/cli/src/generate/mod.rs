//! `machvive generate`: from an OpenAPI document to tool modules.

pub mod app;
mod edits;
mod mount;
pub mod project;
mod report;
mod survey;

use std::path::PathBuf;

use anyhow::{Context, Result};
use machvive_openapi::emit::{self, Language};
use machvive_openapi::{Api, Changes, Plan};

use crate::output::{Output, Verdict};
use project::Project;
use report::{Outcome, Report};

#[derive(clap::Args)]
pub struct Args {
    /// The OpenAPI document, which is remembered [default: found in this folder]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Where the modules go, which is remembered [default: the web app's src/webmcp]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What to write, which is remembered [default: as the app is]
    #[arg(long, value_parser = ["ts", "js"])]
    language: Option<String>,
    /// Report and audit, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Keep tools on despite audit errors, and drop those that the document broke. Edited files are still kept
    #[arg(long)]
    force: bool,
    /// List every tool and finding, however many there are
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut project = Project::open()?;
    let document = project.document(args.spec.as_deref())?;
    let language = args.language.map(|name| if name == "js" { Language::JavaScript } else { Language::TypeScript });
    let destination = project.destination(args.out.as_deref(), language)?;
    let out = &destination.out;

    let api = Api::open(&document.path)?;
    let plan = if args.force { Plan::forced } else { Plan::new }(&api, &mut project.settings);
    let mut files = emit::files(&plan, destination.target);
    files.extend(mount::sdk_copy(&destination));
    let changes = Changes::plan(out, files).with_context(|| format!("cannot read {}", out.display()))?;
    let unmet = [plan.unmet.clone(), edits::unmet_settings(&plan, &changes)].concat();

    let outcome = match (plan.lost.is_empty(), args.dry_run) {
        (false, _) => Outcome::Refused,
        (true, true) => Outcome::DryRun,
        (true, false) => {
            // The keys first: code must never hold a key that is not on record.
            project.save()?;
            changes.apply().with_context(|| format!("cannot write to {}", out.display()))?;
            Outcome::Written
        }
    };
    let report = Report {
        project: &project,
        document: &document,
        destination: &destination,
        api: &api,
        plan: &plan,
        changes: &changes,
        unmet: &unmet,
        outcome,
    };
    output.result(&report.json(), || report.text(args.verbose))?;
    Ok(if outcome == Outcome::Refused || !unmet.is_empty() { Verdict::Failed } else { Verdict::Fine })
}
