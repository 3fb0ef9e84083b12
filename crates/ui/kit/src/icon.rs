use leptos::prelude::*;

/// An SVG path, stroked on a 24 by 24 grid. Constants, so that a module holds only those it draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Glyph(pub &'static str);

impl Glyph {
    pub const ALERT: Self = Self("M12 4 2.8 20h18.4zM12 10.5v4M12 17.3v.1");
    pub const ARROW_DOWN: Self = Self("M12 5v14M6 13l6 6 6-6");
    pub const ARROW_UP: Self = Self("M12 19V5M6 11l6-6 6 6");
    pub const BUG: Self = Self(
        "M7 12a4 4 0 0 1 4-4h2a4 4 0 0 1 4 4v4a5 5 0 0 1-10 0zM9 8V7a3 3 0 0 1 6 0v1M12 13v8M3 14h4M17 14h4M4 7l3.5 3M20 7l-3.5 3M4 21l3.5-3M20 21l-3.5-3",
    );
    pub const CHART: Self = Self("M4 4v16h16M9 16v-4M14 16V7M19 16v-6");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7");
    pub const CHEVRON_DOWN: Self = Self("m6 9 6 6 6-6");
    pub const CHEVRON_LEFT: Self = Self("m15 6-6 6 6 6");
    pub const CHEVRON_RIGHT: Self = Self("m9 6 6 6-6 6");
    pub const CLOCK: Self = Self("M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l3 2");
    pub const CLOSE: Self = Self("M6 6l12 12M18 6 6 18");
    pub const COPY: Self = Self(
        "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
    );
    pub const DOWNLOAD: Self = Self("M12 4v11M7.5 11l4.5 4.5 4.5-4.5M4 16v4h16v-4");
    pub const EYE: Self = Self("M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0");
    pub const FILTER: Self = Self("M4 7h16M7 12h10M10 17h4");
    pub const INFO: Self = Self("M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 11v5M12 7.9v.1");
    pub const LIST: Self = Self("M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5");
    pub const LOCK: Self = Self("M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3");
    pub const MORE: Self =
        Self("M4 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M11 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M18 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0");
    pub const NETWORK: Self = Self("M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4");
    pub const NOTE: Self = Self("M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12.5h5");
    pub const PAUSE: Self = Self("M8.5 5v14M15.5 5v14");
    pub const PENCIL: Self = Self("m4 20 1-5L16 4l4 4L9 19zM13.5 6.5l4 4");
    pub const PLAY: Self = Self("M7 5v14l12-7z");
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const REPLAY: Self = Self("M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5");
    pub const SEARCH: Self = Self("M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l4.5 4.5");
    pub const SETTINGS: Self =
        Self("M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 1 0 6 0 3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0 3 3 0 1 0-6 0");
    pub const SHIELD: Self = Self("M12 3 5 6v6q0 6 7 9 7-3 7-9V6zM9 12l2.2 2.2L15 10");
    pub const SPARKLE: Self = Self("M11 4q1 7 8 8-7 1-8 8-1-7-8-8 7-1 8-8M19 3v4M17 5h4");
    pub const STEP: Self = Self("M6 6v12l9-6zM18.5 6v12");
    pub const STOP: Self = Self("M6.5 6.5h11v11h-11z");
    pub const TOOL: Self = Self("M13 3 5 13.5h6L10.5 21 19 10h-6.5z");
    pub const TRASH: Self = Self("M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5");
    pub const UNDO: Self = Self("M8 5 4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H10");
    pub const UPLOAD: Self = Self("M12 15.5v-11M7.5 8.5 12 4l4.5 4.5M4 16v4h16v-4");
}

/// A decorative icon in the text's colour.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { class = "mv",
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d=glyph.0 />
        </svg>
    }
}

/// A quiet button that shows only an icon.
#[component]
pub fn IconButton(
    glyph: Glyph,
    #[prop(into)] label: String,
    #[prop(optional)] small: bool,
    /// Use this, not `on:click`: a listener that is put on a component outlives the component's state.
    #[prop(optional, into)]
    on_click: Option<UnsyncCallback<()>>,
) -> impl IntoView {
    let press = move |_| _ = on_click.and_then(|callback| callback.try_run(()));
    view! { class = "mv",
        <button type="button" class="btn ghost square" class:small=small title=label.clone() aria-label=label on:click=press>
            <Icon glyph />
        </button>
    }
}
