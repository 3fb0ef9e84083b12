//! The latest actions of a tab in which no tool has been called.

use std::collections::VecDeque;

use machvive_model::Action;
use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WaitingActions {
    /// Oldest first, each with its size as JSON.
    actions: VecDeque<(Action, usize)>,
    /// Earlier actions were dropped.
    pub cut: bool,
}

impl WaitingActions {
    /// Adds an action, or replaces the one with its id. Over a limit, bodies go first and then the oldest actions.
    pub fn put(&mut self, action: Action) {
        let size = size_of_json(&action);
        let is_dropped = self.cut && self.first().is_some_and(|first| action.started_at < first.started_at);
        match self.actions.iter_mut().rfind(|(known, _)| known.id == action.id) {
            Some(known) => *known = (action, size),
            None if is_dropped => return,
            None => self.actions.push_back((action, size)),
        }
        let mut total: usize = self.actions.iter().map(|(_, size)| size).sum();
        for (action, size) in &mut self.actions {
            if total > limits::WAITING_BYTES && !action.effects.requests.is_empty() {
                action.effects.drop_bodies();
                total -= std::mem::replace(size, size_of_json(action));
                total += *size;
            }
        }
        while self.actions.len() > limits::WAITING_ACTIONS || total > limits::WAITING_BYTES {
            total -= self.actions.pop_front().map_or(0, |(_, size)| size);
            self.cut = true;
        }
    }

    pub fn first(&self) -> Option<&Action> {
        self.actions.front().map(|(action, _)| action)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Action> {
        self.actions.iter_mut().map(|(action, _)| action)
    }

    pub fn into_actions(self) -> Vec<Action> {
        self.actions.into_iter().map(|(action, _)| action).collect()
    }
}

fn size_of_json(action: &Action) -> usize {
    serde_json::to_string(action).map_or(0, |json| json.len())
}
