//! `machvive replay`: replays recordings on a site, and shows which step changed.

mod consent;
mod driver;
mod html;
mod junit;
mod mock;
pub mod print;
mod results;
pub mod runner;
mod schedule;
pub mod suite;
mod update;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use machvive_mask::Cleared;
use machvive_replay::Ignore;

use crate::browser::{Browser, Setup, with_scheme};
use crate::files;
use crate::masking::{MaskKey, PersonalOption, new_gate};
use crate::options::BrowserOptions;
use crate::output::{Output, Verdict, print_styled};
pub use results::{FlowResult, Results};
use runner::{Choices, Runner, Secrets};
use suite::Suite;

#[derive(clap::Args)]
#[command(after_help = "A masked secret is read from MACHVIVE_SECRET_<NAME>, such as MACHVIVE_SECRET_PASSWORD.")]
pub struct Args {
    /// Recordings, HTML reports, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The site to test. Each flow starts on its recorded path there
    #[arg(long)]
    url: String,
    /// Repeat actions, and run tools that are not read-only, without asking
    #[arg(long, short)]
    yes: bool,
    /// A place whose changes are no failure: /total, /items/*/etag, tool_name:/total, @text. May be repeated
    #[arg(long, value_name = "POINTER")]
    ignore: Vec<Ignore>,
    /// Answer the recorded requests from the recording, in place of the server
    #[arg(long)]
    mock: bool,
    /// Leave the page's clock alone, in place of setting it to the time of the recording
    #[arg(long)]
    live_clock: bool,
    /// Accept today's behaviour into the files. Each flow runs twice, and what differs between the runs is ignored
    #[arg(long, conflicts_with = "mock")]
    update: bool,
    /// How many flows run at once [default: two for each core, and at most 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let flows that change data on the server run at once, as they can if each has an account of its own
    #[arg(long)]
    independent: bool,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write one HTML page on the whole run, with a screenshot of each failing step
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    personal: PersonalOption,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let results = match replay(&args, output) {
        Ok(results) => results,
        Err(error) => {
            // CI must not read the files of an earlier run. The first error is the one to tell.
            let _ = write_failure(&args, &format!("{error:#}"));
            return Err(error);
        }
    };
    write_files(&args, &results)?;
    if let [FlowResult { error: Some(error), .. }] = results.flows.as_slice() {
        bail!("{error}");
    }
    // An update has said what became of each file.
    output.show(&results, |results| if args.update { String::new() } else { print::summary(results) })?;
    Ok(match results.flows.iter().any(|flow| flow.error.is_some()) {
        true => Verdict::Incomplete,
        false if results.is_ok() => Verdict::Fine,
        false => Verdict::Failed,
    })
}

fn replay(args: &Args, output: Output) -> Result<Cleared<Results>> {
    let key = MaskKey::random()?;
    let suite = Suite::read(&args.files, &mut key.masker())?;
    let choices = Choices {
        url: with_scheme(&args.url),
        may_write: args.yes,
        ignore: args.ignore.clone(),
        secrets: Secrets::default(),
        mock: args.mock,
        live_clock: args.live_clock,
        independent: args.independent,
        screenshots: args.report.is_some(),
        key,
        personal: args.personal,
        limits: args.browser.limits(),
    };
    consent::require_secrets(&suite, &choices)?;
    // A path that cannot be written is better found before any tool runs.
    write_failure(args, "The replay did not finish.")?;

    let setup = Setup { fresh_context: true, ..args.browser.setup()? };
    let mut runner = Runner { browser: Browser::start(&args.browser.source())?, setup, choices };
    if !args.yes {
        runner.choices.may_write = consent::ask(&suite, &runner)?;
    }
    let print = |text: Cleared<String>| if output.json { Ok(()) } else { print_styled(&text) };
    match args.update {
        true => update::run(&suite, &runner, jobs(args), &print),
        false => runner.run_all(&suite, jobs(args), &print),
    }
}

/// A flow spends much of its time waiting for its page. A person can watch only one.
fn jobs(args: &Args) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    args.jobs.map_or(if args.browser.headed { 1 } else { (cores * 2).min(8) }, NonZeroUsize::get)
}

fn write_files(args: &Args, results: &Cleared<Results>) -> Result<()> {
    if let Some(path) = &args.junit {
        files::write(path, &results.as_ref().map(junit::write))?;
    }
    if let Some(path) = &args.report {
        files::write(path, &results.as_ref().map(html::write))?;
    }
    Ok(())
}

fn write_failure(args: &Args, message: &str) -> Result<()> {
    let file = args.files[0].display().to_string();
    let failed = |error| Results { flows: vec![FlowResult { file, error: Some(error), ..FlowResult::default() }] };
    write_files(args, &new_gate()?.text(message).map(failed))
}
