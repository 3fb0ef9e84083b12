//! The stored log: one object store with an index, pages by number and descriptors by key.

use std::cell::Cell;
use std::rc::Rc;

use indexed_db_futures::database::Database as Connection;
use indexed_db_futures::error::Error;
use indexed_db_futures::object_store::ObjectStore;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::{Transaction, TransactionMode};
use js_sys::Uint8Array;
use machvive_log::{Commit, Descriptors, Index, Pages, decode_page, encode_page};
use wasm_bindgen::prelude::*;

use super::State;
use crate::js;

const NAME: &str = "machvive-webmcp-log";
const STORE: &str = "calls";
const INDEX_KEY: &str = "index";

/// Why storage refused.
pub struct Refusal(pub State);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let is_full = matches!(error, Error::DomException(exception) if exception.name() == "QuotaExceededError");
        Self(if is_full { State::Full } else { State::Blocked })
    }
}

pub struct Database {
    connection: Connection,
    closed: Rc<Cell<bool>>,
}

impl Database {
    /// `on_close` runs when the site's storage is cleared, or a script deletes the database.
    pub async fn open(on_close: impl FnOnce() + 'static) -> Result<Self, Refusal> {
        let request = Connection::open(NAME)
            .with_version(1_u8)
            .with_on_upgrade_needed(|_, connection| connection.create_object_store(STORE).build().map(drop));
        let connection = request.await.map_err(|_| Refusal(State::Blocked))?;
        let mut changes = connection.version_changes()?;
        let database = Self { connection: connection.clone(), closed: Rc::default() };
        let closed = database.closed.clone();
        _ = js::spawn(async move {
            std::future::poll_fn(|context| changes.poll_recv(context)).await;
            connection.close();
            closed.set(true);
            on_close();
            Ok(JsValue::UNDEFINED)
        });
        Ok(database)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    pub fn begin(&self, mode: TransactionMode) -> Result<Session<'_>, Refusal> {
        Ok(Session(self.connection.transaction(STORE).with_mode(mode).build()?))
    }
}

/// One transaction. Dropping it undoes its writes.
pub struct Session<'a>(Transaction<'a>);

fn page_key(id: u64) -> JsValue {
    (id as f64).into()
}

fn descriptor_key(key: &str) -> JsValue {
    ["descriptor:", key].concat().into()
}

impl Session<'_> {
    fn store(&self) -> Result<ObjectStore<'_>, Error> {
        self.0.object_store(STORE)
    }

    /// Asks for all at once, and hands each over as it comes.
    async fn read(&self, keys: Vec<JsValue>, take: &mut dyn FnMut(usize, JsValue)) -> Result<(), Error> {
        let store = self.store()?;
        let mut requests = Vec::new();
        for key in keys {
            requests.push(store.get::<JsValue, JsValue, _>(indexed_db_futures::KeyRange::Only(key)).primitive()?);
        }
        for (place, request) in requests.into_iter().enumerate() {
            take(place, request.await?.unwrap_or_default());
        }
        Ok(())
    }

    /// `None` where nothing is stored. An index that this version cannot read is never written over.
    pub async fn index(&self) -> Result<Option<Index>, Refusal> {
        let mut text = None;
        self.read(vec![INDEX_KEY.into()], &mut |_, value| text = value.as_string()).await?;
        text.map(|text| Index::decode(&text).ok_or(Refusal(State::Blocked))).transpose()
    }

    pub async fn read_pages(&self, ids: &[u64], pages: &mut Pages) -> Result<(), Refusal> {
        let mut keep = |place: usize, value: JsValue| {
            let bytes = value.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec).unwrap_or_default();
            pages.insert(ids[place], decode_page(str::from_utf8(&bytes).unwrap_or_default()));
        };
        Ok(self.read(ids.iter().copied().map(page_key).collect(), &mut keep).await?)
    }

    pub async fn read_descriptors(&self, keys: &[&str]) -> Result<Descriptors, Refusal> {
        let mut descriptors = Descriptors::default();
        let mut keep = |place: usize, value: JsValue| {
            value.as_string().inspect(|json| descriptors.restore(keys[place], json));
        };
        self.read(keys.iter().copied().map(descriptor_key).collect(), &mut keep).await?;
        Ok(descriptors)
    }

    pub fn write(&self, commit: &Commit, descriptors: &Descriptors) -> Result<(), Refusal> {
        let store = self.store()?;
        let put =
            |key: JsValue, value: JsValue| store.put(value).with_key(key).without_key_type().primitive().map(drop);
        let unused = commit.unused_descriptors.iter().map(|key| descriptor_key(key));
        for key in commit.deleted.iter().copied().map(page_key).chain(unused) {
            store.delete::<JsValue, _>(indexed_db_futures::KeyRange::Only(key)).primitive()?;
        }
        for (id, rows) in &commit.written {
            put(page_key(*id), Uint8Array::from(encode_page(rows).as_bytes()).into())?;
        }
        for key in &commit.new_descriptors {
            descriptors.get(key).map(|json| put(descriptor_key(key), json.into())).transpose()?;
        }
        Ok(put(INDEX_KEY.into(), commit.index.encode().into())?)
    }

    /// A commit that fails with no error on any request has been refused for its size.
    pub async fn commit(self) -> Result<(), Refusal> {
        self.0.commit().await.map_err(|error| match error {
            Error::MissingData(_) => Refusal(State::Full),
            error => error.into(),
        })
    }
}
