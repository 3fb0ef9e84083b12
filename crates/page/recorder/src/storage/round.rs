//! One round of work on storage: write the changes, read what is wanted, and answer those who wait.

use std::rc::Rc;

use indexed_db_futures::transaction::TransactionMode;
use machvive_log::query::View;
use machvive_log::saver::{Read, Request, Saver};
use machvive_log::{Changes, Commit, Index, Limits, Log, Pages, Row, Section, Unread, Write, plan};
use machvive_model::query::{CallFilter, ChangeReason};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::database::{Database, Refusal, Transaction};
use super::{Storage, Waiter, presence, shared_limit};
use crate::api::CallView;
use crate::{clock, masking, visit};

/// A screenful of calls, and more.
const NEWEST_CALLS: usize = 100;
/// How often a round starts over for journals that turned up while it was loading.
const MAX_PASSES: usize = 4;

/// What this tab last saw of one stored log.
#[derive(Default)]
struct Snapshot {
    index: Option<Index>,
    pages: Pages,
}

impl Snapshot {
    fn rows(&self) -> impl Iterator<Item = &Rc<Row>> {
        let pages = self.index.iter().flat_map(|index| &index.pages);
        pages.filter_map(|page| self.pages.get(&page.id)).flat_map(|page| page.iter())
    }

    /// Takes a new index, and forgets the pages that it no longer names.
    fn keep(&mut self, index: Index) {
        let mut before = std::mem::take(&mut self.pages);
        self.pages.extend(index.pages.iter().filter_map(|page| before.remove_entry(&page.id)));
        self.index = Some(index);
    }
}

/// A [`Snapshot`] for each [`Section`].
#[derive(Default)]
pub struct Snapshots([Snapshot; 2]);

struct Round {
    storage: &'static Storage,
    requests: Vec<Request>,
    snapshots: Snapshots,
}

pub async fn run(storage: &'static Storage, waiters: Vec<Waiter>) {
    let requests = waiters.iter().map(|(request, _)| *request).collect();
    let mut round = Round { storage, requests, snapshots: storage.snapshots.take() };
    let loads = round.requests.contains(&Request::Load);
    storage.adopt_journals();
    let mut outcome = round.pass().await;
    for _ in 1..MAX_PASSES {
        if !loads || outcome.is_err() || !storage.adopt_journals() {
            break;
        }
        outcome = round.pass().await;
    }
    if loads && outcome.is_err() && !storage.log.is_loaded() {
        // What closed pages left is among the unsaved changes.
        round.show_stored();
    }
    let newest = if round.requests.contains(&Request::Newest) { round.newest() } else { Vec::new() };
    storage.snapshots.set(round.snapshots);
    let is_first_load = loads && storage.saver.borrow_mut().loaded();
    if is_first_load {
        storage.log.events.announce(ChangeReason::Restore, None);
    }
    for (request, resolve) in waiters {
        let answer = match request {
            Request::Flush => outcome.is_ok().into(),
            Request::Newest => CallView::from(View::new(&newest, &CallFilter::default(), None)).into(),
            Request::Load => JsValue::UNDEFINED,
        };
        _ = resolve.call1(&JsValue::UNDEFINED, &answer);
    }
}

impl Round {
    fn must_write(&self) -> bool {
        let has_changes = self.storage.log.logs().has_unsaved();
        self.storage.saver().must_write(&self.requests, has_changes)
    }

    fn must_read(&self) -> Read {
        self.storage.saver().must_read(&self.requests)
    }

    /// A log with nothing to write or read leaves storage untouched.
    async fn pass(&mut self) -> Result<(), Refusal> {
        if !self.must_write() && self.must_read() == Read::Nothing {
            return Ok(());
        }
        let mut wrote = false;
        let outcome = async {
            let database = self.connect().await?;
            wrote = self.must_write();
            let written = if wrote { self.write(&database).await } else { Ok(()) };
            let read = self.read(&database).await;
            written.and(read)
        };
        let outcome = outcome.await;
        let refusal = outcome.err().map(|Refusal(state)| state);
        self.storage.report(|saver| saver.used_storage(clock::elapsed_ms(), wrote, refusal));
        outcome
    }

    async fn connect(&self) -> Result<Rc<Database>, Refusal> {
        let storage = self.storage;
        let open = storage.database.borrow().clone();
        let is_first_use = open.is_none();
        let database = match open {
            Some(database) => database,
            None => {
                spawn_local(async { _ = storage.fit_to_quota().await });
                let closed = || {
                    storage.database.take();
                    storage.report(Saver::database_closed);
                };
                Rc::new(Database::open(closed).await?)
            }
        };
        storage.database.replace(Some(database.clone()));
        if is_first_use || self.requests.contains(&Request::Load) {
            for (key, text) in database.begin(TransactionMode::Readonly)?.journals().await? {
                storage.adopt(key, &text);
            }
        }
        Ok(database)
    }

    /// If it is not the log that we saw before, storage was cleared, and what is in memory has to be saved again.
    async fn indexes(&mut self, transaction: &Transaction<'_>) -> Result<[Index; 2], Refusal> {
        let stored = transaction.indexes().await?;
        for (section, (snapshot, stored)) in Section::ALL.into_iter().zip(self.snapshots.0.iter_mut().zip(&stored)) {
            let [seen, found] = [&snapshot.index, stored].map(|index| index.as_ref().map(|it| (it.epoch, it.revision)));
            if seen.is_some_and(|(epoch, _)| Some(epoch) != found.map(|(epoch, _)| epoch)) {
                snapshot.pages.clear();
                self.storage.saver.borrow_mut().found_cleared();
                let log = &mut self.storage.log.logs()[section];
                log.defer(Changes::from(log.rows().iter().map(|row| (Write::Offer, row.clone())).collect::<Vec<_>>()));
            }
            if seen != found {
                self.storage.saver.borrow_mut().fell_behind();
            }
            snapshot.index.clone_from(stored);
        }
        let new = || Index { epoch: (visit::random() >> 16) as i64, ..Index::default() };
        Ok(stored.map(|index| index.unwrap_or_else(new)))
    }

    async fn write(&mut self, database: &Database) -> Result<(), Refusal> {
        let (storage, transaction) = (self.storage, database.begin(TransactionMode::Readwrite)?);
        let indexes = self.indexes(&transaction).await?;
        if !storage.lifecycle.has_left() {
            presence::hold_if_running();
        }
        Section::ALL.into_iter().for_each(|section| storage.log.logs()[section].begin_save());
        let journals = storage.journals.in_hand();
        let written = self.commit(transaction, indexes, &journals).await;
        Section::ALL.into_iter().for_each(|section| storage.log.logs_as_they_are()[section].end_save(written.is_ok()));
        written?;
        storage.remove_journals(&journals);
        if masking::is_in_use() {
            let awaits_rescan = storage.log.logs().calls.awaits_rescan();
            masking::with(|masking| masking.remember(awaits_rescan));
        }
        storage.tell_other_tabs();
        Ok(())
    }

    async fn commit(
        &mut self,
        transaction: Transaction<'_>,
        indexes: [Index; 2],
        journals: &[String],
    ) -> Result<(), Refusal> {
        let mut commits = Vec::new();
        for (section, index) in Section::ALL.into_iter().zip(indexes) {
            // The calls are written in any case, since a flush must find out whether storage has room.
            if section == Section::Flows && self.storage.log.logs_as_they_are().flows.being_saved().is_empty() {
                continue;
            }
            let commit = loop {
                match self.plan(section, &index) {
                    Ok(commit) => break commit,
                    Err(Unread(ids)) => {
                        transaction.read_pages(section, &ids, &mut self.snapshots.0[section as usize].pages).await?
                    }
                }
            };
            transaction.write(section, &commit, &self.storage.log.logs_as_they_are().descriptors)?;
            commits.push((section, commit));
        }
        transaction.delete_journals(journals)?;
        transaction.commit().await?;
        for (section, commit) in commits {
            let snapshot = &mut self.snapshots.0[section as usize];
            snapshot.pages.extend(commit.written);
            snapshot.keep(commit.index);
        }
        Ok(())
    }

    fn plan(&self, section: Section, index: &Index) -> Result<Commit, Unread> {
        let logs = self.storage.log.logs_as_they_are();
        let limits = section.limits(Limits { rows: shared_limit(), ..logs.calls.limits() });
        let changes = logs[section].being_saved();
        let mut scrub = |row: &Row| masking::with_masker(|masker| row.without_echoes(masker));
        plan(index, &self.snapshots.0[section as usize].pages, changes, limits, clock::now(), &mut scrub)
    }

    async fn read(&mut self, database: &Database) -> Result<(), Refusal> {
        let extent = self.must_read();
        if extent == Read::Nothing {
            return Ok(());
        }
        let transaction = database.begin(TransactionMode::Readonly)?;
        let indexes = self.indexes(&transaction).await?;
        if extent == Read::Newest {
            let newest = indexes[Section::Calls as usize].newest(NEWEST_CALLS, usize::MAX);
            return self.read_pages(&transaction, Section::Calls, newest).await;
        }
        self.storage.saver.borrow_mut().reading_whole();
        let log = self.storage.log;
        let keys = indexes.iter().flat_map(|index| &index.descriptors).map(|info| info.key.as_str());
        let keys: Vec<_> = keys.filter(|key| log.logs_as_they_are().descriptors.get(key).is_none()).collect();
        let descriptors = transaction.read_descriptors(&keys).await?;
        log.logs_as_they_are().descriptors.absorb(descriptors);
        for (section, index) in Section::ALL.into_iter().zip(indexes) {
            self.read_pages(&transaction, section, &index.pages).await?;
            let snapshot = &mut self.snapshots.0[section as usize];
            if snapshot.index.is_some() {
                snapshot.keep(index);
            }
        }
        drop(transaction);
        self.show_stored();
        presence::interrupt_abandoned(log).await;
        if log.is_loaded() {
            log.events.announce(ChangeReason::Sync, None);
        }
        Ok(())
    }

    async fn read_pages(
        &mut self,
        transaction: &Transaction<'_>,
        section: Section,
        wanted: &[machvive_log::PageInfo],
    ) -> Result<(), Refusal> {
        let pages = &mut self.snapshots.0[section as usize].pages;
        let unread: Vec<_> = wanted.iter().map(|page| page.id).filter(|id| !pages.contains_key(id)).collect();
        transaction.read_pages(section, &unread, pages).await
    }

    fn show_stored(&self) {
        for (section, snapshot) in Section::ALL.into_iter().zip(&self.snapshots.0) {
            self.storage.log.logs()[section]
                .rebase(snapshot.rows(), snapshot.index.as_ref().map_or(0, |index| index.evicted));
        }
    }

    fn newest(&self) -> Vec<Rc<Row>> {
        let logs = self.storage.log.logs();
        let mut both = Log::new(Limits { rows: usize::MAX / 4, ..logs.calls.limits() }, false);
        both.write_all(
            Write::Offer,
            self.snapshots.0[Section::Calls as usize].rows().chain(logs.calls.rows()).cloned(),
        );
        both.rows().range(both.rows().len().saturating_sub(NEWEST_CALLS)..).cloned().collect()
    }
}
