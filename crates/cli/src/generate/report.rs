//! What `generate` tells its user.

use std::collections::BTreeMap;

use machvive_audit::{Finding, Severity};
use machvive_openapi::emit::{Framework, Language};
use machvive_openapi::{Api, Change, Changes, Kept, KeptFile, Plan, Risk, Tool};
use serde_json::{Value, json};

use super::app::PACKAGE;
use super::mount;
use super::project::{Choice, Destination, Project};
use crate::audit::report::{Tally, count, list};
use crate::output::{BAD, BOLD, DIM, GOOD, Plain, WARN};

/// Past these, a list is summed up unless `--verbose` is given.
const MANY_TOOLS: usize = 60;
const MANY_LINES: usize = 10;
/// How many members of a group are named.
const EXAMPLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Written,
    DryRun,
    /// Writing would take an enabled tool from the app.
    Refused,
}

pub struct Report<'a> {
    pub project: &'a Project,
    pub document: &'a Choice,
    pub destination: &'a Destination,
    pub api: &'a Api,
    pub plan: &'a Plan<'a>,
    pub changes: &'a Changes,
    /// What the settings ask for, and the app does not do.
    pub unmet: &'a [String],
    pub outcome: Outcome,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let tool = |tool: &Tool| {
            let operation = tool.operation;
            json!({
                "name": tool.name, "stableKey": tool.stable_key, "route": operation.label, "operationId": operation.id,
                "risk": tool.risk(), "enabled": tool.is_enabled(), "blocked": tool.blocked, "caution": tool.caution(),
            })
        };
        let files = self.changes.iter().map(|(path, change)| json!({ "path": path, "change": change }));
        let Tally { errors, warnings } = Tally::of(&self.plan.findings);
        let Destination { out, target, .. } = self.destination;
        let mount: Vec<_> = mount::steps(self.destination).into_iter().flat_map(|step| step.lines).collect();
        let credentials = self.plan.credentials().into_iter().map(|(credential, tools)| {
            let mut row = json!(credential);
            row["tools"] = tools.iter().map(|tool| tool.name.as_str()).collect();
            row
        });
        json!({
            "spec": self.project.shown(&self.document.path), "out": self.project.shown(out),
            "framework": target.framework, "language": target.language, "baseUrl": self.plan.base_url,
            "written": self.outcome == Outcome::Written,
            "tools": self.plan.tools.iter().map(tool).collect::<Value>(),
            "credentials": credentials.collect::<Value>(),
            "renames": self.plan.renames, "skipped": self.api.skipped, "excluded": self.plan.excluded,
            "notes": self.notes().collect::<Value>(), "lost": self.plan.lost, "unmet": self.unmet,
            "errors": errors, "warnings": warnings, "findings": self.plan.findings,
            "files": files.collect::<Value>(), "mount": mount.join("\n"),
        })
    }

    pub fn text(&self, verbose: bool) -> String {
        let Plan { renames, excluded, lost, .. } = self.plan;
        let renames = renames.iter().map(|it| (format!("{} → {} ({})", it.from, it.to, it.route), it.reason.as_str()));
        let skipped = self.api.skipped.iter().map(|skipped| (skipped.route.clone(), skipped.reason.as_str()));
        let excluded = excluded.iter().map(|&route| (route.to_owned(), "safety.exclude drops it"));
        let lost = lost.iter().map(|lost| format!("{} ({}): {}", lost.name, lost.route, lost.reason));
        [
            self.choices(),
            self.tools(verbose),
            self.credentials(),
            section("Renamed", by_reason(renames.collect(), verbose)),
            section("Skipped", by_reason(skipped.collect(), verbose)),
            section("Excluded", by_reason(excluded.collect(), verbose)),
            section("Settings", self.notes()),
            self.audit(verbose),
            section("Kept as they are", self.changes.kept().map(kept)),
            section("Settings that have no effect", self.unmet.iter().cloned()),
            section("Enabled tools that the document no longer gives", lost),
            self.ending(),
        ]
        .concat()
    }

    fn credentials(&self) -> String {
        let lines = self.plan.credentials().into_iter().map(|(credential, tools)| {
            let enabled = tools.iter().filter(|tool| tool.is_enabled()).count();
            format!("{}  ({credential}): {}, {enabled} enabled", credential.scheme, count(tools.len(), "tool"))
        });
        section("Credentials, which the page sets with configure({ auth: { NAME: value } })", lines)
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let abandoned = self.destination.abandoned.iter().map(|folder| {
            format!(
                "{folder} holds generated tools too, which this command no longer updates. Delete it if it is a copy."
            )
        });
        self.plan.notes.iter().cloned().chain(abandoned)
    }

    fn choices(&self) -> String {
        let Destination { out, why, target, .. } = self.destination;
        let framework = match target.framework {
            Framework::Next => "Next.js, ",
            Framework::React => "React, ",
            Framework::Nuxt => "Nuxt, ",
            Framework::SvelteKit => "SvelteKit, ",
            Framework::None => "",
        };
        let language = if target.language == Language::TypeScript { "TypeScript" } else { "JavaScript" };
        let base_url = if self.plan.base_url.is_empty() { "/" } else { &self.plan.base_url };
        let base_why = match (self.plan.is_base_url_chosen, base_url.contains("//")) {
            (true, _) => "from the settings",
            (false, true) => "from the document",
            (false, false) => "on the page's own origin",
        };
        let rows = [
            ("Document", self.project.shown(&self.document.path), self.document.why.to_owned()),
            ("Output", self.project.shown(out), format!("{framework}{language}; {why}")),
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
            let (risk, route) = (tool.risk(), Plain(&tool.operation.label));
            let tone = match risk {
                Risk::Read => DIM,
                Risk::Write => WARN,
                Risk::Destructive => BAD,
            };
            let remark = if tool.blocked.is_some() { Some("audit error, see below") } else { tool.caution() };
            let remark = remark.map(|remark| format!("  ({remark})")).unwrap_or_default();
            format!(
                "  {state}{on:3}{state:#}  {tone}{:11}{tone:#}  {:width$}  {DIM}{route}{remark}{DIM:#}\n",
                risk.as_str(),
                tool.name
            )
        };
        heading + &tools.iter().map(row).collect::<String>() + "\n"
    }

    fn audit(&self, verbose: bool) -> String {
        let findings = &self.plan.findings;
        let tally = Tally::of(findings);
        let blocked = match self.plan.tools.iter().filter(|tool| tool.blocked.is_some()).count() {
            0 => String::new(),
            blocked => format!(" {WARN}The errors switched {} off.{WARN:#}", count(blocked, "tool")),
        };
        if verbose || findings.len() <= MANY_LINES {
            return format!("{}Audit: {tally}.{blocked}\n\n", list(findings));
        }
        let mut by_rule = BTreeMap::<_, Vec<_>>::new();
        findings.iter().for_each(|finding| by_rule.entry((finding.severity, finding.rule)).or_default().push(finding));
        let rules: String = by_rule.values().map(|findings| rule_summary(findings)).collect();
        format!("{rules}Audit: {tally}.{blocked} {DIM}--verbose lists each finding.{DIM:#}\n\n")
    }

    fn ending(&self) -> String {
        let number = |wanted| self.changes.iter().filter(|&(_, change)| change == wanted).count();
        let [new, updated, deleted, same] =
            [Change::Create, Change::Update, Change::Delete, Change::Unchanged].map(number);
        let files = format!("{new} new, {updated} updated, {deleted} deleted, {same} unchanged");
        match self.outcome {
            Outcome::Refused => format!(
                "{BAD}Nothing was written.{BAD:#} Repair the document. To give those tools up, switch them off or pass --force.\n"
            ),
            Outcome::DryRun => format!("Dry run: nothing was written. Files would be: {files}.\n"),
            Outcome::Written if !self.unmet.is_empty() => {
                format!("{BAD}Failed: the app does not do all that the settings say.{BAD:#} Files: {files}.\n")
            }
            Outcome::Written => {
                let app = &self.destination.app;
                let is_installed = app.depends_on(PACKAGE) || app.installed_package().is_some();
                let install =
                    section("Install the SDK in the app", (!is_installed).then(|| app.install_command()).into_iter());
                let steps = mount::steps(self.destination).into_iter();
                let mount: String = steps.map(|step| section(step.place, step.lines.into_iter())).collect();
                format!(
                    "{GOOD}Done.{GOOD:#} Files: {files}.\n\n{install}{mount}Try the tools, and switch more on: {BOLD}machvive dev{BOLD:#}\n"
                )
            }
        }
    }
}

/// A line for each item and its reason. In a long list, those with one reason share a line.
fn by_reason(items: Vec<(String, &str)>, verbose: bool) -> impl Iterator<Item = String> {
    let shares_lines = !verbose && items.len() > MANY_LINES;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (at, (item, reason)) in items.into_iter().enumerate() {
        groups.entry((if shares_lines { 0 } else { at }, reason)).or_default().push(item);
    }
    groups.into_iter().map(|((_, reason), items)| format!("{}: {reason}", some_of(&items)))
}

/// The findings of one rule: how many tools have them, and the first as an example.
fn rule_summary(findings: &[&Finding]) -> String {
    let Finding { rule, severity, message, fix, .. } = findings[0];
    let mut tools: Vec<_> = findings.iter().map(|finding| finding.tool.clone().unwrap_or("all tools".into())).collect();
    tools.dedup();
    let (style, label) = if *severity == Severity::Error { (BAD, "error") } else { (WARN, "warning") };
    let (number, tools) = (count(findings.len(), label), some_of(&tools));
    format!(
        "{BOLD}{rule}{BOLD:#}  {style}{number}{style:#} in {}\n  {DIM}First:{DIM:#} {}\n  {DIM}Fix:{DIM:#} {}\n\n",
        Plain(&tools),
        Plain(message),
        Plain(fix)
    )
}

/// `a, b, c and 12 more`.
fn some_of(items: &[String]) -> String {
    match items.split_at_checked(EXAMPLES) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

fn kept(KeptFile { path, why, .. }: KeptFile) -> String {
    let why = match why {
        Kept::Edited => "edited",
        Kept::Outdated => "edited, and now out of date; delete it to generate it again",
        Kept::Orphaned => "no longer generated, but edited or imported by an edited file",
    };
    format!("{path}: {why}")
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {}\n", Plain(&line))).collect();
    if lines.is_empty() { lines } else { format!("{BOLD}{title}{BOLD:#}\n{lines}\n") }
}
