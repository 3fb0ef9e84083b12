//! `machvive generate`: from an OpenAPI document to tool modules.

pub mod app;
pub mod project;
mod report;
mod survey;

use std::path::PathBuf;

use anyhow::{Context, Result};
use machvive_openapi::emit::{self, Language};
use machvive_openapi::{Api, Changes, Plan};

use crate::audit::report::Tally;
use crate::output::{Output, Verdict};
use app::App;
use project::Project;
use report::{Outcome, Report};

#[derive(clap::Args)]
pub struct Args {
    /// The OpenAPI document [default: found in this folder]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Where the modules go [default: the web app's src/webmcp]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What to write [default: as the app is]
    #[arg(long, value_parser = ["ts", "js"])]
    language: Option<String>,
    /// Report and audit, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write although the audit found errors. Edited files are still kept
    #[arg(long)]
    force: bool,
    /// List every tool and warning, however many there are
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut project = Project::open()?;
    let document = project.document(args.spec.as_deref())?;
    let (app, app_why, out) = match &args.out {
        Some(out) => (App::around(&project.root.join(out)), "--out", project.root.join(out)),
        None => {
            let choice = project.app()?;
            (App::at(&choice.path), choice.why, choice.path.join("src").join("webmcp"))
        }
    };
    // An answer is kept even if the audit then fails, so that it is asked for once.
    if !args.dry_run {
        project.save()?;
    }

    let api = Api::open(&document.path)?;
    let plan = Plan::new(&api, &mut project.settings);
    let findings = plan.audit(plan.enabled());
    let target =
        app.target(args.language.map(|name| if name == "js" { Language::JavaScript } else { Language::TypeScript }));
    let changes =
        Changes::plan(&out, emit::files(&plan, target)).with_context(|| format!("cannot read {}", out.display()))?;

    let is_refused = Tally::of(&findings).errors > 0 && !args.force;
    let outcome = match (is_refused, args.dry_run) {
        (true, _) => Outcome::Refused,
        (false, true) => Outcome::DryRun,
        (false, false) => {
            // The keys first: code must never hold a key that is not on record.
            project.save()?;
            changes.apply().with_context(|| format!("cannot write to {}", out.display()))?;
            Outcome::Written
        }
    };
    let report = Report {
        project: &project,
        document: &document,
        app: &app,
        app_why,
        out: &out,
        target,
        api: &api,
        plan: &plan,
        findings: &findings,
        changes: &changes,
        outcome,
    };
    output.result(&report.json(), || report.text(args.verbose))?;
    Ok(if is_refused { Verdict::Failed } else { Verdict::Fine })
}
