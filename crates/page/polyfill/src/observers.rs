//! Tells the recorder and the panels what happens. What they throw goes no further.

use crate::js::{self, Fallible, Invocation, Value, args, record};
use crate::page::page;
use crate::tool::Tool;

/// How many refusals an observer that comes late is told of.
const KEPT_REFUSALS: u32 = 50;

record! {
    /// An `Observer` of `js/contracts/hub.ts`.
    Observer {}
}

impl Observer {
    fn tell(self, event: &'static str, details: &[Value]) {
        let handler = self.0.get(event);
        if handler.is_function() {
            handler.apply(self.0, details);
        }
    }
}

pub fn notify(event: &'static str, details: &[Value]) {
    for observer in page().observers().items() {
        Observer(observer).tell(event, details);
    }
}

pub fn refuse(name: Value, error: Value) {
    let refusal = args![if name.is_string() { name } else { js::concat(&[]) }, js::message_of(error)];
    let kept = page().refusals();
    kept.push(js::array(refusal));
    if kept.length() > KEPT_REFUSALS {
        kept.call("shift", &[]);
    }
    notify("refused", refusal);
}

/// `hub.observe`. The list is replaced rather than changed, so a round of notifications sees one list.
pub fn observe(invocation: &Invocation) -> Fallible {
    let (page, observer) = (page(), Observer(invocation.args[0]));
    page.set_observers(page.observers().call1("concat", observer));
    for tool in page.tools().values() {
        observer.tell("registered", &[Tool(tool).registration()]);
    }
    for refusal in page.refusals().items() {
        observer.tell("refused", &[refusal.get("0"), refusal.get("1")]);
    }
    Ok(js::reaction(observer, |observer, _| {
        let rest = js::array(&[]);
        for other in crate::page::page().observers().items().filter(|other| !other.is(observer)) {
            rest.push(other);
        }
        crate::page::page().set_observers(rest);
    }))
}
