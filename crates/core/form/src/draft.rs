//! Unfinished input, in a form that outlasts a reload or a change of schema.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::build::{Builder, Seed};
use crate::field::{Control, Field, Object};
use crate::pointer;
use crate::shape::Kind;

/// What a form sends, and what the value alone does not tell about the form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub value: Value,
    pub outline: Outline,
}

/// How a form held a value. It is keyed by pointers into that value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The properties that the schema named. One that a later schema lacks is dropped; those that the user named stay.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    declared: BTreeSet<String>,
    /// The branch of each union, outermost first where one is directly inside another.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    branches: BTreeMap<String, Vec<PickedBranch>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct PickedBranch {
    index: usize,
    /// Finds the branch again if a later schema moves it.
    label: String,
}

impl Outline {
    pub(crate) fn of(root: &Field) -> Self {
        let mut outline = Self::default();
        outline.note(root, "");
        outline
    }

    /// Forgets the places that `value` lacks. Their pointers may spell out a secret that was taken from it.
    pub fn keep_within(&mut self, value: &Value) {
        self.declared.retain(|at| value.pointer(at).is_some());
        self.branches.retain(|at, _| value.pointer(pointer::parent(at).unwrap_or_default()).is_some());
    }

    fn note(&mut self, field: &Field, at: &str) {
        match (&field.control, &field.shape.kind) {
            (Control::Object(object), _) => {
                let sent = object.members.iter().filter(|member| member.field.is_set());
                self.declared.extend(sent.filter_map(|member| Some(pointer::join(at, member.name.as_ref()?))));
            }
            (Control::Union { chosen, .. }, Kind::Union(branches)) if field.edited || field.is_given() => {
                let picked = PickedBranch { index: *chosen, label: branches[*chosen].label.clone() };
                self.branches.entry(at.to_owned()).or_default().push(picked);
            }
            _ => {}
        }
        field.child_pointers(at).into_iter().zip(field.children()).for_each(|(at, child)| self.note(child, &at));
    }
}

impl Builder<'_> {
    /// Applies the outline to a field that was loaded from the draft's value. `depth` counts the unions around it at `at`.
    pub fn restore(&mut self, field: &mut Field, draft: &Draft, at: &str, depth: usize) {
        if let Control::Object(object) = &mut field.control {
            self.drop_removed(object, &draft.outline, at);
        } else if let Some(picked) = draft.outline.branches.get(at).and_then(|picked| picked.get(depth)) {
            self.pick_again(field, picked, draft.value.pointer(at));
        }
        let depth = if matches!(field.control, Control::Union { .. }) { depth + 1 } else { 0 };
        for (at, child) in field.child_pointers(at).into_iter().zip(field.children_mut()) {
            self.restore(child, draft, &at, depth);
        }
    }

    fn drop_removed(&self, object: &mut Object, outline: &Outline, at: &str) {
        if object.entries.is_empty() {
            return;
        }
        let possible = object.active.possible(self.schema, self.judge, &object.value()).slots(self.schema, self.judge);
        let is_removed = |name: &String| {
            outline.declared.contains(&pointer::join(at, name)) && !possible.iter().any(|slot| slot.name == *name)
        };
        object.entries.retain(|entry| !entry.name.as_ref().is_some_and(is_removed));
    }

    fn pick_again(&mut self, field: &mut Field, picked: &PickedBranch, value: Option<&Value>) {
        let (Control::Union { chosen, .. }, Kind::Union(branches)) = (&field.control, &field.shape.kind) else {
            return;
        };
        let has_label = |&index: &usize| branches.get(index).is_some_and(|branch| branch.label == picked.label);
        let Some(index) = [picked.index].into_iter().chain(0..branches.len()).find(has_label) else { return };
        if index != *chosen {
            field.control = self.union(branches, index, field.required, value.map_or(Seed::Fresh, Seed::Value));
        }
        field.edited = true;
    }

    /// Has `field` go on from `earlier`, which stood at its place under another schema: the same id, and the text as typed.
    pub fn continue_from(&mut self, field: &mut Field, earlier: &Field) {
        (field.id, field.edited) = (earlier.id, earlier.edited);
        let shape = field.shape.clone();
        let typed = match (&earlier.control, &shape.kind) {
            _ if earlier.null || !earlier.edited => None,
            (Control::Text(text) | Control::Number(text), Kind::Text) => Some(Control::Text(text.clone())),
            (Control::Text(text) | Control::Number(text), Kind::Number { .. }) => Some(Control::Number(text.clone())),
            (Control::Json(text), kind) if matches!(kind, Kind::Json) || earlier.value().is_none() => {
                Some(Control::Json(text.clone()))
            }
            _ => None,
        };
        if let Some(typed) = typed {
            (field.control, field.implied, field.kept) = (typed, false, earlier.kept);
            return;
        }
        if let (Control::Object(object), Control::Object(earlier)) = (&mut field.control, &earlier.control) {
            return self.continue_members(object, earlier);
        }
        if std::mem::discriminant(&field.control) == std::mem::discriminant(&earlier.control) {
            let pairs = field.children_mut().into_iter().zip(earlier.children());
            pairs.for_each(|(child, earlier)| self.continue_from(child, earlier));
        }
    }

    fn continue_members(&mut self, object: &mut Object, earlier: &Object) {
        let named = earlier.members.iter().chain(&earlier.entries).filter(|member| member.name.is_some());
        let mut by_name: BTreeMap<_, _> = named.rev().map(|member| (&member.name, &member.field)).collect();
        for member in object.members.iter_mut().chain(&mut object.entries) {
            if let Some(earlier) = by_name.remove(&member.name.clone()) {
                self.continue_from(&mut member.field, earlier);
            }
        }
        // An entry that lacks its name or its value was not in the draft.
        for unfinished in earlier.entries.iter().filter(|one| one.name.is_none() || by_name.contains_key(&one.name)) {
            let mut entry = self.blank_entry(&object.active, unfinished.name.clone());
            self.continue_from(&mut entry.field, &unfinished.field);
            object.entries.push(entry);
        }
    }
}
