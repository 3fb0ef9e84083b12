//! Drafts that would crowd the page out of its localStorage. They are kept in IndexedDB, as JSON text.

use indexed_db_futures::database::Database;
use indexed_db_futures::prelude::*;
use indexed_db_futures::transaction::TransactionMode;
use leptos::task::spawn_local;
use machvive_kit::browser::{recall_in_tab, remember_in_tab};

const DATABASE: &str = "machvive-webmcp-drafts";
const STORE: &str = "drafts";

pub(super) async fn recall(tool: &str) -> Option<String> {
    if let Some(unwritten) = recall_in_tab(&unwritten_key(tool)) {
        remember(tool, Some(unwritten.clone()));
        return Some(unwritten);
    }
    let database = open().await?;
    let transaction = database.transaction(STORE).build().ok()?;
    database.clone().close();
    transaction.object_store(STORE).ok()?.get::<String, &str, _>(tool).primitive().ok()?.await.ok()?
}

/// `None` removes the tool's draft.
pub(super) fn remember(tool: &str, draft: Option<String>) {
    // IndexedDB drops an unfinished write as the page leaves, so sessionStorage has the draft until the write is done.
    let (tool, key) = (tool.to_owned(), unwritten_key(tool));
    remember_in_tab(&key, None);
    remember_in_tab(&key, draft.as_deref());
    spawn_local(async move {
        if write(&tool, draft.as_deref()).await.is_some() && recall_in_tab(&key) == draft {
            remember_in_tab(&key, None);
        }
    });
}

async fn write(tool: &str, draft: Option<&str>) -> Option<()> {
    let database = open().await?;
    let transaction = database.transaction(STORE).with_mode(TransactionMode::Readwrite).build().ok()?;
    database.clone().close();
    let store = transaction.object_store(STORE).ok()?;
    match draft {
        Some(draft) => drop(store.put(draft).with_key(tool).without_key_type().primitive().ok()?),
        None => drop(store.delete::<&str, _>(tool).primitive().ok()?),
    }
    transaction.commit().await.ok()
}

/// A connection for one transaction. Closing it lets that transaction finish.
async fn open() -> Option<Database> {
    let request = Database::open(DATABASE).with_version(1_u8);
    request.with_on_upgrade_needed(|_, database| database.create_object_store(STORE).build().map(drop)).await.ok()
}

fn unwritten_key(tool: &str) -> String {
    format!("large-draft {tool}")
}
