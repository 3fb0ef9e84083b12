//! The form that runs a tool.

use leptos::prelude::*;
use machvive_kit::{Notice, Tone};
use machvive_openapi::dashboard::Detail;
use machvive_workbench::Workbench;

use crate::runner::Runner;

/// `is_current` is false while the files no longer say what `detail` does.
#[component]
pub fn TryIt(runner: Runner, storage_key: String, detail: Memo<Detail>, is_current: Memo<bool>) -> impl IntoView {
    let tool = move || {
        let detail = detail.read();
        is_current.get().then(|| runner.tool(&detail))
    };
    let session = untrack(|| runner.session(&storage_key, &detail.read()));
    let following = session.clone();
    Effect::new(move || {
        let tool = tool();
        untrack(|| following.update(tool));
    });
    let target = move || {
        match detail.read().server.clone() {
        Some(server) => view! { class = "mv",
            <p class="sends-to faint" hidden=move || !is_current.get()>"Run sends to " <code>{server}</code></p>
        }
        .into_any(),
        None => view! { class = "mv",
            <Notice tone=Tone::Warning>"To run this tool, start " <code>"machvive dev"</code> " with " <code>"--base-url"</code> "."</Notice>
        }
        .into_any(),
    }
    };
    view! { class = "mv",
        <section class="try" aria-label="Try it">
            {target}
            <Workbench session absence="This tool cannot run now." />
        </section>
    }
}
