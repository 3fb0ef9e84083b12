//! One round of the saver's task: write the changes, read what is wanted, and answer those who wait.

use std::rc::Rc;

use indexed_db_futures::transaction::TransactionMode;
use machvive_log::{Action, Changes, Index, Limits, Log, Pages, Row, Scrub, Unread, plan};
use machvive_mask::Scope;
use wasm_bindgen::prelude::*;

use super::database::{Database, Refusal, Session};
use super::{Saver, State, Wish, presence, shared_limit, tabs};
use crate::api::View;
use crate::book::{Book, Reason};
use crate::{js, masking, visit};

/// A screenful of calls, and more.
const NEWEST_CALLS: usize = 100;

/// What this log last saw in storage.
#[derive(Default)]
pub struct Seen {
    index: Option<Index>,
    pages: Pages,
}

struct Round<'a> {
    saver: &'static Saver,
    book: &'static Book,
    seen: &'a mut Seen,
}

/// Says whether storage refused.
pub async fn run(saver: &'static Saver, book: &'static Book, database: &mut Option<Database>) -> bool {
    saver.journals.adopt(book);
    let wishes = saver.wishes.take();
    let wished = |wish| wishes.iter().any(|(other, _)| *other == wish);
    let mut seen = saver.seen.take();
    let mut round = Round { saver, book, seen: &mut seen };
    let first_load = wished(Wish::Loaded) && !book.loaded.get();
    let must_write = saver.has_changes(book) || wished(Wish::Saved) && saver.state.get() != State::Saving;
    let must_read = || first_load || book.loaded.get() && saver.stale.get();
    let (mut written, mut read) = (Ok(()), Ok(()));
    let uses_storage = must_write || must_read() || wished(Wish::Newest);
    if uses_storage {
        match round.connect(database).await {
            Ok(database) => {
                if must_write {
                    written = round.write(database).await;
                }
                if must_read() || wished(Wish::Newest) {
                    read = round.read(database, must_read()).await;
                }
            }
            Err(refusal) => read = Err(refusal),
        }
        saver.last_round.set(js::elapsed());
    }
    let refusal = written.and(read).err();
    if refusal.is_some() && first_load {
        // What closed pages left is among the unsaved changes.
        round.show_stored();
        saver.stale.set(true);
    }
    let newest = if wished(Wish::Newest) { round.newest() } else { Vec::new() };
    saver.seen.replace(seen);
    match &refusal {
        Some(Refusal(state)) => saver.set_state(book, *state),
        None if must_write || uses_storage && saver.state.get() == State::Blocked => {
            saver.set_state(book, State::Saving)
        }
        None => {}
    }
    if first_load {
        book.loaded.set(true);
        book.announce(Reason::Restore, None);
    }
    for (wish, pending) in wishes {
        pending.resolve(&match wish {
            Wish::Saved => refusal.is_none().into(),
            Wish::Newest => View::new(newest.clone()).into(),
            Wish::Loaded => JsValue::UNDEFINED,
        });
    }
    refusal.is_some()
}

impl Round<'_> {
    async fn connect<'d>(&self, database: &'d mut Option<Database>) -> Result<&'d Database, Refusal> {
        let (saver, book) = (self.saver, self.book);
        let open = match database.take().filter(|database| !database.is_closed()) {
            Some(open) => open,
            None => {
                tabs::fit_to_quota(saver, book);
                Database::open(move || saver.set_state(book, State::Cleared)).await?
            }
        };
        Ok(database.insert(open))
    }

    /// If it is not the log that we saw before, storage was cleared, and what is in memory has to be saved again.
    async fn index(&mut self, session: &Session<'_>) -> Result<Index, Refusal> {
        let stored = session.index().await?;
        let epoch = |index: &Option<Index>| index.as_ref().map(|index| index.epoch);
        if self.seen.index.is_some() && epoch(&self.seen.index) != epoch(&stored) {
            *self.seen = Seen::default();
            self.saver.was_cleared.set(true);
            let mut log = self.book.log();
            let list = log.rows().iter().map(|row| (Action::Offer, row.clone())).collect();
            log.defer(Changes { list, ..Changes::default() });
        }
        let revision = |index: &Option<Index>| index.as_ref().map(|index| index.revision);
        if revision(&self.seen.index) != revision(&stored) {
            self.saver.stale.set(true);
        }
        self.seen.index.clone_from(&stored);
        Ok(stored.unwrap_or_else(|| Index { epoch: (visit::random() >> 16) as i64, ..Index::default() }))
    }

    async fn write(&mut self, database: &Database) -> Result<(), Refusal> {
        let session = database.begin(TransactionMode::Readwrite)?;
        let index = self.index(&session).await?;
        presence::hold_if_running();
        let changes = self.book.log().take_unsaved();
        self.saver.in_flight.replace(changes);
        self.saver.journals.begin_write();
        let mut look_back = self.saver.look_back.borrow().clone();
        let secrets_before = self.saver.looks_back.get();
        let over_limit = self.saver.over_limit.replace(false);
        let written = self.commit(session, &index, &mut look_back).await;
        let changes = self.saver.in_flight.take();
        if written.is_err() {
            self.book.log().give_back(changes);
            self.saver.over_limit.set(self.saver.over_limit.get() || over_limit);
            return written;
        }
        if self.saver.looks_back.get() == secrets_before {
            self.saver.look_back.take();
        }
        self.saver.journals.remove_saved();
        if masking::is_in_use() {
            masking::with(|masking| masking.remember(self.saver.look_back.borrow().is_some()));
        }
        tabs::tell_others(self.saver);
        Ok(())
    }

    async fn commit(
        &mut self,
        session: Session<'_>,
        index: &Index,
        look_back: &mut Option<Scope>,
    ) -> Result<(), Refusal> {
        let limits = Limits { calls: shared_limit(), bytes: self.book.log_as_it_is().limits().bytes };
        let must_scrub = look_back.is_some();
        let mut scrub = |row: &Row| masking::with_masker(|masker| row.without_echoes(masker, look_back.as_mut()?));
        let commit = loop {
            let scrub = must_scrub.then_some(&mut scrub as Scrub);
            let planned = plan(index, &self.seen.pages, &self.saver.in_flight.borrow(), limits, scrub);
            match planned {
                Ok(commit) => break commit,
                Err(Unread(ids)) => session.read_pages(&ids, &mut self.seen.pages).await?,
            }
        };
        session.write(&commit, &self.book.log_as_it_is().descriptors)?;
        session.commit().await?;
        self.seen.pages.extend(commit.written);
        self.keep(commit.index);
        Ok(())
    }

    fn keep(&mut self, index: Index) {
        let mut before = std::mem::take(&mut self.seen.pages);
        self.seen.pages.extend(index.pages.iter().filter_map(|page| before.remove_entry(&page.id)));
        self.seen.index = Some(index);
    }

    /// Reads the whole log, or else its newest pages.
    async fn read(&mut self, database: &Database, whole: bool) -> Result<(), Refusal> {
        let session = database.begin(TransactionMode::Readonly)?;
        let index = self.index(&session).await?;
        let wanted = if whole { &index.pages } else { index.newest(NEWEST_CALLS, usize::MAX) };
        let unread: Vec<_> = wanted.iter().map(|page| page.id).filter(|id| !self.seen.pages.contains_key(id)).collect();
        if !whole {
            return session.read_pages(&unread, &mut self.seen.pages).await;
        }
        self.saver.stale.set(false);
        let keys = index.descriptors.iter().map(|info| info.key.as_str());
        let keys: Vec<_> = keys.filter(|key| self.book.log_as_it_is().descriptors.get(key).is_none()).collect();
        let read = async {
            session.read_pages(&unread, &mut self.seen.pages).await?;
            session.read_descriptors(&keys).await
        };
        let descriptors = read.await.inspect_err(|_| self.saver.stale.set(true))?;
        drop(session);
        self.book.log_as_it_is().descriptors.absorb(descriptors);
        if self.seen.index.is_some() {
            self.keep(index);
        }
        self.show_stored();
        presence::interrupt_abandoned(self.book).await;
        if self.book.loaded.get() {
            self.book.announce(Reason::Sync, None);
        }
        Ok(())
    }

    fn stored_rows(&self) -> impl Iterator<Item = &Rc<Row>> {
        let pages = self.seen.index.iter().flat_map(|index| &index.pages);
        pages.filter_map(|page| self.seen.pages.get(&page.id)).flat_map(|page| page.iter())
    }

    fn show_stored(&self) {
        let evicted = self.seen.index.as_ref().map_or(0, |index| index.evicted);
        self.book.log().rebase(&mut self.stored_rows(), evicted);
    }

    fn newest(&self) -> Vec<Rc<Row>> {
        let log = self.book.log();
        let mut both = Log::new(Limits { calls: NEWEST_CALLS, ..log.limits() }, false);
        both.put_all(self.stored_rows().chain(log.rows()).cloned().collect());
        both.rows().iter().cloned().collect()
    }
}
