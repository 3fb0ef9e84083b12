//! Hands what one gate knows to be personal to another.

use serde::{Deserialize, Serialize};

use super::stand_in::kind_of_stand_in;
use super::text::Spot;
use super::{Kind, Replacer};

/// Personal values as they really are. They are for a gate to learn, and must not leave.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct People(Vec<(Kind, String)>);

impl People {
    /// Adds the real value that was given for a stand-in.
    pub fn add(&mut self, stand_in: &str, value: &str) {
        self.0.push((kind_of_stand_in(stand_in), value.to_owned()));
    }
}

impl Replacer {
    pub fn people(&self) -> People {
        People(self.seen.by_spelling.values().cloned().collect())
    }

    pub fn learn_people(&mut self, People(people): &People) {
        for (kind, value) in people {
            self.learn(|replacer| drop(replacer.value(value, Some(*kind), Spot { path: &[], key: "" })));
        }
    }
}
