//! The stored log: one object store with two indexes, pages by number, and descriptors and journals by key.

use indexed_db_futures::KeyRange;
use indexed_db_futures::database::Database as Connection;
use indexed_db_futures::error::Error;
use indexed_db_futures::object_store::ObjectStore;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use js_sys::Uint8Array;
use machvive_log::{Commit, Descriptors, Index, Pages, Section, decode_page, encode_page};
use machvive_model::query::StorageState as State;
use machvive_model::{DATABASE_NAME, JOURNAL_KEY, STORE_NAME};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

/// Why storage refused.
#[derive(Clone, Copy)]
pub struct Refusal(pub State);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let is_full = matches!(error, Error::DomException(exception) if exception.name() == "QuotaExceededError");
        Self(if is_full { State::Full } else { State::Blocked })
    }
}

pub struct Database(Connection);

impl Database {
    /// `on_close` runs when the site's storage is cleared, or a script deletes the database.
    pub async fn open(on_close: impl FnOnce() + 'static) -> Result<Self, Refusal> {
        let request = Connection::open(DATABASE_NAME)
            .with_version(1_u8)
            .with_on_upgrade_needed(|_, connection| connection.create_object_store(STORE_NAME).build().map(drop));
        let connection = request.await.map_err(|_| Refusal(State::Blocked))?;
        let mut changes = connection.version_changes()?;
        let database = Self(connection.clone());
        spawn_local(async move {
            std::future::poll_fn(|context| changes.poll_recv(context)).await;
            connection.close();
            on_close();
        });
        Ok(database)
    }

    pub fn begin(&self, mode: TransactionMode) -> Result<Transaction<'_>, Refusal> {
        Ok(Transaction(self.0.transaction(STORE_NAME).with_mode(mode).build()?))
    }

    /// It needs no answer from the database before it commits, so it gets through even as the page leaves.
    pub async fn put_journal(&self, key: &str, text: &str) -> Result<(), Refusal> {
        let transaction = self.begin(TransactionMode::Readwrite)?;
        transaction.put(key.into(), text.into())?;
        transaction.commit().await
    }
}

/// Dropping it undoes its writes.
pub struct Transaction<'a>(indexed_db_futures::transaction::Transaction<'a>);

fn index_key(section: Section) -> JsValue {
    match section {
        Section::Calls => "index".into(),
        Section::Flows => "flows".into(),
    }
}

fn page_key(section: Section, id: u64) -> JsValue {
    match section {
        Section::Calls => (id as f64).into(),
        Section::Flows => (-(id as f64)).into(),
    }
}

fn descriptor_key(key: &str) -> JsValue {
    ["descriptor:", key].concat().into()
}

impl Transaction<'_> {
    fn store(&self) -> Result<ObjectStore<'_>, Error> {
        self.0.object_store(STORE_NAME)
    }

    /// Asks for all at once, and hands each over as it comes.
    async fn read(&self, keys: Vec<JsValue>, take: &mut dyn FnMut(usize, JsValue)) -> Result<(), Error> {
        let store = self.store()?;
        let mut requests = Vec::new();
        for key in keys {
            requests.push(store.get::<JsValue, JsValue, _>(KeyRange::Only(key)).primitive()?);
        }
        for (place, request) in requests.into_iter().enumerate() {
            take(place, request.await?.unwrap_or_default());
        }
        Ok(())
    }

    fn put(&self, key: JsValue, value: JsValue) -> Result<(), Error> {
        self.store()?.put(value).with_key(key).without_key_type().primitive().map(drop)
    }

    fn delete(&self, key: JsValue) -> Result<(), Error> {
        self.store()?.delete::<JsValue, _>(KeyRange::Only(key)).primitive().map(drop)
    }

    /// Each section's index, or `None` where nothing is stored. One that this version cannot read is never written over.
    pub async fn indexes(&self) -> Result<[Option<Index>; 2], Refusal> {
        let mut texts = [None, None];
        self.read(Section::ALL.map(index_key).into(), &mut |place, value| texts[place] = value.as_string()).await?;
        let [calls, flows] = texts.map(|text| text.map(|text| Index::decode(&text).ok_or(Refusal(State::Blocked))));
        Ok([calls.transpose()?, flows.transpose()?])
    }

    /// The key and the text of each journal for which localStorage had no room.
    pub async fn journals(&self) -> Result<Vec<(String, String)>, Refusal> {
        let range = KeyRange::Bound(JOURNAL_KEY.to_owned(), false, format!("{JOURNAL_KEY}~"), false);
        let store = self.store()?;
        let keys = store.get_all_keys::<String>().with_query::<String, _>(range).primitive()?.await?;
        let keys: Vec<String> = keys.filter_map(Result::ok).collect();
        let mut journals = Vec::new();
        let mut keep =
            |place: usize, value: JsValue| journals.extend(value.as_string().map(|text| (keys[place].clone(), text)));
        self.read(keys.iter().map(JsValue::from).collect(), &mut keep).await?;
        Ok(journals)
    }

    pub fn delete_journals(&self, keys: &[String]) -> Result<(), Refusal> {
        Ok(keys.iter().try_for_each(|key| self.delete(key.into()))?)
    }

    pub async fn read_pages(&self, section: Section, ids: &[u64], pages: &mut Pages) -> Result<(), Refusal> {
        let mut keep = |place: usize, value: JsValue| {
            let bytes = value.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec).unwrap_or_default();
            pages.insert(ids[place], decode_page(simdutf8::basic::from_utf8(&bytes).unwrap_or_default()));
        };
        Ok(self.read(ids.iter().map(|id| page_key(section, *id)).collect(), &mut keep).await?)
    }

    pub async fn read_descriptors(&self, keys: &[&str]) -> Result<Descriptors, Refusal> {
        let mut descriptors = Descriptors::default();
        let mut keep = |place: usize, value: JsValue| {
            value.as_string().inspect(|json| descriptors.restore(keys[place], json));
        };
        self.read(keys.iter().copied().map(descriptor_key).collect(), &mut keep).await?;
        Ok(descriptors)
    }

    pub fn write(&self, section: Section, commit: &Commit, descriptors: &Descriptors) -> Result<(), Refusal> {
        let unused = commit.unused_descriptors.iter().map(|key| descriptor_key(key));
        commit.deleted.iter().map(|id| page_key(section, *id)).chain(unused).try_for_each(|key| self.delete(key))?;
        for (id, rows) in &commit.written {
            let bytes = Uint8Array::from(encode_page(rows).as_bytes());
            self.put(page_key(section, *id), bytes.clone().into())?;
            // The database has made its copy. Freeing ours now lets the next page use the same memory.
            _ = bytes.buffer().transfer_with_length(0);
        }
        for key in &commit.new_descriptors {
            descriptors.get(key).map(|json| self.put(descriptor_key(key), json.into())).transpose()?;
        }
        Ok(self.put(index_key(section), commit.index.encode().into())?)
    }

    /// A commit that fails with no error on any request has been refused for its size.
    pub async fn commit(self) -> Result<(), Refusal> {
        self.0.commit().await.map_err(|error| match error {
            Error::MissingData(_) => Refusal(State::Full),
            error => error.into(),
        })
    }
}
