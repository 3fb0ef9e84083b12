//! What a user can do to a field.

use serde_json::Value;

use crate::build::{Builder, Seed};
use crate::field::{Control, Field, FieldId};
use crate::shape::Kind;
use crate::spec::Spec;

/// One change to one field. One that the field has no use for does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The text of an input; for a select or a checkbox, the value's JSON text, or `""` for not set.
    Input(String),
    /// Ticks or unticks the choice with this JSON text.
    Toggle(String),
    /// Picks a union's branch.
    Pick(usize),
    /// Sends `null`, or stops doing so.
    Null,
    /// Sends `""`, `[]` or `{}`, or stops doing so.
    Empty,
    /// Back to how the field started.
    Clear,
    /// Builds a folded field.
    Open,
    /// Adds a row to a list, or an entry to an object.
    Add,
    /// Names an entry.
    Rename(String),
    /// Removes a row or an entry.
    Remove,
    MoveUp,
    MoveDown,
}

impl Builder<'_> {
    pub fn apply(&mut self, root: &mut Field, id: FieldId, edit: Edit) {
        if matches!(edit, Edit::Rename(_) | Edit::Remove | Edit::MoveUp | Edit::MoveDown) {
            if let Some(parent) = root.find_mut(&|field| field.children().iter().any(|child| child.id == id)) {
                (parent.implied, parent.edited) = (false, true);
                rearrange(&mut parent.control, id, edit);
                self.retype_entries(parent);
            }
        } else if let Some(field) = root.find_mut(&|field| field.id == id) {
            self.change(field, edit);
        }
    }

    fn change(&mut self, field: &mut Field, edit: Edit) {
        let shape = field.shape.clone();
        match (edit, &mut field.control) {
            (Edit::Clear | Edit::Open, _) => {
                *field = Field { id: field.id, ..self.shaped(shape, field.required, Seed::Fresh) };
                return;
            }
            (Edit::Null, _) => field.null = !field.null,
            (Edit::Empty, _) => (field.kept, field.null) = (!field.kept || field.null, false),
            (Edit::Input(json), Control::Choice(chosen)) => {
                field.null = json == "null";
                *chosen = if field.null { String::new() } else { json };
            }
            (Edit::Input(typed), Control::Text(text) | Control::Number(text) | Control::Json(text)) => {
                *text = typed;
                (field.kept, field.null) = (false, false);
            }
            (Edit::Toggle(json), Control::Choices(chosen)) => {
                match chosen.iter().position(|other| *other == json) {
                    Some(position) => drop(chosen.remove(position)),
                    None => chosen.push(json),
                }
                (field.kept, field.null) = (false, false);
            }
            (Edit::Add, Control::List { items, .. }) => {
                items.push(self.field(shape.spec.item(self.schema, items.len()), true, Seed::Fresh));
                field.kept = false;
            }
            (Edit::Add, Control::Object(object)) => {
                object.entries.push(self.blank_entry(&object.active, None));
                return;
            }
            (Edit::Pick(index), Control::Union { chosen, fields }) => {
                let Kind::Union(branches) = &shape.kind else { return };
                let Some(branch) = branches.get(index) else { return };
                if fields[index].as_ref().is_none_or(|branch| !branch.is_given()) {
                    fields[index] = Some(self.picked(&branch.spec, field.required, fields[*chosen].as_ref()));
                }
                *chosen = index;
            }
            _ => return,
        }
        (field.implied, field.edited) = (false, true);
    }

    /// The field of a branch that is picked for the first time. Members that the former branch shares keep their values.
    fn picked(&mut self, spec: &Spec, required: bool, former: Option<&Field>) -> Field {
        let mut field = self.field(spec.clone(), required, Seed::Fresh);
        match (&mut field.control, &field.shape.kind) {
            (Control::Object(object), _) => {
                for member in &mut object.members {
                    let is_constant = matches!(&member.field.shape.kind, Kind::Choice(choices) if choices.len() == 1);
                    let Some(value) = given_member(former, &member.name).filter(|_| !is_constant) else { continue };
                    let carried = self.shaped(member.field.shape.clone(), member.field.required, Seed::Value(&value));
                    if !matches!(carried.control, Control::Json(_)) {
                        member.field = carried;
                    }
                }
                (field.kept, field.implied) = (true, false);
            }
            (Control::Choice(chosen), Kind::Choice(choices)) if choices.len() == 1 => {
                chosen.clone_from(&choices[0].json);
                field.implied = false;
            }
            _ => {}
        }
        field
    }
}

fn given_member(field: Option<&Field>, name: &Option<String>) -> Option<Value> {
    let Control::Object(object) = &field?.control else { return None };
    object.members.iter().find(|member| member.name == *name && member.field.is_given())?.field.value()
}

fn rearrange(parent: &mut Control, id: FieldId, edit: Edit) {
    match parent {
        Control::List { fixed, items } => {
            let rows = *fixed..items.len();
            let Some(index) = rows.clone().find(|&index| items[index].id == id) else { return };
            match edit {
                Edit::Remove => drop(items.remove(index)),
                Edit::MoveUp if index > rows.start => items.swap(index - 1, index),
                Edit::MoveDown if index + 1 < rows.end => items.swap(index, index + 1),
                _ => {}
            }
        }
        Control::Object(object) => {
            let Some(index) = object.entries.iter().position(|entry| entry.field.id == id) else { return };
            match edit {
                Edit::Remove => drop(object.entries.remove(index)),
                Edit::Rename(name) => object.entries[index].name = Some(name).filter(|name| !name.is_empty()),
                _ => {}
            }
        }
        _ => {}
    }
}
