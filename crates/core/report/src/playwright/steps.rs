//! A `test.step` for each step, or for each group of calls that overlapped.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use machvive_model::{DialogKind, EffectKind, Request, UNDEFINED};
use machvive_replay::Ending;
use machvive_replay::address::Address;
use machvive_replay::plan::{Call, StepKind};

use super::Writer;
use super::actions::path_of;
use super::code::string;
use super::patterns::MOVING;

/// Playwright waits for elements by itself, so only a longer pause is worth keeping.
const SHORTEST_PACE_MS: f64 = 250.0;
/// The indentation of a step's statements.
pub(super) const DEPTH: usize = 3;

impl Writer<'_> {
    pub(super) fn steps(&self, out: &mut String) {
        let mut first = 0;
        for group in
            self.plan.steps.chunk_by(|earlier, later| earlier.call().is_some() && later.timing.overlap_ms.is_some())
        {
            let titles: Vec<_> = group.iter().map(|step| step.heading.title.as_str()).collect();
            let title = format!("step {}: {}", first + 1, titles.join(" with "));
            let _ = writeln!(out, "\n    await app.step({}, async () => {{", string(&title));
            let statements = self.statements(first..first + group.len());
            let has_date = statements.iter().any(|statement| statement.contains(MOVING));
            let clock = has_date.then(|| format!("app.recordedOn({})", string(&group[0].started_at.to_string())));
            for statement in clock.into_iter().chain(statements) {
                let _ = writeln!(out, "{}{statement};", "  ".repeat(DEPTH));
            }
            *out += "    });\n";
            first += group.len();
        }
        out.extend(self.writes().map(|statement| format!("\n    {statement};\n")));
    }

    /// The check that the flow has sent its writes.
    fn writes(&self) -> Option<String> {
        let name = |request: &Request| format!("{} {}", request.method, Address::new(&request.url).path);
        let counts = |index: usize, request: &Request| {
            let Address { origin, path, .. } = Address::new(&request.url);
            let host = if origin == self.plan.steps[index].origin { "" } else { origin };
            !self.is_ignored(index, &format!("@request={} {host}{path}", request.method))
        };
        let of_step = |index| self.plan.required_writes(index).filter(move |it| counts(index, it)).map(name);
        let required: BTreeSet<_> = (0..self.plan.steps.len()).flat_map(of_step).collect();
        let requests = self.recorded_effects().flat_map(|(_, effects)| &effects.requests);
        let others: BTreeSet<_> = requests.filter(|request| request.method != "GET").map(name).collect();
        let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(|name| string(name))).join(", ");
        (!required.is_empty())
            .then(|| format!("await app.expectWrites([{}], [{}])", list(&required), list(&(&others - &required))))
    }

    fn statements(&self, group: Range<usize>) -> Vec<String> {
        let (steps, mut code) = (&self.plan.steps, Vec::new());
        if let Some(obstacle) = steps[group.clone()].iter().find_map(|step| step.obstacle.as_ref()) {
            return vec![format!("expect.soft(false, {}).toBe(true)", string(&format!("Skipped. {obstacle}")))];
        }
        let pace_ms = Some(steps[group.start].timing.pace_ms).filter(|ms| *ms >= SHORTEST_PACE_MS);
        code.extend(pace_ms.map(|ms| format!("await page.waitForTimeout({})", ms as u64)));
        code.extend(self.dialogs(group.start));

        let (mut answers, is_alone) = (Vec::new(), group.len() == 1);
        for index in group.clone() {
            match &steps[index].kind {
                StepKind::Action(act) => code.push(self.action(act)),
                StepKind::Call(call) if is_alone => answers.push((index, call, self.call(index, call))),
                StepKind::Call(call) => {
                    let delay_ms = steps[index].timing.overlap_ms.filter(|ms| *ms >= 1.0 && index > group.start);
                    code.extend(delay_ms.map(|ms| format!("await page.waitForTimeout({})", ms as u64)));
                    code.push(format!("const running{} = {}", index + 1, self.call(index, call)));
                    answers.push((index, call, format!("running{}", index + 1)));
                }
            }
        }
        for (index, call, answer) in answers {
            let links = self.answer_links(index);
            let keeps = if links.is_empty() { String::new() } else { format!("const answer{} = ", index + 1) };
            // A tool that changes nothing may be asked again while the page settles.
            let answer =
                if is_alone && call.is_read_only() && !call.is_by_page { format!("() => {answer}") } else { answer };
            code.push(match self.expected_answer(index, call) {
                Some(expected) => format!("{keeps}await app.expectAnswer({answer}, {expected})"),
                None => format!("await app.expectAnswer({answer}, ANYTHING)"),
            });
            code.extend(links);
        }
        group.clone().for_each(|index| code.extend(self.effects(index)));
        code.extend(steps[group.start].effects.as_ref().map(|_| "await app.expectNoNewTrouble()".to_owned()));
        code.extend(self.removals(group.end - 1));
        code
    }

    fn call(&self, index: usize, call: &Call) -> String {
        let (step, mut options) = (&self.plan.steps[index], Vec::new());
        let gave_up_ms = call.cancelled_after_ms();
        options.extend(gave_up_ms.map(|ms| format!("cancelAfter: {}", ms as u64)));
        options.extend((gave_up_ms.is_none() && self.plan.navigates(index)).then(|| "navigates: true".to_owned()));
        let is_left_running = call.never_answered() && step.effects.is_some() && !self.plan.navigates(index);
        options.extend(is_left_running.then(|| "leaveRunning: true".to_owned()));
        let follows_action = self.plan.steps[..index].last().is_some_and(|before| before.call().is_none());
        if call.is_by_page {
            options.push("madeByThePage: true".to_owned());
        } else if call.is_by_script && follows_action {
            options.push("unlessThePageDid: true".to_owned());
        }
        options.extend(call.stable_key.as_deref().map(|key| format!("stableKey: {}", string(key))));
        if !call.completion.is_empty() {
            let indent = "  ".repeat(DEPTH);
            let acts: String = call.completion.iter().map(|act| format!("{indent}  {};\n", self.action(act))).collect();
            options.push(format!("complete: async () => {{\n{acts}{indent}}}"));
        }
        let options = if options.is_empty() { String::new() } else { format!(", {{ {} }}", options.join(", ")) };
        format!(
            "app.call({}, {}{options})",
            string(&call.tool),
            self.given(&call.params, "", call.descriptor.as_deref())
        )
    }

    /// `None` where any ending will do.
    fn expected_answer(&self, index: usize, call: &Call) -> Option<String> {
        let recorded = self.plan.steps[index].answer();
        Some(match &call.ending {
            Ending::Returned(result) if result == UNDEFINED => "{ result: \"undefined\" }".to_owned(),
            Ending::Returned(result) => format!("{{ result: {} }}", self.expected(index, result, "", DEPTH)),
            Ending::Threw(_) => self.expected(index, recorded?, "", DEPTH),
            Ending::Unseen if call.cancelled_after_ms().is_some() => return None,
            Ending::Unseen => "{ result: ANYTHING }".to_owned(),
        })
    }

    fn dialogs(&self, index: usize) -> impl Iterator<Item = String> {
        self.plan.steps[index].effects.iter().flat_map(|effects| &effects.dialogs).map(move |dialog| {
            let message = self.pattern(index, &self.plan.expectation(index).text(&dialog.message));
            let message =
                if self.is_ignored(index, &format!("@dialog={}", dialog.message)) { "ANYTHING" } else { &message };
            let answer = match (&dialog.answer, dialog.kind) {
                (Some(answer), DialogKind::Prompt) if dialog.accepted => string(answer),
                _ => dialog.accepted.to_string(),
            };
            format!("app.answerDialog({message}, {answer})")
        })
    }

    fn effects(&self, index: usize) -> Vec<String> {
        let (step, expectation, mut code) = (&self.plan.steps[index], self.plan.expectation(index), Vec::new());
        let delay_ms = Some(step.landing_delay_ms() as u64).filter(|ms| *ms > 0);
        code.extend(delay_ms.map(|ms| format!("await page.waitForTimeout({ms})")));
        // A step that did not move must stay, unless the next one shows that the page moved a moment later.
        let stays = step.effects.is_some() && self.plan.after(index).is_none_or(|next| next.url == step.url);
        let address = step.landing().or(stays.then_some(&step.url)).filter(|url| !url.is_empty());
        if let Some(pattern) = address.map(|url| expectation.address(url))
            && !self.is_ignored(index, &format!("@landing={}", pattern.recorded()))
        {
            let check = if step.landing().is_some() { "expectAddress" } else { "expectToStay" };
            code.push(format!("await app.{check}({})", self.pattern(index, &pattern)));
        }
        let texts = step.texts().filter(|text| !self.is_ignored(index, &format!("@text={text}")));
        let texts: Vec<_> = texts.map(|text| self.pattern(index, &expectation.text(text))).collect();
        code.extend(expectation_of("expectText", &texts));
        code
    }

    /// These come when the page is at rest, since a list that is being drawn again lacks all its rows.
    fn removals(&self, index: usize) -> Vec<String> {
        let counts = |text: &str| !self.is_ignored(index, &format!("@text={}", text.replace('\n', " ")));
        let list = |lines: Vec<_>| Vec::from_iter(lines.iter().map(|line| self.pattern(index, line))).join(", ");
        let texts = self.plan.removals(index).filter(|(text, _)| counts(text));
        let texts: Vec<_> = texts.map(|(_, lines)| format!("[{}]", list(lines))).collect();
        let fields = self.plan.steps[index].emptied().iter();
        let fields = fields.filter(|field| !self.is_ignored(index, &format!("@field={field}")));
        let fields = fields.map(|it| format!("await app.expectEmpty({}, {})", path_of(it), string(&it.to_string())));
        let step = &self.plan.steps[index];
        // A loaded page has no earlier state to count against, so all of its text must be on record.
        let check = match &step.effects {
            Some(effects) if step.loads_page() => (!effects.cut.contains(&EffectKind::Text)).then_some("expectHidden"),
            _ => Some("expectGone"),
        };
        check.and_then(|check| expectation_of(check, &texts)).into_iter().chain(fields).collect()
    }

    pub(super) fn is_ignored(&self, index: usize, place: &str) -> bool {
        self.ignored.iter().any(|rule| rule.covers(self.plan.steps[index].heading.tool.as_deref(), place))
    }
}

/// A call of one of the app's checks, with an argument to a line where there are several.
fn expectation_of(check: &str, arguments: &[String]) -> Option<String> {
    let indent = "  ".repeat(DEPTH);
    match arguments {
        [] => None,
        [only] => Some(format!("await app.{check}({only})")),
        all => Some(format!("await app.{check}(\n{indent}  {},\n{indent})", all.join(&format!(",\n{indent}  ")))),
    }
}
