//! The tools' descriptors, each kept once however many calls name it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use machvive_mask::{Masker, Scope};
use machvive_model::json;

/// A descriptor's masked JSON text, with the scope in which a call to its tool starts.
#[derive(Clone)]
struct Kept {
    json: Rc<str>,
    scope: Scope,
}

/// Descriptors by key.
#[derive(Clone, Default)]
pub struct Descriptors(FxHashMap<String, Kept>);

impl Descriptors {
    /// Masks and keeps a descriptor, unless the key is taken. Returns what the key now stands for.
    pub fn insert(&mut self, key: &str, descriptor: &str, masker: &Masker) -> &str {
        if !self.0.contains_key(key) {
            let mut compact = String::new();
            json::push_formatted(&mut compact, descriptor, 0, 0);
            self.restore(key, &masker.mask_descriptor(&compact));
        }
        self.get(key).unwrap_or_default()
    }

    /// Keeps one that was masked before.
    pub fn restore(&mut self, key: &str, descriptor: &str) {
        let scope = Scope::for_descriptor(descriptor);
        self.0.insert(key.to_owned(), Kept { json: descriptor.into(), scope });
    }

    /// A descriptor's JSON text.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|kept| &*kept.json)
    }

    /// The scope in which to mask a call.
    pub fn scope(&self, call: &crate::TextEntry) -> Scope {
        let kept = call.descriptor.as_ref().and_then(|key| self.0.get(key));
        kept.map(|kept| kept.scope.clone()).unwrap_or_default().with_tool(&call.tool)
    }

    /// Takes over those whose keys are free.
    pub fn absorb(&mut self, others: Self) {
        for (key, kept) in others.0 {
            self.0.entry(key).or_insert(kept);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn retain(&mut self, keep: &dyn Fn(&str) -> bool) {
        self.0.retain(|key, _| keep(key));
    }
}
