//! Running a session's tool.

use std::sync::Arc;

use js_sys::{Date, JSON};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use serde_json::Value;
use web_sys::AbortController;

use super::{Answer, LastCall, Registration, Run, Session, Tab, saved};

/// A tool's latest call.
#[derive(Clone)]
pub(crate) enum Call {
    None,
    Running {
        since: f64,
        cancel: SendWrapper<AbortController>,
    },
    Ended {
        answer: Arc<Answer>,
        params: Arc<Value>,
        log_id: Option<String>,
    },
    /// It was made before this page loaded.
    Earlier(LastCall),
}

/// Whether input that breaks the schema is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    Apply,
    SendAnyway,
}

/// The input cannot be sent. Its fields say why.
pub(crate) struct Refused;

pub(crate) fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

impl Session {
    /// Runs the tool, unless it is running already or is not registered.
    pub(crate) async fn run(&self, checks: Checks) -> Result<(), Refused> {
        // The user may look at another tool while the validator loads, and only a used session is kept.
        self.used.set(true);
        self.judged().await;
        let tool = self.read(|input| input.tool.clone().filter(|_| input.registration == Registration::Present));
        let Some(tool) = tool.filter(|_| !untrack(|| self.is_running())) else { return Ok(()) };
        let params = self.accepted_params(checks).inspect_err(|_| {
            // An earlier success must not pass for the answer to this input.
            self.call.set(Call::None);
            LastCall::forget(&self.key);
        })?;
        let (Ok(cancel), Ok(js_params)) = (AbortController::new(), JSON::parse(&params.to_string())) else {
            return Err(Refused);
        };

        // All is stored before the call, which may take the page away.
        self.flush();
        let (input, left_out) = self.without_secrets();
        let mut run = Run::start(Date::now(), input, left_out);
        self.store_run(&run);
        LastCall::new(&self.key, &self.name, run.at).remember();

        let since = now();
        self.call.set(Call::Running { since, cancel: SendWrapper::new(cancel.clone()) });
        let mut answer = (tool.invoke)(&js_params, &cancel.signal()).await;
        let duration_ms = *answer.duration_ms.get_or_insert(now() - since);

        run.end(answer.verdict, duration_ms);
        self.store_run(&run);
        let log = self.host.log();
        let log_id = log.as_ref().zip(answer.call).map(|(log, call)| log.id_of_call(call));
        let copy = self.cleared_entry(&answer, &params, log_id.is_none());
        LastCall { log_id: log_id.clone(), copy: Some(copy), ..LastCall::new(&self.key, &self.name, run.at) }
            .remember();
        self.call.set(Call::Ended { answer: Arc::new(answer), params: Arc::new(params), log_id });
        Ok(())
    }

    pub(crate) fn is_running(&self) -> bool {
        matches!(*self.call.read(), Call::Running { .. })
    }

    fn accepted_params(&self, checks: Checks) -> Result<Value, Refused> {
        self.write(|input| input.reveal_errors());
        self.read(|input| {
            let is_mistyped = self.current_tab() == Tab::Json && input.json_fault().is_some();
            let is_valid = checks == Checks::SendAnyway || input.problems.is_empty();
            (is_valid && input.faithful && !is_mistyped).then(|| input.value.clone()).ok_or(Refused)
        })
    }

    fn store_run(&self, run: &Run) {
        let known = [run.clone()].into_iter().chain(self.runs.get_untracked()).collect();
        self.runs.set(saved::store_runs(&self.key, known));
    }
}
