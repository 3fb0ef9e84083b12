//! A Playwright test for each flow, which expects what a replay does.
//!
//! What is carried over and what may vary is decided by the replay's own plan, and written out as plain code.

mod actions;
mod code;
mod inputs;
mod patterns;
mod steps;

use std::collections::BTreeMap;
use std::fmt::Write;

use machvive_flow::join_modules;
use machvive_flow::limits::{AFTER_END_MS, QUIET_MS};
use machvive_mask as mask;
use machvive_model::{Effects, Recording, Start};
use machvive_replay::address::Address;
use machvive_replay::expect::date_or_time;
use machvive_replay::{
    EMPTY_ANSWER, Ignore, LONGEST_TICK_MS, MARK_PAGE, Plan, REMOVAL_PATIENCE, SHIFT_CLOCK, SHORTEST_WORDLIKE_ID, TICKS,
    leave_out_replays, logged, split,
};

use code::string;

/// They import `test.js`, which stands for the file that they are joined into.
const HELPERS: &[&str] = &[
    include_str!("helpers/app.js"),
    include_str!("helpers/page.js"),
    include_str!("helpers/calls.js"),
    include_str!("helpers/troubles.js"),
    include_str!("helpers/matching.js"),
    include_str!("helpers/secrets.js"),
    SHIFT_CLOCK,
];

/// Writes the parts of one flow's test.
#[derive(Clone, Copy)]
struct Writer<'a> {
    plan: &'a Plan,
    ignored: &'a [Ignore],
}

pub fn write(recording: &Recording) -> String {
    let mut recording = recording.clone();
    leave_out_replays(&mut recording);
    let ignored: Vec<Ignore> = recording.ignore.iter().filter_map(|rule| rule.parse().ok()).collect();
    let mut out = String::from(
        "// Replays recorded WebMCP flows. Run it with: npx playwright test\n\
         // MACHVIVE_URL names the page to test, and CHROME a browser with WebMCP.\n\
         import { expect, test } from '@playwright/test';\n\n\
         test.use({ launchOptions: { executablePath: process.env.CHROME, args: ['--enable-features=WebMCP'] } });\n",
    );
    let flows = split(&recording);
    for (flow, number) in flows.iter().zip(1..) {
        let title = match flow.flows.first().and_then(|flow| flow.name.as_ref()) {
            _ if flows.len() == 1 => crate::title(&recording),
            Some(name) => format!("{number}. {name}"),
            None => format!("{number}. {}", crate::title_with(None, flow)),
        };
        Writer { plan: &Plan::new(flow), ignored: &ignored }.test(&mut out, &title, crate::start_url(flow));
    }
    if flows.is_empty() {
        out += "\ntest('The recording', () => {\n  throw new Error('The recording has no steps.');\n});\n";
    }
    let settings = serde_json::json!({
        "quietMs": QUIET_MS as u64, "settleMs": AFTER_END_MS as u64, "emptyAnswer": EMPTY_ANSWER, "markPage": MARK_PAGE,
        "ticks": TICKS, "longestTickMs": LONGEST_TICK_MS as u64, "dateOrTime": date_or_time(),
        "removalPatience": REMOVAL_PATIENCE, "loggedError": logged::LOGGED_ERROR, "networkError": logged::NETWORK_ERROR,
        "shortestWordlikeId": SHORTEST_WORDLIKE_ID,
    });
    let _ = writeln!(out, "\n// Helpers\n\nconst WAIT = {{ timeout: 5000 }};\nconst REPLAY = {settings:#};\n");
    out.extend(HELPERS.iter().map(|file| join_modules(&[file]).replace("\n\n\n", "\n\n") + "\n\n"));
    out
}

impl Writer<'_> {
    fn test(&self, out: &mut String, title: &str, url: Option<&str>) {
        let Some(flow) = self.plan.flows.first() else { return };
        let recorded_ms: f64 = self.plan.steps.iter().filter_map(|step| step.call()).map(|call| call.duration_ms).sum();
        let paced_ms: f64 = self.plan.steps.iter().map(|step| step.timing.pace_ms).sum();
        let timeout = 60_000 + 3_000 * self.plan.steps.len() as u64 + (3.0 * recorded_ms + paced_ms).min(1e9) as u64;
        *out += "\ntest.describe(() => {\n";
        out.extend(flow.start.as_ref().and_then(conditions).map(|options| format!("  test.use({options});\n\n")));
        if self.plan.gets_expiring_data() {
            *out += "  // A second run has the real clock, since the recorded one may not suit a token's expiry.\n";
            *out += "  test.describe.configure({ retries: 1 });\n\n";
        }
        let _ = writeln!(out, "  test({}, async ({{ page }}) => {{\n    test.setTimeout({timeout});", string(title));

        let mut options = Vec::new();
        options.extend(url.and_then(without_secrets).map(|url| format!("recordedAt: {}", string(&url))));
        if flow.start.is_some() {
            options.push(format!("clock: {}", string(&flow.started_at.to_string())));
            options.extend(self.plan.gets_expiring_data().then(|| "liveClock: test.info().retry > 0".to_owned()));
            options.extend(self.known_troubles());
            options.extend(flow.opening.as_ref().map(|_| "checksOpening: true".to_owned()));
            options.extend(self.earlier_scripts());
            let has_removals = self.recorded_effects().any(|(_, effects)| !effects.removed.is_empty());
            options.extend(has_removals.then(|| "checksRemovals: true".to_owned()));
        }
        let options: String = options.iter().map(|option| format!("      {option},\n")).collect();
        let _ = writeln!(out, "    const app = await openApp(page, {{\n{options}    }});");
        self.steps(out);
        *out += "  });\n});\n";
    }

    /// The effects of the opening and of each step, by the index of the step.
    fn recorded_effects(&self) -> impl Iterator<Item = (usize, &Effects)> {
        let opening = self.plan.flows.iter().filter_map(|flow| Some((flow.steps.start, flow.opening.as_ref()?)));
        opening.chain(self.plan.steps.iter().enumerate().filter_map(|(at, it)| Some((at, it.effects.as_ref()?))))
    }

    /// For each path, how many scripts came before the recorder's.
    fn earlier_scripts(&self) -> Option<String> {
        let landings =
            self.recorded_effects().filter_map(|(_, it)| it.landed.as_ref()).filter(|it| it.earlier_scripts > 0);
        let counts: BTreeMap<_, _> = landings.map(|it| (Address::new(&it.url).path, it.earlier_scripts)).collect();
        let counts: Vec<_> = counts.iter().map(|(path, count)| format!("{}: {count}", string(path))).collect();
        (!counts.is_empty()).then(|| format!("unrecordedScripts: {{ {} }}", counts.join(", ")))
    }

    /// The errors and failed requests that the recording has too, or that its user ignores.
    fn known_troubles(&self) -> Option<String> {
        let mut known = Vec::new();
        for (index, effects) in self.recorded_effects() {
            let errors = effects.errors.iter().cloned().chain(logged::errors(effects));
            let errors = errors.map(|error| self.plan.expectation(index).text(&error.message));
            known.extend(errors.map(|pattern| self.loose_pattern(&pattern)));
            let requests = effects.failed_requests();
            known.extend(
                requests.map(|it| format!("request({}, {})", string(&it.method), string(Address::new(&it.url).path))),
            );
            let failed_page = effects.landed.iter().filter(|landed| landed.status >= Some(400));
            known.extend(failed_page.map(|it| format!("request('GET', {})", string(Address::new(&it.url).path))));
        }
        let rules = self.ignored.iter().filter_map(|rule| Some(&rule.as_str()[rule.as_str().find('@')?..]));
        let rules = rules.filter(|rule| rule.starts_with("@error") || rule.starts_with("@request"));
        known.extend(rules.map(|rule| format!("ignored({})", string(rule))));
        known.sort();
        known.dedup();
        (!known.is_empty()).then(|| format!("known: [{}]", known.join(", ")))
    }
}

/// Playwright's options for the window, the language and the time zone of a flow.
fn conditions(Start { viewport, locale, time_zone, url: _, has_storage: _ }: &Start) -> Option<String> {
    let options = [
        viewport.map(|size| format!("viewport: {{ width: {}, height: {} }}", size.width, size.height)),
        locale.as_deref().map(|locale| format!("locale: {}", string(locale))),
        time_zone.as_deref().map(|zone| format!("timezoneId: {}", string(zone))),
    ];
    let options: Vec<_> = options.into_iter().flatten().collect();
    (!options.is_empty()).then(|| format!("{{ {} }}", options.join(", ")))
}

/// An address without the query or the fragment in which something is masked.
fn without_secrets(url: &str) -> Option<String> {
    let Address { origin, path, query, fragment } = Address::new(url);
    let is_whole = |part: &&str| mask::placeholders(part).next().is_none();
    let rest: String = [query, fragment].into_iter().filter(is_whole).collect();
    (origin.starts_with("http") && is_whole(&path)).then(|| [origin, path, &rest].concat())
}
