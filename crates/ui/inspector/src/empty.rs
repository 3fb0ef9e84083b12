use leptos::prelude::*;
use machvive_kit::{CopyButton, Empty, Glyph};

const EXAMPLE: &str = include_str!("example-tool.txt");

/// Why there may be no tools, and a first one to paste. `status` is the hub's.
#[component]
pub fn NoTools(status: String) -> impl IntoView {
    let (title, reason) = match status.as_str() {
        "insecure" => (
            "WebMCP is off on this page",
            "It needs a secure context. Use HTTPS or localhost, or add <machvive-webmcp-polyfill allow-insecure> before your tools.",
        ),
        "blocked" => ("WebMCP is off on this page", "The polyfill could not start. The console says why."),
        _ => (
            "No tools yet",
            "Tools appear as soon as the page registers them. Its code may not have run yet, may run on another route, \
             or may have looked for document.modelContext before this script loaded.",
        ),
    };
    view! { class = "mv",
        <div class="scroll no-tools">
            <Empty glyph=Glyph::TOOL title>
                <p>{reason}</p>
                <div class="well">
                    <pre>{EXAMPLE}</pre>
                    <CopyButton text=|| EXAMPLE.into() />
                </div>
            </Empty>
        </div>
    }
}
