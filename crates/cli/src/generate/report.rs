//! What `generate` tells its user.

use std::collections::BTreeMap;
use std::path::Path;

use machvive_audit::{Finding, Severity};
use machvive_openapi::emit::{Framework, Language, Target};
use machvive_openapi::{Api, Change, Changes, Kept, Plan, Risk, Tool};
use serde_json::{Value, json};

use super::app::{App, PACKAGE};
use super::project::{Choice, Project};
use crate::audit::report::{Tally, count, list};
use crate::output::{BAD, BOLD, DIM, GOOD, Plain, WARN};

/// Past these, a list is summed up unless `--verbose` is given.
const MANY_TOOLS: usize = 60;
const MANY_WARNINGS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Written,
    DryRun,
    /// The audit found errors.
    Refused,
}

pub struct Report<'a> {
    pub project: &'a Project,
    pub document: &'a Choice,
    pub app: &'a App,
    pub app_why: &'static str,
    pub out: &'a Path,
    pub target: Target,
    pub api: &'a Api,
    pub plan: &'a Plan<'a>,
    pub findings: &'a [Finding],
    pub changes: &'a Changes,
    pub outcome: Outcome,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let tool = |tool: &Tool| {
            let operation = tool.operation;
            json!({
                "name": tool.name, "stableKey": tool.stable_key, "route": operation.label, "operationId": operation.id,
                "risk": operation.risk, "enabled": tool.is_enabled(),
            })
        };
        let files = self.changes.iter().map(|(path, change)| json!({ "path": path, "change": change }));
        let Tally { errors, warnings } = Tally::of(self.findings);
        json!({
            "spec": self.project.shown(&self.document.path), "out": self.project.shown(self.out),
            "framework": self.target.framework, "language": self.target.language, "baseUrl": self.plan.base_url,
            "written": self.outcome == Outcome::Written,
            "tools": self.plan.tools.iter().map(tool).collect::<Value>(),
            "renames": self.plan.renames, "skipped": self.api.skipped, "excluded": self.plan.excluded,
            "notes": self.plan.notes, "errors": errors, "warnings": warnings, "findings": self.findings,
            "files": files.collect::<Value>(), "mount": self.mount_lines().1.join("\n"),
        })
    }

    pub fn text(&self, verbose: bool) -> String {
        let Plan { renames, excluded, notes, .. } = self.plan;
        let renames = renames
            .iter()
            .map(|rename| format!("{} → {}  ({}: {})", rename.from, rename.to, rename.route, rename.reason));
        let skipped = self.api.skipped.iter().map(|skipped| format!("{}: {}", skipped.route, skipped.reason));
        [
            self.choices(),
            self.tools(verbose),
            section("Renamed", renames),
            section("Skipped", skipped),
            section("Excluded by safety.exclude", excluded.iter().map(|route| (*route).to_owned())),
            section("Settings", notes.iter().cloned()),
            self.audit(verbose),
            section("Kept as they are", self.changes.iter().filter_map(kept)),
            self.ending(),
        ]
        .concat()
    }

    fn choices(&self) -> String {
        let framework = match self.target.framework {
            Framework::Next => "Next.js, ",
            Framework::React => "React, ",
            Framework::Nuxt => "Nuxt, ",
            Framework::SvelteKit => "SvelteKit, ",
            Framework::None => "",
        };
        let language = if self.target.language == Language::TypeScript { "TypeScript" } else { "JavaScript" };
        let base_url = if self.plan.base_url.is_empty() { "/" } else { &self.plan.base_url };
        let base_why = match (self.plan.is_base_url_chosen, base_url.contains("//")) {
            (true, _) => "from the settings",
            (false, true) => "from the document",
            (false, false) => "on the page's own origin",
        };
        let rows = [
            ("Document", self.project.shown(&self.document.path), self.document.why.to_owned()),
            ("Output", self.project.shown(self.out), format!("{framework}{language}; {}", self.app_why)),
            ("Base URL", base_url.to_owned(), base_why.to_owned()),
        ];
        rows.map(|(label, value, why)| format!("{BOLD}{label:9}{BOLD:#} {}  {DIM}({why}){DIM:#}\n", Plain(&value)))
            .concat()
            + "\n"
    }

    fn tools(&self, verbose: bool) -> String {
        let tools = &self.plan.tools;
        let enabled = self.plan.enabled().count();
        let heading = format!("{BOLD}{}, {enabled} enabled{BOLD:#}\n", count(tools.len(), "tool"));
        if tools.len() > MANY_TOOLS && !verbose {
            return format!("{heading}  {DIM}--verbose lists them{DIM:#}\n\n");
        }
        let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or_default();
        let row = |tool: &Tool| {
            let (state, on) = if tool.is_enabled() { (GOOD, "on") } else { (DIM, "off") };
            let (risk, route) = (tool.operation.risk, Plain(&tool.operation.label));
            let tone = match risk {
                Risk::Read => DIM,
                Risk::Write => WARN,
                Risk::Destructive => BAD,
            };
            let guarded = if tool.operation.is_guarded { "  (auth or admin)" } else { "" };
            format!(
                "  {state}{on:3}{state:#}  {tone}{:11}{tone:#}  {:width$}  {DIM}{route}{guarded}{DIM:#}\n",
                risk.as_str(),
                tool.name
            )
        };
        heading + &tools.iter().map(row).collect::<String>() + "\n"
    }

    fn audit(&self, verbose: bool) -> String {
        let tally = Tally::of(self.findings);
        if verbose || tally.warnings <= MANY_WARNINGS {
            return format!("{}Audit: {tally}.\n\n", list(self.findings));
        }
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.findings.iter().cloned().partition(|finding| finding.severity == Severity::Error);
        let mut by_rule = BTreeMap::<_, usize>::new();
        warnings.iter().for_each(|warning| *by_rule.entry(warning.rule).or_default() += 1);
        let by_rule: String = by_rule.iter().map(|(rule, number)| format!("  {number:5}  {rule}\n")).collect();
        format!("{}Audit: {tally}. {DIM}--verbose lists the warnings.{DIM:#}\n{by_rule}\n", list(&errors))
    }

    fn ending(&self) -> String {
        let number = |wanted| self.changes.iter().filter(|&(_, change)| change == wanted).count();
        let [new, updated, deleted, same] =
            [Change::Create, Change::Update, Change::Delete, Change::Unchanged].map(number);
        let files = format!("{new} new, {updated} updated, {deleted} deleted, {same} unchanged");
        match self.outcome {
            Outcome::Refused => format!(
                "{BAD}Nothing was written.{BAD:#} Fix the errors, switch those tools off in `machvive dev`, or pass --force.\n"
            ),
            Outcome::DryRun => format!("Dry run: nothing was written. Files would be: {files}.\n"),
            Outcome::Written => {
                let is_installed = self.app.depends_on(PACKAGE) || self.app.installed_package().is_some();
                let install = (!is_installed).then(|| self.app.install_command());
                let (place, lines) = self.mount_lines();
                let next =
                    section("Install the SDK in the app", install.into_iter()) + &section(place, lines.into_iter());
                format!(
                    "{GOOD}Done.{GOOD:#} Files: {files}.\n\n{next}Try the tools, and switch more on: {BOLD}machvive dev{BOLD:#}\n"
                )
            }
        }
    }

    /// Where the tools are mounted in this kind of app, and the lines that do it.
    fn mount_lines(&self) -> (&'static str, [String; 2]) {
        let root = &self.app.folder;
        let first_of = |folders: &[&str]| folders.iter().map(|folder| root.join(folder)).find(|folder| folder.is_dir());
        let (place, from, export, usage) = match self.target.framework {
            Framework::Next => {
                let folder =
                    first_of(&["app", "src/app", "pages", "src/pages"]).unwrap_or_else(|| root.join("src/app"));
                ("Mount it in the root layout, or in _app", folder, "WebMcpTools", "<WebMcpTools />")
            }
            Framework::React => {
                ("Mount it in src/main", root.join("src"), "WebMcpProvider", "<WebMcpProvider><App /></WebMcpProvider>")
            }
            Framework::Nuxt => {
                let folder = first_of(&["app"]).unwrap_or_else(|| root.clone());
                ("Mount it in app.vue", folder, "registerWebMcpTools", "onMounted(registerWebMcpTools);")
            }
            Framework::SvelteKit => {
                let usage = "onMount(registerWebMcpTools);";
                ("Mount it in src/routes/+layout.svelte", root.join("src/routes"), "registerWebMcpTools", usage)
            }
            Framework::None => {
                let folder = self.out.parent().unwrap_or(root).to_owned();
                ("Mount it in the page's entry module", folder, "registerWebMcpTools", "registerWebMcpTools();")
            }
        };
        let path = pathdiff::diff_paths(self.out.join("register"), from).unwrap_or_default().display().to_string();
        let dot = if path.starts_with("..") { "" } else { "./" };
        let module = format!("{dot}{}{}", path.replace('\\', "/"), self.target.import_suffix());
        (place, [format!("import {{ {export} }} from {module:?};"), usage.to_owned()])
    }
}

fn kept((path, change): (&str, Change)) -> Option<String> {
    let Change::Keep(why) = change else { return None };
    let why = match why {
        Kept::Edited => "edited",
        Kept::Outdated if path.starts_with("index.") => {
            "edited, so it may list tools that are off and miss ones that are on; delete it to generate it again"
        }
        Kept::Outdated => "edited, and now out of date; delete it to generate it again",
        Kept::Orphaned => "no longer generated, but edited or imported by an edited file",
    };
    Some(format!("{path}: {why}"))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {}\n", Plain(&line))).collect();
    if lines.is_empty() { lines } else { format!("{BOLD}{title}{BOLD:#}\n{lines}\n") }
}
