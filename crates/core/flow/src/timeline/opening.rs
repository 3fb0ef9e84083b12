//! What a document does from its load until its first step.

use machvive_model::{Effects, Landing, Request, Thrown};
use rustc_hash::FxHashSet;

use crate::limits;
use crate::step::Step;

#[derive(Clone, Debug, Default)]
pub(super) struct Opening {
    step: Step,
    /// It has been watched since the document arrived, and no step has started.
    is_open: bool,
    in_flight: FxHashSet<u32>,
    /// A request has got its answer after the first step began.
    pub has_late_answer: bool,
}

impl Opening {
    pub fn begin() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// A page that polls is not read for ever.
    pub fn has_room(&self) -> bool {
        self.is_open && self.step.effects.requests.len() < limits::REQUESTS
    }

    /// `None` unless the document was watched as it loaded.
    pub fn effects(&self) -> Option<&Effects> {
        Some(&self.step.effects).filter(|effects| effects.landed.is_some())
    }

    pub fn put_request(&mut self, id: u32, request: &Request, done: bool) {
        let is_start = self.is_open && !done && request.status.is_none() && request.failure.is_none();
        if self.in_flight.remove(&id) || is_start {
            self.step.put_request(id, request.clone());
            self.in_flight.extend((!done).then_some(id));
            self.has_late_answer |= !self.is_open;
        }
    }

    pub fn add_failure(&mut self, request: &Request) {
        if self.is_open {
            self.step.add_failure(request.clone());
        }
    }

    pub fn add_error(&mut self, error: &Thrown) {
        if self.is_open {
            self.step.add_error(error.clone());
        }
    }

    pub fn land(&mut self, Landing { url, status, earlier_scripts, .. }: &Landing) {
        if self.is_open {
            let (url, status, earlier_scripts) = (url.clone(), *status, *earlier_scripts);
            self.step.land(Landing { url, status, earlier_scripts, ..Landing::default() });
        }
    }

    pub fn forget(&mut self) {
        self.in_flight.clear();
        self.step.forget_document();
    }
}
