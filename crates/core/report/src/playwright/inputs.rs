//! What a step is given, and the ids that it hands to later steps.

use machvive_mask as mask;
use machvive_model::{Descriptor, pointer};
use machvive_replay::Ending;
use machvive_replay::plan::place::{DELIMITERS, Place};
use machvive_replay::plan::{Input, Source, Supply, Template, wants_number};
use machvive_replay::values::{embedded, field_names, scalar_text};
use serde_json::Value;

use super::Writer;
use super::code::{container, interleave, is_identifier, literal, string};
use super::steps::DEPTH;

impl Writer<'_> {
    /// The value at `pointer` of a template, with this run's ids and secrets in it.
    pub(super) fn given(&self, template: &Template, pointer: &str, tool: Option<&Descriptor>) -> String {
        self.value(template, template.recorded.pointer(pointer).unwrap_or_default(), pointer, tool, DEPTH)
    }

    fn value(
        &self,
        template: &Template,
        value: &Value,
        pointer: &str,
        tool: Option<&Descriptor>,
        depth: usize,
    ) -> String {
        let member = |member: &Value, at: &str| self.value(template, member, at, tool, depth + 1);
        if let Some(code) = container(value, pointer, depth, &member) {
            return code;
        }
        match (template.inputs.iter().find(|input| input.pointer == pointer), embedded(value, pointer)) {
            (Some(input), _) => self.input(input, tool),
            (None, Some(inner)) if template.has_input_within(pointer) => {
                format!("JSON.stringify({})", self.value(template, &inner, pointer, tool, depth))
            }
            _ => literal(value),
        }
    }

    fn input(&self, input: &Input, tool: Option<&Descriptor>) -> String {
        let text = scalar_text(&input.recorded).unwrap_or_default();
        let parts =
            interleave(&text, input.slots.iter().map(|slot| (slot.range.clone(), self.supply(slot.from))).collect());
        let is_number = match mask::is_placeholder(&text) {
            true => wants_number(tool, &input.pointer),
            false => Some(input.recorded.is_number()),
        };
        match (parts.as_slice(), is_number) {
            ([only], Some(true)) => format!("Number({only})"),
            ([only], Some(false)) if !only.starts_with("secret(") => format!("String({only})"),
            ([only], _) => only.clone(),
            _ => format!("[{}].join('')", parts.join(", ")),
        }
    }

    pub(super) fn supply(&self, from: Supply) -> String {
        match from {
            Supply::Link(link) => format!("app.ids.{}", self.id_name(link)),
            Supply::Secret(secret) => {
                let request = &self.plan.secrets[secret].request;
                let stand_in =
                    request.stand_in.as_deref().map(|text| format!(", {}", string(text))).unwrap_or_default();
                format!("secret({}{stand_in})", string(&request.variable()))
            }
        }
    }

    /// `orderId1`, `token2`.
    pub(super) fn id_name(&self, link: usize) -> String {
        let words = match &self.plan.links[link].source {
            Source::Answer(Place { pointer, anchor: None }) => field_names(pointer).next().unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut name = String::new();
        for word in words.iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            let (first, rest) = word.split_at(1);
            name = if name.is_empty() { word.clone() } else { name + &first.to_ascii_uppercase() + rest };
        }
        format!("{}{}", if name.is_empty() { "id" } else { &name }, link + 1)
    }

    /// The statements that take each id from the answer of the step at `index`.
    pub(super) fn answer_links(&self, index: usize) -> Vec<String> {
        let statement = |&link: &usize| {
            let Source::Answer(place) = &self.plan.links[link].source else { return None };
            let value = self.extraction(index, place);
            let is_secret = mask::is_placeholder(&self.plan.links[link].recorded);
            Some(format!(
                "app.ids.{} = {}",
                self.id_name(link),
                if is_secret { format!("hide({value})") } else { value }
            ))
        };
        self.plan.generated_by(index).iter().filter_map(statement).collect()
    }

    fn extraction(&self, index: usize, place: &Place) -> String {
        let threw = self.plan.steps[index].call().is_some_and(|call| matches!(call.ending, Ending::Threw(_)));
        let mut path = format!("answer{}{}", index + 1, if threw { "" } else { ".result" });
        for key in pointer::keys(&place.pointer) {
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
}
