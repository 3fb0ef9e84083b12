//! Finds the ids that only their names give away, such as `{orderId: 17}`, and says which of them a flow made.

use rustc_hash::FxHashMap;

use crate::plan::place::{Part, parts};
use crate::plan::role::Role;
use crate::plan::{Plan, Step};
use crate::values::{for_each_leaf, scalar_text};

const LONGEST_ID: usize = 40;
/// How many different things with one id, such as `1`, are kept track of.
const MOST_ROLES: usize = 32;

/// Where an id first turned up.
struct Origin {
    role: Role,
    step: usize,
    is_fresh: bool,
}

#[derive(Default)]
pub struct Counters(FxHashMap<String, Vec<Origin>>);

impl Counters {
    pub fn new(plan: &Plan) -> Self {
        let mut counters = Self::default();
        for (index, step) in plan.steps.iter().enumerate() {
            for (value, is_given) in
                step.templates().map(|it| (&it.recorded, true)).chain(step.answer().map(|it| (it, false)))
            {
                for_each_leaf(value, "", &mut |pointer, leaf| {
                    counters.note(step, index, pointer, &scalar_text(leaf).unwrap_or_default(), is_given);
                });
            }
            step.shown().for_each(|(_, text)| counters.note(step, index, "", &text, false));
        }
        counters
    }

    fn note(&mut self, step: &Step, index: usize, pointer: &str, text: &str, is_given: bool) {
        for part in parts(text) {
            let Some(role) = id_role(&part, step.tool(), pointer) else { continue };
            let origins = self.0.entry(part.text().to_owned()).or_default();
            if origins.len() < MOST_ROLES && !origins.iter().any(|origin| origin.is_for(part.text(), &role)) {
                // A list of bare ids, such as `flightIds`, says which things were found.
                let is_listed = pointer.rsplit('/').next().is_some_and(|key| key.parse::<usize>().is_ok());
                let is_made = role.is_per_call() || (step.may_create() && !role.is_catalogued() && !is_listed);
                origins.push(Origin { role, step: index, is_fresh: is_made && !is_given });
            }
        }
    }

    /// Whether a part of what a step gave is an id that the flow has made by then.
    pub fn is_fresh(&self, part: &Part, tool: &str, pointer: &str, step: usize) -> bool {
        let Some(origins) = self.0.get(part.text()) else { return false };
        let role = part.role(tool, pointer);
        let origin = origins.iter().find(|origin| origin.is_for(part.text(), &role));
        origin.is_some_and(|origin| origin.is_fresh && origin.step <= step)
    }
}

impl Origin {
    fn is_for(&self, value: &str, role: &Role) -> bool {
        self.role == *role || self.role.hands_over(value, role)
    }
}

/// The role of a part that is an id by its name, and that has a digit.
pub fn id_role(part: &Part, tool: &str, pointer: &str) -> Option<Role> {
    let text = part.text();
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    if text.len() > LONGEST_ID || !is_word || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let role = part.role(tool, pointer);
    // "Order 1042" and "/orders/7" name an order. "Order 2 teas" and `{order: 2}` do not.
    let has_letter = text.contains(|c: char| c.is_ascii_alphabetic());
    let is_serial = part.is_path_segment() || (text.len() >= 3 && (has_letter || !part.is_whole()));
    let is_named_after_thing = role.is_created() && is_serial && (!part.is_whole() || role.names_created());
    (role.is_id() || is_named_after_thing).then_some(role)
}
