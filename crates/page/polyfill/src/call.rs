//! The wrapper around `execute`: what happens just before a tool runs, and when it ends.
//!
//! The guard calls `execute` itself, between [`begin`] and [`returned`] or [`threw`], so a trap here cannot stop it.

use crate::forms::Submission;
use crate::js::{self, Fallible, Invocation, ToJs, Value, args, record};
use crate::page::{Page, Registry, page};
use crate::tool::Tool;
use crate::{observers, results};

record! {
    /// One call, from the moment that we first hear of it.
    Call {
        name / set_name: Value,
        caller / set_caller: Value,
        /// The params as JSON text, where we have it.
        text / set_text: Value,
        /// The caller's signal.
        signal / set_signal: Option<Value>,
        /// The document that holds the tool.
        target / set_target: Option<Page>,
        /// Made by `callTool`, which wants a result with `content` instead of text.
        direct / set_direct: bool,

        tool / set_tool: Option<Tool>,
        params / set_params: Value,
        /// The second argument of `execute`.
        agent / set_agent: Value,
        id / set_id: Option<Value>,
        cancel_watch / set_cancel_watch: Option<Value>,
        /// Whether the caller wants `took`: the tool's own milliseconds, without the registry's tasks around it.
        timed / set_timed: bool,
        began / set_began: Value,
        took / set_took: Value,
        /// How it ended and with what, as observers were told.
        ending / set_ending: Option<Value>,
        value / set_value: Value,

        // In our own registry.
        promise: Value,
        resolve: Value,
        reject: Value,
        /// Aborts the tool's own signal.
        controller / set_controller: Option<Value>,
        caller_watch / set_caller_watch: Option<Value>,
        on_pagehide / set_on_pagehide: Option<Value>,

        /// `resolve` or `reject`, once the tool has answered, and its argument.
        settle / set_settle: Option<Value>,
        answer / set_answer: Value,

        // For a form.
        submission / set_submission: Option<Submission>,
        reset / set_reset: Option<Value>,
        /// The click or request whose validation fails the call.
        attempt / set_attempt: Option<Value>,
    }
}

/// An `Ending` of `js/contracts/hub.ts`.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Returned,
    Threw,
    Unserialisable,
    Cancelled,
    Submitted,
}

impl ToJs for Ending {
    fn to_js(self) -> Value {
        Value::literal(match self {
            Self::Returned => "returned",
            Self::Threw => "threw",
            Self::Unserialisable => "unserialisable",
            Self::Cancelled => "cancelled",
            Self::Submitted => "submitted",
        })
    }
}

impl Call {
    /// The call that a script sent for `tool` with the params `text`, which match any if `undefined`.
    pub fn expected(tool: Tool, text: Value) -> Option<Self> {
        let (expected, name) = (page().expected(), tool.name());
        let fits = |sent: Value| sent.is_undefined() || text.is_undefined() || sent.is(text);
        let call = expected.values().map(Self).find(|call| call.name().is(name) && fits(call.text()))?;
        expected.call1("delete", call);
        Some(call)
    }

    pub fn from_agent() -> Self {
        Self(js::object()).set_caller("agent".to_js())
    }

    /// Tells the observers that `tool` is about to run.
    pub fn start(self, tool: Tool) {
        let page = page();
        let id = page.last_call() + 1.0;
        page.set_last_call(id);
        let id = id.to_js();
        self.set_id(Some(id));
        let is_replayed = page.replaying() && !self.direct() && !self.caller().is("inspector");
        let caller = if is_replayed { "replay".to_js() } else { self.caller() };
        observers::notify("started", &[id, tool.registration(), self.params(), caller, self.text()]);
        if self.direct() {
            return;
        }
        if self.timed() {
            self.set_began(js::global("performance").call("now", &[]));
        }
        let from_agent = self.caller().is("agent");
        let signal = self.signal().or_else(|| self.agent().present().filter(|_| from_agent)?.get("signal").present());
        if let Err(reason) = js::check_signal(signal) {
            return self.end(Ending::Cancelled, reason);
        }
        self.set_cancel_watch(signal.map(|signal| {
            let cancel = |call: Self, event: Value| call.end(Ending::Cancelled, event.get("target").get("reason"));
            js::on_abort(signal, js::reaction(self, cancel))
        }));
    }

    /// Tells the observers how the call ended, unless they know.
    pub fn end(self, ending: Ending, value: Value) {
        self.end_with_text(ending, value, js::undefined());
    }

    /// As `end`, for an object result whose JSON text is at hand.
    pub fn end_with_text(self, ending: Ending, value: Value, text: Value) {
        let Some(id) = self.id().filter(|_| self.ending().is_none()) else { return };
        let ending = ending.to_js();
        self.set_ending(Some(ending)).set_value(value);
        if let Some(began) = self.began().number() {
            self.set_took(js::global("performance").call("now", &[]).number().map(|now| now - began).to_js());
        }
        if let Some(watch) = self.cancel_watch() {
            watch.set("onabort", js::null());
        }
        // The fifth argument selects the import that needs no array.
        observers::notify("ended", &[id, ending, value, text, js::undefined()]);
    }

    /// Ends the call with `value`, and gives the text that an agent receives for it.
    pub fn end_as_text(self, value: Value) -> Fallible {
        if !value.is_object() {
            self.end(Ending::Returned, value);
            return js::display(value);
        }
        let text = value.to_json().inspect_err(|&error| self.end(Ending::Unserialisable, error))?;
        self.end_with_text(Ending::Returned, value, text);
        Ok(text.or("undefined".to_js()))
    }
}

/// A call has come out of a registry that is not ours: finds who made it.
pub fn claim(invocation: &Invocation) -> Fallible {
    let [tool, params, agent, _] = invocation.args;
    let (page, tool) = (page(), Tool(tool));
    page.set_activating(tool.name());
    let is_expected = page.expected().count("size") > 0;
    let text = if is_expected { params.to_json().unwrap_or(js::undefined()) } else { js::undefined() };
    let call = Call::expected(tool, text).unwrap_or_else(Call::from_agent);
    Ok(call.set_text(text).set_tool(Some(tool)).set_params(params).set_agent(agent).0)
}

pub fn begin(invocation: &Invocation) -> Fallible {
    let call = Call(invocation.args[0]);
    if let Some(tool) = call.tool() {
        if call.direct() || tool.receiver().is_some() {
            call.set_agent(full_agent(call.agent(), invocation.context.get("0")));
        }
        call.start(tool);
    }
    Ok(js::undefined())
}

/// What a tool of `navigator.modelContext` is promised, from what the registry gave, if anything.
fn full_agent(given: Value, request_user_interaction: Value) -> Value {
    let agent = given.or(js::object());
    if agent.get("signal").is_undefined() {
        agent.set("signal", js::new("AbortController", &[]).get("signal"));
    }
    agent.set("requestUserInteraction", request_user_interaction)
}

pub fn request_user_interaction(invocation: &Invocation) -> Fallible {
    Ok(js::promised(invocation.args[0].try_apply(js::undefined(), &[])))
}

/// Gives what the caller's side is to get for the tool's result.
pub fn returned(invocation: &Invocation) -> Fallible {
    let (call, value) = (Call(invocation.args[0]), invocation.args[1]);
    if call.direct() {
        return Ok(match results::normalise(value) {
            Ok((result, text)) => {
                call.end_with_text(Ending::Returned, value, text);
                result
            }
            Err(error) => {
                call.end(Ending::Unserialisable, error);
                results::failure(error)
            }
        });
    }
    // Another polyfill has its own rules for results.
    if Registry::current() == Registry::Foreign {
        call.end(Ending::Returned, value);
        return Ok(value);
    }
    call.end_as_text(value)
}

pub fn threw(invocation: &Invocation) -> Fallible {
    let (call, error) = (Call(invocation.args[0]), invocation.args[1]);
    call.end(Ending::Threw, error);
    if call.direct() { Ok(results::failure(error)) } else { Err(error) }
}

/// The browser has run a tool. If it was none of ours, its name is all that there is to see.
pub fn on_activated(page: Page, event: Value) {
    if !event.get("isTrusted").truthy() {
        return;
    }
    let name = event.get("toolName");
    let was_wrapped = page.activating().is(name);
    page.set_activating(js::undefined());
    if !was_wrapped && !crate::forms::on_activated(name) {
        observers::notify("seen", args![name]);
    }
}
