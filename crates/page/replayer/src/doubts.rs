//! Says what a replay in the page cannot undo of the tab's earlier use.

use machvive_replay::Replay;
use web_sys::Storage;

use crate::window;

const NOT_RELOADED: &str = "The page was not loaded afresh, so what was done in it before may explain a difference.";
const STORED_DATA: &str = "The page has stored data in this browser, which may explain a difference. \
    The command `machvive replay` starts without it.";

pub fn note(replay: &mut Replay) {
    let areas = [window().local_storage(), window().session_storage()];
    if areas.iter().flatten().flatten().any(holds_page_data) {
        replay.set_doubt(STORED_DATA);
    } else if !replay.will_reload() && replay.start_url() == replay.settings().url {
        replay.set_doubt(NOT_RELOADED);
    }
}

fn holds_page_data(area: &Storage) -> bool {
    (0..).map_while(|index| area.key(index).ok()?).any(|key| !key.starts_with("machvive"))
}
