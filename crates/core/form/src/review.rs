//! What a form would send, what is wrong with it, and how each field looks.

use std::collections::HashMap;

use serde_json::Value;

use crate::build::MAX_ROWS;
use crate::field::{Control, Field, FieldId, Object};
use crate::schema::Schema;
use crate::shape::{Choice, Kind};
use crate::types::Types;
use crate::view::{FieldView, Presence, Role, Widget};
use crate::{Judge, Violation, json, number, pointer, samples};

/// A form at one moment.
#[derive(Debug)]
pub struct Review {
    /// What it sends.
    pub value: Value,
    /// Every field that shows, parents first.
    pub fields: Vec<FieldView>,
    /// Why it is refused, in the order of the fields; empty when it may run.
    pub problems: Vec<Problem>,
    /// False when `value` is not all that was typed, so that not even "Send anyway" can send it.
    pub faithful: bool,
}

/// One reason to refuse the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The field that shows it.
    pub field: FieldId,
    /// The value at fault, which may be inside that field's.
    pub pointer: String,
    pub message: String,
}

pub(crate) fn review(schema: &Schema, judge: &dyn Judge, root: &Field, revealed: bool) -> Review {
    let value = root.value().unwrap_or_else(|| Value::Object(Default::default()));
    let violations = judge.violations("", &value).unwrap_or_default();
    let mut walk =
        Walk { schema, judge, violations, fields: Vec::new(), notes: Vec::new(), faithful: true, in_unsent: false };
    walk.visit(root, String::new(), Role::Root, false, None);
    walk.place_violations();

    let Walk { mut fields, notes, faithful, .. } = walk;
    let mut problems = Vec::new();
    for (view, note) in fields.iter_mut().zip(notes) {
        if revealed || note.touched {
            view.error = note.faults.first().map(|(at, message)| match &at[view.pointer.len()..] {
                "" => message.clone(),
                inner => format!("{inner}: {message}"),
            });
        }
        problems.extend(note.faults.into_iter().map(|(pointer, message)| Problem { field: view.id, pointer, message }));
    }
    Review { value, fields, problems, faithful }
}

struct Walk<'a> {
    schema: &'a Schema,
    judge: &'a dyn Judge,
    violations: Vec<Violation>,
    fields: Vec<FieldView>,
    /// One for each of `fields`.
    notes: Vec<Note>,
    faithful: bool,
    /// The field being visited is inside a group that is not sent.
    in_unsent: bool,
}

struct Note {
    touched: bool,
    /// The form itself refuses the field, so what the validator makes of its stand-in value is beside the point.
    refused: bool,
    /// Pointers and messages.
    faults: Vec<(String, String)>,
}

impl Walk<'_> {
    /// `due` says that the field must be set; `name_fault` is what is wrong with an entry's name.
    fn visit(&mut self, field: &Field, at: String, role: Role, due: bool, name_fault: Option<&str>) {
        let set = field.is_set();
        let given = field.is_given();
        let shown_children = if field.null { Vec::new() } else { field.children() };
        let is_union = matches!(field.control, Control::Union { .. });
        let missing = (due && !set && !is_union).then(|| "Required.".to_owned());
        let fault = name_fault.map(str::to_owned).or_else(|| self.typing_fault(field)).or(missing);
        self.notes.push(Note {
            touched: given || field.edited || name_fault.is_some(),
            refused: fault.is_some(),
            faults: fault.map(|message| (at.clone(), message)).into_iter().collect(),
        });

        let presence = match () {
            () if field.null => Presence::Null,
            () if field.kept && !shown_children.iter().any(|child| child.is_set()) => Presence::Empty,
            () if set => Presence::Filled,
            () => Presence::Unset,
        };
        let empty_value = match (&field.control, presence) {
            (_, Presence::Filled) => None,
            (Control::Text(text), _) if text.is_empty() => Some("\"\""),
            (Control::Choices(_) | Control::List { .. }, _) => Some("[]"),
            (Control::Object(_), _) if !field.required || !set => Some("{}"),
            _ => None,
        };
        let has_own_editor = matches!(field.control, Control::Json(_)) && !matches!(field.shape.kind, Kind::Json);
        let is_group = !shown_children.is_empty();
        let description = &field.shape.about.description;
        let repeats =
            role == Role::Branch && self.fields.last().is_some_and(|union| union.about.description == *description);
        self.fields.push(FieldView {
            shows_description: description.is_some() && !repeats,
            id: field.id,
            pointer: at.clone(),
            clearable: has_own_editor || (is_group && given && !field.required && role != Role::Branch),
            widget: self.widget(field, &role),
            role,
            about: field.shape.about.clone(),
            required: field.required,
            presence,
            empty_value,
            children: shown_children.iter().map(|child| child.id).collect(),
            error: None,
            warning: self.format_warning(field),
        });

        let outer = self.in_unsent;
        self.in_unsent |= !set && !at.is_empty();
        match &field.control {
            _ if field.null => {}
            Control::Object(object) => self.visit_members(object, &at, set && (due || given || at.is_empty())),
            Control::List { fixed, items } => {
                let (sent, in_use) = (field.sent_items(), set && (due || given));
                for (index, item) in items.iter().enumerate() {
                    let row = Role::Row { index, first: index == *fixed, last: index + 1 == items.len() };
                    let role = if index < *fixed { Role::Item(index) } else { row };
                    self.visit(item, format!("{at}/{index}"), role, in_use && (item.required || index < sent), None);
                }
            }
            Control::Union { chosen, .. } => {
                self.blame_branch(field, *chosen, &at);
                shown_children.iter().for_each(|branch| self.visit(branch, at.clone(), Role::Branch, due, None));
            }
            _ => {}
        }
        self.in_unsent = outer;
    }

    fn format_warning(&self, field: &Field) -> Option<String> {
        let (Control::Text(text), Some(format)) = (&field.control, &field.shape.about.format) else { return None };
        if field.null || text.is_empty() || self.judge.fits_format(format, text) {
            return None;
        }
        let example = samples::of_format(format).map(|example| format!(", as in {example}")).unwrap_or_default();
        Some(format!("Does not fit the format {format}{example}."))
    }

    fn visit_members(&mut self, object: &Object, at: &str, in_use: bool) {
        for member in &object.members {
            let name = member.name.clone().unwrap_or_default();
            let due = in_use && member.field.required;
            self.visit(&member.field, pointer::join(at, &name), Role::Member(name), due, None);
        }
        for (index, entry) in object.entries.iter().enumerate() {
            let mut earlier = object.members.iter().chain(&object.entries[..index]);
            let fault = match &entry.name {
                None => entry.field.is_given().then_some("Give this property a name."),
                name => earlier.any(|other| other.name == *name).then_some("This name is already in use."),
            };
            self.faithful &= fault.is_none();
            let name = entry.name.clone().unwrap_or_default();
            self.visit(&entry.field, pointer::join(at, &name), Role::Entry(name), entry.name.is_some(), fault);
        }
    }

    fn typing_fault(&mut self, field: &Field) -> Option<String> {
        match &field.control {
            _ if field.null || !field.is_set() => None,
            Control::Number(text) => number::read(text, field.is_integer()).1.map(str::to_owned),
            Control::Json(text) => {
                let fault = json::parse_input(text).err();
                self.faithful &= fault.is_none();
                fault.map(|error| error.to_string())
            }
            _ => None,
        }
    }

    /// Where no branch of a union fits, says what the picked one lacks.
    fn blame_branch(&mut self, union: &Field, chosen: usize, at: &str) -> Option<()> {
        let is_vague = |broken: &Violation| broken.pointer == at && matches!(&*broken.keyword, "anyOf" | "oneOf");
        let position = self.violations.iter().position(is_vague)?;
        let Kind::Union(branches) = &union.shape.kind else { return None };
        let branch = self.schema[branches[chosen].node?].pointer.as_ref()?;
        let causes = self.judge.violations(branch, &union.value()?).filter(|causes| !causes.is_empty())?;
        self.violations.remove(position);
        let placed = causes.into_iter().map(|cause| Violation { pointer: format!("{at}{}", cause.pointer), ..cause });
        self.violations.extend(placed);
        Some(())
    }

    /// Gives each violation to the innermost field that holds its value.
    fn place_violations(&mut self) {
        if self.violations.is_empty() {
            return;
        }
        let positions: HashMap<&str, usize> = self.fields.iter().map(|view| view.pointer.as_str()).zip(0..).collect();
        for Violation { pointer: at, message, .. } in self.violations.drain(..) {
            let mut outwards = std::iter::successors(Some(at.as_str()), |inner| pointer::parent(inner));
            let note = &mut self.notes[outwards.find_map(|place| positions.get(place).copied()).unwrap_or(0)];
            let fault = (at, message);
            if !note.refused && note.faults.last() != Some(&fault) {
                note.faults.push(fault);
            }
        }
    }

    fn widget(&self, field: &Field, role: &Role) -> Widget {
        let spec = &field.shape.spec;
        let shown = |text: &String| if field.null { String::new() } else { text.clone() };
        let selected = |chosen: &String| match (self.in_unsent, field.null) {
            // A prefilled choice would look as if it were sent.
            (true, _) => String::new(),
            (false, true) => "null".to_owned(),
            (false, false) => chosen.clone(),
        };
        match (&field.control, &field.shape.kind) {
            (Control::Text(text), _) => Widget::Text(shown(text)),
            (Control::Number(text), _) => Widget::Number(shown(text)),
            (Control::Json(text), _) => Widget::Json(shown(text)),
            (Control::Choice(chosen), Kind::Choice(choices)) => {
                Widget::Select { choices: choices.clone(), chosen: selected(chosen) }
            }
            (Control::Choice(chosen), _) if field.required => Widget::Checkbox(shown(chosen).parse().ok()),
            (Control::Choice(chosen), _) => {
                let choices = ["true", "false"].map(|json| Choice { json: json.into(), label: json.into() });
                Widget::Select { choices: choices.into(), chosen: selected(chosen) }
            }
            (Control::Choices(chosen), Kind::Choices(choices)) => Widget::Checkboxes {
                choices: choices.clone(),
                chosen: if field.null { Vec::new() } else { chosen.clone() },
            },
            (Control::Object(object), _) => {
                let is_closed = spec.nodes(self.schema).any(|node| node.additional.is_some());
                let is_free_form = object.members.is_empty() && !is_closed && *role != Role::Root;
                Widget::Object { can_add: !field.null && (is_free_form || object.active.is_map(self.schema)) }
            }
            (Control::List { fixed, items }, _) => {
                let next = spec.item(self.schema, items.len());
                let is_described = *fixed == 0 || !next.parts.is_empty();
                let room = spec.count(self.schema, "maxItems").unwrap_or(MAX_ROWS).min(MAX_ROWS);
                let is_allowed = next.types(self.schema) != Types::NONE && items.len() < room;
                Widget::List { can_add: !field.null && is_described && is_allowed }
            }
            (Control::Union { chosen, .. }, Kind::Union(branches)) => {
                let labels = branches.iter().map(|branch| branch.label.clone()).collect();
                Widget::Union { labels, chosen: (field.required || field.edited || field.is_set()).then_some(*chosen) }
            }
            _ => Widget::Folded,
        }
    }
}
