//! A Playwright test that makes the recorded calls and expects the recorded results.
//!
//! What is carried over and what is volatile is decided here, by the replay's own rules, and written out as plain code.

use std::fmt::Write;
use std::ops::Range;

use serde_json::Value;

use machvive_mask as mask;
use machvive_model::{Recording, UNDEFINED};
use machvive_replay::carry::{Carried, wants_number};
use machvive_replay::diff::pointer::{child, embedded, field_names, keys};
use machvive_replay::diff::{Why, scalar_text, volatile};
use machvive_replay::place::DELIMITERS;
use machvive_replay::plan::{Input, Supply};
use machvive_replay::{EMPTY_ANSWER, Ending, MARK_PAGE, Plan, Step};

const HELPERS: &str = include_str!("playwright-helpers.js");
const LINE: usize = 90;

pub fn write(recording: &Recording) -> String {
    let plan = Plan::new(recording);
    let is_usable = |url: &&str| url.starts_with("http") && mask::placeholders(url).next().is_none();
    let url = match super::start_url(recording).filter(is_usable) {
        Some(url) => format!("process.env.MACHVIVE_URL ?? {}", string(url)),
        None => "secret(\"MACHVIVE_URL\")".to_owned(),
    };
    let recorded_ms: f64 = recording.entries.iter().map(|entry| entry.duration_ms).sum();
    let timeout = 60_000 + 100 * plan.steps.len() as u64 + (3.0 * recorded_ms).min(1e9) as u64;

    let mut out = format!(
        "// Replays recorded WebMCP calls. Run it with: npx playwright test\n\
         // MACHVIVE_URL names another page, and CHROME a browser with WebMCP.\n\
         import {{ expect, test }} from '@playwright/test';\n\n\
         test.use({{ launchOptions: {{ executablePath: process.env.CHROME, args: ['--enable-features=WebMCP'] }} }});\n\n\
         test({}, async ({{ page }}) => {{\n  test.setTimeout({timeout});\n  await page.addInitScript({});\n  \
         await page.addInitScript(noteToolErrors);\n  await page.goto({url});\n  let answer;\n",
        string(&super::title(recording)),
        string(MARK_PAGE),
    );
    let carried = Carried::new(&plan);
    for (index, step) in plan.steps.iter().enumerate() {
        Writer { plan: &plan, carried: &carried, step, index }.write(&mut out);
    }
    // The helpers' file exports them only for the linter.
    out + "});\n\n" + HELPERS.split("\nexport ").next().unwrap_or_default()
}

/// Writes one step.
struct Writer<'a> {
    plan: &'a Plan,
    carried: &'a Carried,
    step: &'a Step,
    index: usize,
}

impl Writer<'_> {
    fn write(&self, out: &mut String) {
        let Self { plan, step, index, .. } = *self;
        let label = format!("step {}: {}", index + 1, step.tool);
        if let Some(obstacle) = &step.obstacle {
            let _ = writeln!(
                out,
                "\n  expect.soft(false, {}).toBe(true);",
                string(&format!("{label} is skipped. {obstacle}"))
            );
            return;
        }
        let options = match step.cancelled_after_ms {
            Some(ms) => format!(", {{ cancelAfter: {} }}", ms as u64),
            None if plan.navigates(index) => ", { navigates: true }".into(),
            None => String::new(),
        };
        let params = self.params(&step.params, "", 1);
        let _ = writeln!(out, "\n  answer = await call(page, {}, {params}{options});", string(&step.tool));

        let (label, document) = (string(&label), step.ending.document().unwrap_or_default());
        let expected = match &step.ending {
            Ending::Returned(result) if result == UNDEFINED => "{ result: \"undefined\" }".to_owned(),
            Ending::Returned(result) if result == "" => format!("{{ result: like(/({EMPTY_ANSWER})?/) }}"),
            Ending::Returned(result) => format!("{{ result: {} }}", self.expected(result, "", 1)),
            Ending::Threw(_) => self.expected(&document, "", 1),
            Ending::Unseen if step.cancelled_after_ms.is_some() => return,
            Ending::Unseen => "expect.not.objectContaining({ error: expect.anything() })".to_owned(),
        };
        let guard = if plan.navigates(index) && !step.ending.is_failure() { "if (answer) " } else { "" };
        let _ = writeln!(out, "  {guard}expect(answer, {label}).toEqual({expected});");
        for &link in self.carried.generated_by(index) {
            let _ = writeln!(out, "  const {} = {};", self.variable(link), self.extraction(link));
        }
    }

    /// `orderId1`, `token2`.
    fn variable(&self, link: usize) -> String {
        let place = &self.plan.links[link].place;
        let words = field_names(&place.pointer).next().filter(|_| place.anchor.is_none()).unwrap_or_default();
        let mut name = String::new();
        for word in words.iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            let (first, rest) = word.split_at(1);
            name = if name.is_empty() { word.clone() } else { name + &first.to_ascii_uppercase() + rest };
        }
        format!("{}{}", if name.is_empty() { "id" } else { &name }, link + 1)
    }

    fn extraction(&self, link: usize) -> String {
        let place = &self.plan.links[link].place;
        let mut path =
            String::from(if matches!(self.step.ending, Ending::Threw(_)) { "answer" } else { "answer.result" });
        for key in keys(&place.pointer) {
            path += &match key.parse::<u32>() {
                Ok(index) if index.to_string() == key => format!("[{index}]"),
                _ if is_identifier(&key) => format!(".{key}"),
                _ => format!("[{}]", string(&key)),
            };
        }
        let Some(anchor) = &place.anchor else { return path };
        let escaped = |end: char| format!("{}{end}", if "\\[]^-/".contains(end) { "\\" } else { "" });
        let ends: String = DELIMITERS.chars().chain(anchor.until).map(escaped).collect();
        let end = if anchor.is_word { r"/[^\w-]/".to_owned() } else { format!(r"/[\s{ends}]/") };
        format!("after({path}, {}, {}, {end})", string(&anchor.after), anchor.count)
    }

    fn params(&self, value: &Value, pointer: &str, depth: usize) -> String {
        if let Some(code) = container(value, pointer, depth, &|member, at| self.params(member, at, depth + 1)) {
            return code;
        }
        match (self.step.inputs.iter().find(|input| input.pointer == pointer), embedded(value, pointer)) {
            (Some(input), _) => self.input(input),
            (None, Some(inner)) if self.step.has_input_within(pointer) => {
                format!("JSON.stringify({})", self.params(&inner, pointer, depth))
            }
            _ => literal(value),
        }
    }

    fn input(&self, input: &Input) -> String {
        let text = scalar_text(&input.recorded).unwrap_or_default();
        let supply = |from| match from {
            Supply::Link(link) => self.variable(link),
            Supply::Secret(secret) => format!("secret({})", string(&self.plan.secrets[secret].variable())),
        };
        let parts = interleave(&text, input.slots.iter().map(|slot| (slot.range.clone(), supply(slot.from))).collect());
        let is_number = match mask::is_placeholder(&text) {
            true => wants_number(self.step.descriptor.as_ref(), &input.pointer),
            false => Some(input.recorded.is_number()),
        };
        match (parts.as_slice(), is_number) {
            ([only], Some(true)) => format!("Number({only})"),
            ([only], Some(false)) if !only.starts_with("secret(") => format!("String({only})"),
            ([only], _) => only.clone(),
            _ => format!("[{}].join('')", parts.join(", ")),
        }
    }

    fn expected(&self, value: &Value, pointer: &str, depth: usize) -> String {
        let inner = embedded(value, pointer);
        let value = inner.as_ref().unwrap_or(value);
        if let Some(code) = container(value, pointer, depth, &|member, at| self.expected(member, at, depth + 1)) {
            return code;
        }
        let Some(text) = scalar_text(value) else { return literal(value) };
        if mask::is_placeholder(&text) || mask::is_cut(&text) {
            return "expect.anything()".to_owned();
        }
        let kind = if value.is_number() { "Number" } else { "String" };
        let links = self
            .carried
            .links_in(self.plan, (self.step, pointer, &text), |link| self.plan.links[link].step <= self.index);
        let is_known = |link: usize| self.plan.links[link].step < self.index;
        match links.as_slice() {
            [(range, link)] if range.len() == text.len() && is_known(*link) => {
                format!("{kind}({})", self.variable(*link))
            }
            [(range, _)] if range.len() == text.len() => format!("expect.any({kind})"),
            _ if volatile::is_unix_time(&text, pointer) => format!("expect.any({kind})"),
            _ => {
                let hole =
                    |(range, link)| (range, if is_known(link) { self.variable(link) } else { "ANYTHING".to_owned() });
                let holes = self.with_volatile(&text, links.into_iter().map(hole).collect());
                if holes.is_empty() { literal(value) } else { format!("like({})", interleave(&text, holes).join(", ")) }
            }
        }
    }

    /// Adds a pattern for each placeholder, and for each timestamp or UUID that this call did not pass in.
    fn with_volatile(&self, text: &str, mut holes: Vec<(Range<usize>, String)>) -> Vec<(Range<usize>, String)> {
        for span in volatile::spans(text) {
            let at = holes.partition_point(|(hole, _)| hole.end <= span.range.start);
            let overlaps = holes.get(at).is_some_and(|(hole, _)| hole.start < span.range.end);
            let pattern = match span.why {
                Why::Masked => "ANYTHING",
                _ if self.step.params.to_string().contains(&text[span.range.clone()]) => continue,
                Why::Uuid => "UUID",
                _ => "TIMESTAMP",
            };
            if !overlaps {
                holes.insert(at, (span.range, pattern.to_owned()));
            }
        }
        holes
    }
}

/// A text's literal parts, with the code of each hole between them.
fn interleave(text: &str, holes: Vec<(Range<usize>, String)>) -> Vec<String> {
    let (mut parts, mut at) = (Vec::new(), 0);
    for (range, code) in holes {
        parts.extend((at < range.start).then(|| string(&text[at..range.start])));
        parts.push(code);
        at = range.end;
    }
    parts.extend((at < text.len()).then(|| string(&text[at..])));
    parts
}

/// An object or array literal, on one line if it is short.
fn container(value: &Value, pointer: &str, depth: usize, write: &dyn Fn(&Value, &str) -> String) -> Option<String> {
    let member = |(key, member): (&String, _)| {
        // A plain `__proto__` key would set the prototype.
        let name = match key.as_str() {
            "__proto__" => format!("[{}]", string(key)),
            _ if is_identifier(key) => key.clone(),
            _ => string(key),
        };
        format!("{name}: {}", write(member, &child(pointer, key)))
    };
    let item = |(index, item): (usize, _)| write(item, &child(pointer, &index.to_string()));
    let (parts, open, pad, close): (Vec<_>, _, _, _) = match value {
        Value::Object(members) => {
            (members.iter().map(member).collect(), '{', if members.is_empty() { "" } else { " " }, '}')
        }
        Value::Array(items) => (items.iter().enumerate().map(item).collect(), '[', "", ']'),
        _ => return None,
    };
    let indent = "  ".repeat(depth);
    Some(match parts.iter().map(String::len).sum::<usize>() + indent.len() {
        ..LINE => format!("{open}{pad}{}{pad}{close}", parts.join(", ")),
        _ => format!("{open}\n{indent}  {},\n{indent}{close}", parts.join(&format!(",\n{indent}  "))),
    })
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| !c.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// JSON is JavaScript.
fn literal(value: &Value) -> String {
    value.to_string()
}

fn string(text: &str) -> String {
    literal(&text.into())
}
