//! Gives every capturing log what becomes known around the calls. All of it must be masked already.

use std::rc::Rc;

use machvive_log::{CallKey, Logs, TextEntry, Write};
use machvive_model::{Action, Effects, Flow};

use crate::open_log;

/// Stores a flow's name and start, or a change to them.
pub fn put_flow(flow: &Flow) {
    change_each(|logs| logs.put_flow(flow));
}

/// Stores a change to a flow's opening.
pub fn put_opening(flow: &str, opening: &Effects) {
    change_each(|logs| logs.put_opening(flow, opening));
}

/// Stores an action, or a change to one.
pub fn put_action(flow: &str, action: &Action) {
    change_each(|logs| logs.put_action(flow, action));
}

/// Gives a call further members, such as its effects. The call may be one of an earlier page.
pub fn amend_call(call: &CallKey, members: TextEntry) {
    let amendment = Rc::new(call.amendment(&members.into()));
    change_each(|logs| logs.calls.write(Write::Amend, amendment.clone()));
}

fn change_each(change: impl Fn(&mut Logs)) {
    for log in open_log::capturing() {
        change(&mut log.logs_as_they_are());
        log.changed_quietly();
    }
}
