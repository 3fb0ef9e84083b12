//! The page's one masker. Its key, and digests of the latest secrets, stay in localStorage and are never exported.

use std::cell::{Cell, RefCell};

use gloo_events::EventListener;
use machvive_mask::{Fingerprint, Gate, GateOptions, Masker};
use machvive_model::json::push_digits;
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;

use crate::local::{self, Area};
use crate::visit;

pub struct Masking {
    pub masker: Masker,
    key: [u64; 2],
    /// The masker's count of secrets, and whether stored calls still held any, when the item was last written.
    remembered: Option<(usize, bool)>,
}

thread_local! {
    static MASKING: RefCell<Option<Masking>> = const { RefCell::new(None) };
    /// The user's own secret names, and exempt ones.
    static NAMES: Cell<[Vec<String>; 2]> = const { Cell::new([Vec::new(), Vec::new()]) };
}

/// The key is made on first use, so a page with no calls stores nothing.
pub fn with<T>(work: impl FnOnce(&mut Masking) -> T) -> T {
    MASKING.with_borrow_mut(|masking| work(masking.get_or_insert_with(Masking::load)))
}

pub fn with_masker<T>(work: impl FnOnce(&mut Masker) -> T) -> T {
    with(|masking| work(&mut masking.masker))
}

pub fn gate(options: GateOptions) -> Gate {
    with_masker(|masker| masker.gate(options))
}

pub fn is_in_use() -> bool {
    MASKING.with_borrow(Option::is_some)
}

pub fn names() -> [Vec<String>; 2] {
    let names = NAMES.take();
    NAMES.set(names.clone());
    names
}

pub fn set_names(names: [Vec<String>; 2]) {
    NAMES.set(names);
    if is_in_use() {
        with(Masking::apply_names);
    }
}

impl Masking {
    fn load() -> Self {
        let item = Item::read();
        let key = item.as_ref().map_or_else(|| [visit::random(), visit::random()], |item| item.key);
        let awaits_rescan = item.as_ref().is_some_and(|item| item.awaits_rescan);
        let mut masker = Masker::new((u128::from(key[0]) << 64 | u128::from(key[1])).to_le_bytes());
        masker.set_wants_rescan(awaits_rescan);
        let mut masking = Self { masker, key, remembered: item.map(|_| (0, awaits_rescan)) };
        masking.apply_names();
        masking.recall();
        masking.remember(awaits_rescan);
        follow_other_tabs();
        masking
    }

    fn apply_names(&mut self) {
        let [names, exempt] = names();
        self.masker.configure(&names, &exempt);
    }

    /// Takes in the secrets that earlier visits and other tabs have met.
    fn recall(&mut self) {
        if let Some(item) = Item::read().filter(|item| item.key == self.key) {
            self.masker.recall(&item.fingerprints);
        }
    }

    /// Writes the item if it is out of date.
    pub fn remember(&mut self, awaits_rescan: bool) {
        let state = Some((self.masker.learnt(), awaits_rescan));
        if std::mem::replace(&mut self.remembered, state) != state || Area::Site.get(local::MASKING).is_none() {
            self.recall();
            Item { key: self.key, awaits_rescan, fingerprints: self.masker.fingerprints() }.write();
        }
    }
}

fn follow_other_tabs() {
    let Some(window) = web_sys::window() else { return };
    let is_of_another_item = |event: &StorageEvent| event.key().is_none_or(|key| key != local::MASKING);
    // A page in the back/forward cache gets no storage events.
    for name in ["storage", "pageshow"] {
        let listener = EventListener::new(&window, name, move |event| {
            if !event.dyn_ref().is_some_and(is_of_another_item) {
                with(Masking::recall);
            }
        });
        // The masker lasts as long as the page.
        listener.forget();
    }
}

/// What localStorage holds, as numbers in base 36.
struct Item {
    key: [u64; 2],
    /// Stored calls may still hold the latest secrets.
    awaits_rescan: bool,
    fingerprints: Vec<Fingerprint>,
}

impl Item {
    fn read() -> Option<Self> {
        let numbers = read_numbers(local::MASKING);
        let (&[first, second], rest) = numbers.split_first_chunk()?;
        let fingerprints = pairs(rest.get(1..).unwrap_or_default());
        Some(Self { key: [first, second], awaits_rescan: rest.first() == Some(&1), fingerprints })
    }

    fn write(&self) {
        write_numbers(local::MASKING, &[self.key[0], self.key[1], self.awaits_rescan.into()], &self.fingerprints);
    }
}

/// The fingerprints of the latest personal data, which have an item of their own.
pub fn read_people() -> Vec<Fingerprint> {
    pairs(&read_numbers(local::PEOPLE))
}

pub fn write_people(people: &[Fingerprint]) {
    write_numbers(local::PEOPLE, &[], people);
}

fn pairs(numbers: &[u64]) -> Vec<Fingerprint> {
    numbers.as_chunks().0.iter().map(|&[length, digest]| (length as usize, digest)).collect()
}

fn read_numbers(item: &str) -> Vec<u64> {
    let text = Area::Site.get(item).unwrap_or_default();
    text.split(' ').map_while(|number| u64::from_str_radix(number, 36).ok()).collect()
}

fn write_numbers(item: &str, first: &[u64], fingerprints: &[Fingerprint]) {
    let pairs = fingerprints.iter().flat_map(|&(length, digest)| [length as u64, digest]);
    let mut text = String::new();
    for number in first.iter().copied().chain(pairs) {
        push_digits(&mut text, number, 36, 1);
        text.push(' ');
    }
    Area::Site.set(item, &text);
}
