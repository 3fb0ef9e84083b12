//! `machvive replay`: replays a recording on a page, and shows which result changed.

mod junit;
mod print;

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use machvive_replay::diff::Ignore;
use machvive_replay::{Answer, MARK_PAGE, Replay};

use crate::browser::{Browser, Ending, Limits, Page};
use crate::options::BrowserOptions;
use crate::output::{Output, Plain, Verdict};
use crate::recording;

#[derive(clap::Args)]
#[command(after_help = "A masked secret is read from MACHVIVE_SECRET_<NAME>, such as MACHVIVE_SECRET_PASSWORD.")]
pub struct Args {
    /// A recording, or an HTML report
    file: PathBuf,
    /// The page to start on. No address from the recording is opened
    #[arg(long)]
    url: String,
    /// Run tools that are not read-only without asking
    #[arg(long, short)]
    yes: bool,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// A place whose changes are no failure: /total, /items/*/etag, tool_name:/total. May be repeated
    #[arg(long, value_name = "POINTER")]
    ignore: Vec<Ignore>,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut masker = crate::masking::new_masker()?;
    let mut recording = recording::read(&args.file)?;
    masker.mask_recording(&mut recording);
    ensure!(!recording.entries.is_empty(), "{} has no calls to replay", args.file.display());
    let mut replay = Replay::new(&recording, masker.into());
    replay.set_ignored(args.ignore.clone());
    read_secrets(&mut replay)?;
    // A path that cannot be written is better found before any tool runs.
    let write_junit = |xml: &str| {
        let Some(path) = &args.junit else { return Ok(()) };
        std::fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| std::fs::write(path, xml))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    write_junit(&junit::unfinished(&args.file, "The replay did not start."))?;

    let mut page = Browser::start(&args.browser.source())?.new_page(args.browser.setup()?)?;
    page.add_script(MARK_PAGE)?;
    page.open(&args.url)?;
    if args.yes || confirm(&mut page, &replay, &args)? {
        replay.allow_writes();
    }

    let played = play(&mut page, &mut replay, &args.browser.limits(), output);
    drop(page);
    if let Err(error) = &played {
        replay.stop(&format!("The replay broke off: {error:#}."));
    }
    let report = replay.report();
    write_junit(&junit::write(&args.file, &report))?;
    played.with_context(|| format!("the replay of {} broke off", args.file.display()))?;
    output.result(&report, || print::summary(&report))?;
    Ok(if report.ok { Verdict::Fine } else { Verdict::Failed })
}

fn read_secrets(replay: &mut Replay) -> Result<()> {
    for secret in replay.lacking_secrets().cloned().collect::<Vec<_>>() {
        // CI systems set a secret that they do not have to the empty string.
        if let Some(value) = std::env::var(secret.variable()).ok().filter(|value| !value.is_empty()) {
            replay.provide(&secret.name, &value);
        }
    }
    let lacking = replay.lacking_secrets().map(|it| format!("\n  {} for {} of {}", it.variable(), it.pointer, it.tool));
    let lacking: String = lacking.collect();
    ensure!(lacking.is_empty(), "the recording has masked secrets; set these in the environment:{lacking}");
    Ok(())
}

/// Asks before tools that are not read-only are run. False where there are none to ask about.
fn confirm(page: &mut Page, replay: &Replay, args: &Args) -> Result<bool> {
    page.wait_for_late_tools()?;
    let live: Vec<_> = page.tools().iter().map(|tool| tool.descriptor.clone()).collect();
    let names = replay.writing_tools(&live).join(", ");
    if names.is_empty() {
        return Ok(false);
    }
    if !stdin().is_terminal() {
        bail!("this replay runs tools that are not read-only ({names}); pass --yes to allow that");
    }
    anstream::eprint!("These tools are not read-only: {}\nRun them on {}? [y/N] ", Plain(&names), Plain(&args.url));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was replayed");
    Ok(true)
}

fn play(page: &mut Page, replay: &mut Replay, options: &Limits, output: Output) -> Result<()> {
    let total = replay.steps().len();
    while let Some(step) = replay.current() {
        let index = replay.position();
        let progress = print::Progress::show(index + 1, total, &step.tool);
        run_step(page, replay, options)?;
        drop(progress);
        if !output.json {
            let finished = replay.results(index);
            output.result(&(), || {
                finished.iter().zip(index + 1..).map(|(step, at)| print::step(at, total, step)).collect()
            })?;
        }
    }
    Ok(())
}

fn run_step(page: &mut Page, replay: &mut Replay, options: &Limits) -> Result<()> {
    page.watch_for(replay.navigation_grace(options.wait).min(Duration::from_millis(100)))?;
    page.finish_navigation()?;
    if replay.skip_if_blocked() {
        return Ok(());
    }
    let Some(step) = replay.current() else { return Ok(()) };
    let limit =
        step.cancelled_after_ms.map_or(options.timeout, |ms| Duration::from_millis(ms as u64 + 1).min(options.timeout));
    let found = page.find_tool(replay.patience(options.wait), |tools| step.choose(tools, |tool| &tool.descriptor))?;
    let Some(tool) = found else {
        replay.miss();
        return Ok(());
    };
    let Some(params) = replay.begin(&tool.descriptor) else { return Ok(()) };

    let started = Instant::now();
    // A tool that went away just now was not called, and the step is tried again.
    let answer = match page.call(&tool, &params, limit)? {
        Ending::Returned(answer) => Some(Answer::Returned(answer.text)),
        Ending::Threw(thrown) => Some(Answer::Threw(thrown.message)),
        Ending::Navigated => Some(Answer::Navigated),
        Ending::TimedOut => Some(Answer::TimedOut),
        Ending::Gone => None,
    };
    if let Some(answer) = answer {
        replay.finish(answer, started.elapsed().as_micros() as f64 / 1000.0);
    }
    if replay.current().is_none() {
        // A request that the last tool has begun by navigating is let through.
        let _ = page.finish_navigation();
    }
    Ok(())
}
