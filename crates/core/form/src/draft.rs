//! Unfinished input, in a form that outlasts a reload or a change of schema.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::build::{Builder, Seed};
use crate::field::{Control, Field, Member, Object};
use crate::pointer;
use crate::shape::{Branch, Kind};

/// All that was entered in a form, whether or not the form sends it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// What the form sends, with its shelved properties. JSON that cannot be parsed yet is a string here.
    pub value: Value,
    pub outline: Outline,
}

/// How a form held a value. It is keyed by pointers into that value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The properties that the schema named. One that a later schema lacks is shelved; those that the user named stay.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    declared: BTreeSet<String>,
    /// The properties that are not sent until the schema, or one of its conditions, asks for them again.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    shelved: BTreeSet<String>,
    /// The strings that are the text of a JSON editor.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    unparsed: BTreeSet<String>,
    /// The branch of each union, outermost first where one is directly inside another.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    branches: BTreeMap<String, Vec<BranchName>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchosen: Vec<UnchosenBranch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct BranchName {
    index: usize,
    /// Finds the branch again if a later schema moves it.
    label: String,
}

/// A branch that was filled in, and then left for another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct UnchosenBranch {
    at: String,
    name: BranchName,
    /// Its value is at `at` in here, since the names on the way may show that it is a secret.
    input: Value,
}

impl Draft {
    pub(crate) fn of(root: &Field) -> Self {
        let mut outline = Outline::default();
        outline.note(root, "");
        Self { value: entered(root).unwrap_or_else(|| Map::new().into()), outline }
    }

    /// Offers the pointer and the text of each JSON editor that cannot be parsed yet.
    pub fn edit_unparsed(&mut self, mut edit: impl FnMut(&str, &mut String)) {
        for at in &self.outline.unparsed {
            if let Some(Value::String(text)) = self.value.pointer_mut(at) {
                edit(at, text);
            }
        }
    }

    /// Replaces each input that it holds with what `filter` leaves of it, and forgets the places that are gone.
    /// Their pointers may spell out a secret.
    pub fn filter(&mut self, mut filter: impl FnMut(&Value) -> Value) {
        self.value = filter(&self.value);
        let (value, Outline { declared, shelved, unparsed, branches, unchosen }) = (&self.value, &mut self.outline);
        for places in [declared, shelved, unparsed] {
            places.retain(|at| value.pointer(at).is_some());
        }
        branches.retain(|at, _| value.pointer(pointer::parent(at).unwrap_or_default()).is_some());
        unchosen.retain_mut(|branch| {
            branch.input = filter(&branch.input);
            branch.input.pointer(&branch.at).is_some()
        });
    }
}

/// A field's part of [`Draft::value`].
fn entered(field: &Field) -> Option<Value> {
    let is_set = field.is_set();
    match &field.control {
        _ if field.null || !(is_set || field.has_shelved()) => field.value(),
        Control::Json(text) => field.value().or_else(|| Some(text.as_str().into())),
        Control::Object(object) => {
            // An object that is not sent must not come back with its prefilled members as if they were given.
            let shown = object.members.iter().chain(&object.entries).filter(|one| is_set || one.field.has_shelved());
            let mut map = Map::new();
            for Member { name, field, .. } in shown.chain(object.shelved_input()) {
                if let (Some(name), Some(value)) = (name, entered(field)) {
                    map.entry(name).or_insert(value);
                }
            }
            Some(map.into())
        }
        Control::List { items, .. } if is_set => {
            Some(items[..field.sent_items()].iter().map(|item| entered(item).unwrap_or_default()).collect())
        }
        Control::Union { chosen, fields } => entered(fields[*chosen].as_ref()?),
        _ => field.value(),
    }
}

impl Outline {
    fn note(&mut self, field: &Field, at: &str) {
        let place = |member: &Member| Some(pointer::join(at, member.name.as_ref()?));
        match (&field.control, &field.shape.kind) {
            _ if field.null => {}
            (Control::Json(_), _) if field.is_set() && field.value().is_none() => _ = self.unparsed.insert(at.into()),
            (Control::Object(object), _) => {
                self.declared.extend(object.members.iter().filter(|member| member.field.is_set()).filter_map(place));
                for (at, member) in object.shelved_input().filter_map(|member| Some((place(member)?, member))) {
                    self.note(&member.field, &at);
                    self.shelved.insert(at);
                }
            }
            (Control::Union { chosen, fields }, Kind::Union(branches)) if field.edited || field.is_given() => {
                let name = |index: usize| BranchName { index, label: branches[index].label.clone() };
                self.branches.entry(at.to_owned()).or_default().push(name(*chosen));
                for (index, other) in fields.iter().enumerate().filter(|(index, _)| index != chosen) {
                    let Some(value) = other.as_ref().filter(|other| other.is_given()).and_then(Field::value) else {
                        continue;
                    };
                    let input = pointer::keys(at).into_iter().rfold(value, |inner, key| json!({ key: inner }));
                    self.unchosen.push(UnchosenBranch { at: at.to_owned(), name: name(index), input });
                }
            }
            _ => {}
        }
        field.child_pointers(at).into_iter().zip(field.children()).for_each(|(at, child)| self.note(child, &at));
    }
}

impl BranchName {
    fn find(&self, branches: &[Branch]) -> Option<usize> {
        let has_label = |&index: &usize| branches.get(index).is_some_and(|branch| branch.label == self.label);
        [self.index].into_iter().chain(0..branches.len()).find(has_label)
    }
}

impl Builder<'_> {
    /// Applies the outline to a field that was loaded from the draft's value. `depth` counts the unions around it at `at`.
    pub fn restore(&mut self, field: &mut Field, draft: &Draft, at: &str, depth: usize) {
        let is_union = matches!(field.control, Control::Union { .. });
        if is_union {
            self.pick_again(field, draft, at, depth);
            self.refill_unchosen(field, &draft.outline, at);
        } else if draft.outline.unparsed.contains(at)
            && let Some(Value::String(text)) = draft.value.pointer(at)
        {
            field.control = Control::Json(text.clone());
        }
        for (at, child) in field.child_pointers(at).into_iter().zip(field.children_mut()) {
            self.restore(child, draft, &at, if is_union { depth + 1 } else { 0 });
        }
        if let Control::Object(object) = &mut field.control {
            self.shelve_unwanted(object, &draft.outline, at);
        }
    }

    fn shelve_unwanted(&self, object: &mut Object, outline: &Outline, at: &str) {
        if object.entries.is_empty() {
            return;
        }
        let possible = object.active.possible(self.schema, self.judge, &object.value()).slots(self.schema, self.judge);
        let is_unwanted = |name: &String| {
            let at = pointer::join(at, name);
            let is_removed = outline.declared.contains(&at) && !possible.iter().any(|slot| slot.name == *name);
            is_removed || outline.shelved.contains(&at)
        };
        object.shelved.extend(object.entries.extract_if(.., |entry| entry.name.as_ref().is_some_and(is_unwanted)));
    }

    fn pick_again(&mut self, field: &mut Field, draft: &Draft, at: &str, depth: usize) -> Option<()> {
        let (Control::Union { chosen, .. }, Kind::Union(branches)) = (&field.control, &field.shape.kind) else {
            return None;
        };
        let index = draft.outline.branches.get(at)?.get(depth)?.find(branches)?;
        if index != *chosen {
            let seed = draft.value.pointer(at).map_or(Seed::Fresh, Seed::Value);
            field.control = self.union(branches, index, field.required, seed);
        }
        field.edited = true;
        Some(())
    }

    fn refill_unchosen(&mut self, field: &mut Field, outline: &Outline, at: &str) {
        let (Control::Union { fields, .. }, Kind::Union(branches)) = (&mut field.control, &field.shape.kind) else {
            return;
        };
        for unchosen in outline.unchosen.iter().filter(|unchosen| unchosen.at == at) {
            if let (Some(index), Some(value)) = (unchosen.name.find(branches), unchosen.input.pointer(at)) {
                let refilled = || self.field(branches[index].spec.clone(), field.required, Seed::Value(value));
                fields[index].get_or_insert_with(refilled);
            }
        }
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
