//! Keeping an object's members in step with its conditions.

use crate::build::{Builder, Seed};
use crate::field::{Control, Field, Member, Object};
use crate::shape::Kind;
use crate::spec::{Slot, Spec};

/// A member that one condition adds may decide another. Conditions that contradict each other never come to rest.
const MAX_PASSES: usize = 8;

impl Builder<'_> {
    /// Adds, removes and retypes the members that depend on other members, throughout `field`.
    pub fn settle(&mut self, field: &mut Field) {
        field.children_mut().into_iter().for_each(|child| self.settle(child));
        let Control::Object(object) = &mut field.control else { return };
        let spec = &field.shape.spec;
        if !spec.has_conditions(self.schema) {
            return;
        }
        for _ in 0..MAX_PASSES {
            let active = spec.given(self.schema, self.judge, &object.value());
            if active == object.active {
                break;
            }
            self.regroup(object, active);
        }
    }

    /// Gives each entry the control that its name calls for.
    pub fn retype_entries(&mut self, field: &mut Field) {
        field.children_mut().into_iter().for_each(|child| self.retype_entries(child));
        let Control::Object(object) = &mut field.control else { return };
        for entry in &mut object.entries {
            if let Some(name) = entry.name.clone() {
                let nodes = object.active.undeclared(self.schema, self.judge, &name);
                self.retype(entry, Slot { name, nodes, required: true });
            }
        }
    }

    /// Chooses again the branch of each union that was loaded without a judge, and that the user has left alone.
    pub fn choose_branches(&mut self, field: &mut Field) {
        if let (Control::Union { chosen, .. }, Kind::Union(branches)) = (&field.control, &field.shape.kind)
            && let Some(value) = field.value().filter(|_| field.is_given() && !field.has_edits() && !field.null)
            && let likeliest = self.likeliest(branches, &value)
            && likeliest != *chosen
        {
            field.control = self.union(branches, likeliest, field.required, Seed::Value(&value));
        }
        field.children_mut().into_iter().for_each(|child| self.choose_branches(child));
    }

    fn regroup(&mut self, object: &mut Object, active: Spec) {
        let mut former = std::mem::take(&mut object.members);
        for slot in active.slots(self.schema, self.judge) {
            let found = [&mut former, &mut object.entries, &mut object.shelved].into_iter().find_map(|members| {
                let position = members.iter().position(|member| member.name.as_ref() == Some(&slot.name))?;
                Some(members.remove(position))
            });
            object.members.push(match found {
                Some(mut member) => {
                    self.retype(&mut member, slot);
                    member
                }
                None => self.member(slot, Seed::Fresh),
            });
        }
        object.shelved.append(&mut former);
        object.active = active;
    }

    /// Rebuilds a member whose schema has changed, with what the user gave it.
    fn retype(&mut self, member: &mut Member, slot: Slot) {
        let old = &mut member.field;
        let given = old.is_given();
        if member.nodes == slot.nodes && (given || old.required == slot.required) {
            old.required = slot.required;
            return;
        }
        let value = old.value().filter(|_| given);
        if given && value.is_none() {
            // Half-typed JSON has no value to carry over, and must not be lost.
            return;
        }
        let (id, edited) = (old.id, old.edited);
        *member = self.member(slot, value.as_ref().map_or(Seed::Fresh, Seed::Value));
        (member.field.id, member.field.edited) = (id, edited);
    }
}
