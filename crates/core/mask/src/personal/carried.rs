//! Knows the people of earlier visits and other tabs again, from the fingerprints of their data.

use super::{Kind, Replacer};
use crate::fingerprints::{Fingerprint, Fingerprints, MAX_FINGERPRINTS, fingerprint};

/// Each fingerprint has its kind's index here, above the bits of a secret's.
const KINDS: [Kind; 6] = [Kind::Name, Kind::Phone, Kind::Street, Kind::BirthDate, Kind::Document, Kind::Iban];
const KIND_SHIFT: u32 = 49;

#[derive(Default)]
pub(super) struct Carried {
    with_kinds: Vec<Fingerprint>,
    search: Fingerprints,
}

fn without_kind(&(length, bits): &Fingerprint) -> Fingerprint {
    (length, bits & ((1 << KIND_SHIFT) - 1))
}

impl Replacer {
    /// What this replacer met first, and then what it was told of. An e-mail address needs none: its shape tells.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let own = self.seen.first.iter().filter_map(|(kind, value)| {
            let (length, bits) = fingerprint(value, self.stand_ins.digest(value));
            Some((length, bits | (KINDS.iter().position(|listed| listed == kind)? as u64) << KIND_SHIFT))
        });
        let mut all: Vec<_> = own.collect();
        for carried in &self.carried.with_kinds {
            if !all.contains(carried) {
                all.push(*carried);
            }
        }
        all.truncate(MAX_FINGERPRINTS);
        all
    }

    pub fn recall(&mut self, fingerprints: Vec<Fingerprint>) {
        if fingerprints != self.carried.with_kinds {
            let mut search = Fingerprints::default();
            search.add_unmet(&fingerprints.iter().map(without_kind).collect::<Vec<_>>());
            self.carried = Carried { with_kinds: fingerprints, search };
        }
    }

    /// Comes to know the recalled values that this text holds.
    pub(super) fn recognise(&mut self, text: &str) {
        if !self.carried.search.has_unmet() {
            return;
        }
        for value in self.carried.search.find(text, &|candidate| self.stand_ins.digest(candidate)) {
            let wanted = fingerprint(value, self.stand_ins.digest(value));
            let carried = self.carried.with_kinds.iter().find(|carried| without_kind(carried) == wanted);
            if let Some(kind) = carried.and_then(|(_, bits)| KINDS.get((bits >> KIND_SHIFT) as usize)) {
                self.seen.remember(*kind, value);
            }
        }
    }
}
