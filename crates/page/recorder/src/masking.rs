//! The page's one masker. Its key, and digests of the latest secrets, stay in localStorage and are never exported.

use std::cell::{Cell, RefCell};

use machvive_mask::Masker;
use machvive_model::json::push_digits;

use crate::local::{self, Area};
use crate::visit;

pub struct Masking {
    pub masker: Masker,
    /// For dataLayer. It comes to know personal data, which the log must not mask.
    pub personal: Masker,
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
        let item = Area::Site.get(local::MASKING).unwrap_or_default();
        let mut numbers = item.split(' ').map_while(|number| u64::from_str_radix(number, 36).ok());
        let stored_key = numbers.next().zip(numbers.next());
        let key = stored_key.map_or_else(|| [visit::random(), visit::random()], <[u64; 2]>::from);
        let personal = Masker::new((u128::from(key[0]) << 64 | u128::from(key[1])).to_le_bytes());
        let mut masker = personal.clone();
        let look_back = numbers.next() == Some(1);
        masker.recall(std::iter::from_fn(|| Some((numbers.next()? as usize, numbers.next()?))).collect(), look_back);
        let mut masking = Self { masker, personal, key, remembered: stored_key.map(|_| (0, look_back)) };
        masking.apply_names();
        masking.remember(look_back);
        masking
    }

    fn apply_names(&mut self) {
        let [names, exempt] = names();
        self.masker.configure(&names, &exempt);
        self.personal.configure(&names, &exempt);
    }

    /// Writes the item if it is out of date. `look_back`: stored calls may still hold the latest secrets.
    pub fn remember(&mut self, look_back: bool) {
        let state = Some((self.masker.learnt(), look_back));
        if std::mem::replace(&mut self.remembered, state) == state && Area::Site.get(local::MASKING).is_some() {
            return;
        }
        let digests = self.masker.fingerprints().into_iter().flat_map(|(length, digest)| [length as u64, digest]);
        let mut item = String::new();
        for number in [self.key[0], self.key[1], look_back.into()].into_iter().chain(digests) {
            push_digits(&mut item, number, 36, 1);
            item.push(' ');
        }
        Area::Site.set(local::MASKING, &item);
    }
}
