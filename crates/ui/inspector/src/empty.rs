use leptos::prelude::*;
use machvive_bridge::hub::HubStatus;
use machvive_kit::outgoing::CopyButton;
use machvive_kit::{Empty, Glyph};

const EXAMPLE: &str = include_str!("example-tool.txt");

/// Why there may be no tools, and a first one to paste.
#[component]
pub fn NoTools(status: HubStatus, expects_tools: bool) -> impl IntoView {
    let (title, reason) = match status {
        HubStatus::Insecure => (
            "WebMCP is off on this page",
            "It needs a secure context. Use HTTPS or localhost, or add <machvive-webmcp-polyfill allow-insecure> before your tools.",
        ),
        HubStatus::Blocked => ("WebMCP is off on this page", "The polyfill could not start. The console says why."),
        _ if expects_tools => {
            ("Waiting for tools", "The page has said with waitForToolsUntil that its tools are still coming.")
        }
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
                    <CopyButton text=|| EXAMPLE />
                </div>
            </Empty>
        </div>
    }
}
