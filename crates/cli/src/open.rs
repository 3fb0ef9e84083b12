//! `machvive open`: a browser window with WebMCP and our panels on any page.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use machvive_model::{Recording, Time};
use machvive_report::Format;
use serde_json::json;

use crate::audit::report::count;
use crate::browser::{Browser, Dialogs, Page, Setup};
use crate::generate::app::{App, PACKAGE};
use crate::masking::{MaskKey, PersonalOption};
use crate::options::BrowserOptions;
use crate::output::{Output, Verdict, warn};
use crate::{clock, files};

const ADD_PANELS: &str = include_str!("browser/scripts/add-panels.js");
/// The lazy parts of the two panels. A page cannot fetch them from us, so each is there from the start.
const PARTS: [&str; 5] = ["dock", "inspector", "validator", "analytics", "replayer"];

#[derive(clap::Args)]
pub struct Args {
    /// The page to open
    #[arg(long)]
    url: String,
    /// Save what is done in the window as a recording
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The npm package's pkg folder, which has the panels [default: the one in node_modules]
    #[arg(long, env = "MACHVIVE_PKG", value_name = "FOLDER")]
    package: Option<PathBuf>,
    #[command(flatten)]
    personal: PersonalOption,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(mut args: Args, output: Output) -> Result<Verdict> {
    let script = panels_script(args.package.take(), args.out.is_some())?;
    args.browser.headed = true;
    let setup = Setup { dialogs: Dialogs::Leave, ..args.browser.setup()? };
    let mut page = Browser::start(&args.browser.source())?.new_page(setup)?;
    let mut session = Session { started_at: clock::now(), logs: BTreeMap::new(), key: MaskKey::random()?, args: &args };
    page.bypass_csp()?;
    page.add_reporting_script(&script)?;
    page.open(&args.url)?;
    anstream::eprintln!("The page is open. Close its window to finish.");

    let steps = session.record(&mut page)?;
    output.result(&json!({ "file": args.out.as_ref().filter(|_| steps > 0), "steps": steps }), || match &args.out {
        Some(path) if steps > 0 => format!("Saved {} to {}.\n", count(steps, "step"), path.display()),
        Some(_) => "No tool was called, so nothing was saved.\n".to_owned(),
        None => String::new(),
    })?;
    Ok(Verdict::Fine)
}

fn panels_script(package: Option<PathBuf>, is_saving: bool) -> Result<String> {
    let installed = || Some(App::at(&std::env::current_dir().ok()?).installed_package()?.join("pkg"));
    let package = package.or_else(installed).with_context(|| {
        format!("the panels ship in the npm package {PACKAGE}; install it here, or name its pkg folder with --package")
    })?;
    let read = |file: &Path| files::read_text_within(&package.join(file), u64::MAX);
    let parts = PARTS.iter().map(|part| read(&Path::new("parts").join(part).with_extension("js")));
    let scripts: Vec<_> = parts.chain([read(Path::new("machvive.js"))]).collect::<Result<_>>()?;
    Ok(format!("{}\n{ADD_PANELS}\naddPanels({});", scripts.join("\n"), if is_saving { "report" } else { "" }))
}

/// What is done in the window. Nothing can be read from a window that has closed, so the file is kept up to date.
struct Session<'a> {
    args: &'a Args,
    started_at: Time,
    /// The latest export of each origin's log.
    logs: BTreeMap<String, Recording>,
    key: MaskKey,
}

impl Session<'_> {
    /// Goes on until the window is closed, and gives the number of steps that were saved.
    fn record(&mut self, page: &mut Page) -> Result<usize> {
        let (mut steps, mut saved) = (0, Ok(()));
        loop {
            let is_open = page.wait_for_event(Duration::from_secs(60)).is_ok();
            let reports = page.take_reports();
            reports.iter().for_each(|report| self.take(report));
            if !reports.is_empty() {
                // A person's work is not thrown away over a file that cannot be written: the panel can still export it.
                let was_saved = saved.is_ok();
                saved = self.save().map(|count| steps = count);
                saved.as_ref().err().filter(|_| was_saved).inspect(|error| warn(&format!("{error:#}")));
            }
            if !is_open {
                return saved.map(|()| steps);
            }
        }
    }

    /// `report` is an origin, a space and that origin's log.
    fn take(&mut self, report: &str) {
        let Some((origin, Ok(mut log))) = report.split_once(' ').map(|(origin, log)| (origin, Recording::parse(log)))
        else {
            return;
        };
        // A browser that ran already may have older calls in its log.
        log.entries.retain(|entry| entry.started_at >= self.started_at);
        log.flows.retain(|flow| flow.started_at >= self.started_at);
        self.logs.insert(origin.to_owned(), log);
    }

    fn save(&self) -> Result<usize> {
        let mut logs = self.logs.values().cloned();
        let mut all = logs.next().unwrap_or_default();
        for log in logs {
            all.descriptors.extend(log.descriptors);
            all.entries.extend(log.entries);
            all.flows.extend(log.flows);
        }
        all.entries.sort_by_key(|entry| entry.started_at);
        all.flows.sort_by_key(|flow| flow.started_at);
        let steps = all.entries.len() + all.flows.iter().map(|flow| flow.steps([]).len()).sum::<usize>();
        if let Some(path) = self.args.out.as_ref().filter(|_| steps > 0) {
            let recording = self.args.personal.gate(&self.key.masker()).recording(all);
            files::write(path, &recording.map(|recording| Format::Json.write(&recording)))?;
        }
        Ok(steps)
    }
}
