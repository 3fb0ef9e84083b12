//! The values that a recording lacks: masked secrets, and personal data for which it has a stand-in.

use machvive_mask as mask;
use machvive_model::replay::SecretRequest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Step;
use crate::values::field_names;

/// A value that no earlier step produces, so that someone must or may give it.
#[derive(Clone, Debug)]
pub struct Secret {
    pub request: SecretRequest,
    pub last_step: usize,
}

#[derive(Default)]
pub(super) struct Secrets {
    pub all: Vec<Secret>,
    /// By their placeholder or stand-in.
    pub indexes: FxHashMap<String, usize>,
    names: FxHashSet<String>,
    /// How many have been named after each field.
    counts: FxHashMap<String, usize>,
}

impl Secrets {
    /// The index of the secret behind a placeholder or a stand-in. A new one is named after its field.
    pub fn ask(&mut self, hidden: &str, step: &Step, index: usize, field: &str) -> usize {
        if let Some(&known) = self.indexes.get(hidden) {
            self.all[known].last_step = index;
            return known;
        }
        let request = SecretRequest {
            name: self.new_name(field),
            tool: step.heading.title.clone(),
            pointer: if step.call().is_some() { field.to_owned() } else { String::new() },
            stand_in: (!mask::is_placeholder(hidden)).then(|| hidden.to_owned()),
        };
        self.indexes.insert(hidden.to_owned(), self.all.len());
        self.all.push(Secret { request, last_step: index });
        self.all.len() - 1
    }

    /// `PASSWORD`, then `PASSWORD_2`.
    fn new_name(&mut self, field: &str) -> String {
        let words = field_names(field).next().unwrap_or_default().join("_").to_ascii_uppercase();
        let mut stem: String = words.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
        if stem.is_empty() {
            stem.push_str("VALUE");
        }
        let count = self.counts.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            if self.names.insert(name.clone()) {
                return name;
            }
        }
    }
}
