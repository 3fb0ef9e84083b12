//! Says what a replay in the page cannot undo of the tab's earlier use.

use machvive_bridge::page_storage;
use machvive_replay::Replay;

const NOT_RELOADED: &str = "The page was not loaded afresh, so what was done in it before may explain a difference.";
const STORED_DATA: &str = "The page has stored data in this browser, which may explain a difference. \
    The command `machvive replay` starts without it.";

pub fn note(replay: &mut Replay) {
    if !page_storage::items().is_empty() {
        replay.set_doubt(Some(STORED_DATA));
    } else if !replay.will_reload() && replay.start_url() == replay.settings().url {
        replay.set_doubt(Some(NOT_RELOADED));
    }
}
