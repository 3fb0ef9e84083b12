//! A list box that draws only the rows on screen.

use js_sys::Array;
use leptos::{ev::KeyboardEvent, html, prelude::*};
use std::ops::Range;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// In CSS pixels, as in `virtual_list.css`. A full log then stays under the greatest height that browsers lay out.
const ROW_HEIGHT: usize = 44;
/// Rows drawn beyond each edge, so that scrolling shows no gap.
const SPARE_ROWS: usize = 6;
/// Assumed until the list has been laid out.
const FIRST_HEIGHT: usize = 440;

/// Where a list is scrolled to.
#[derive(Clone, Copy)]
pub struct Scroller {
    node: NodeRef<html::Div>,
    top: RwSignal<usize>,
    height: RwSignal<usize>,
}

impl Scroller {
    pub fn new() -> Self {
        Self { node: NodeRef::new(), top: RwSignal::new(0), height: RwSignal::new(FIRST_HEIGHT) }
    }

    pub fn is_at_top(self) -> bool {
        self.top.get() == 0
    }

    pub fn on_screen(self) -> Range<usize> {
        let top = self.top.get();
        top / ROW_HEIGHT..(top + self.height.get()).div_ceil(ROW_HEIGHT)
    }

    /// Scrolls as little as brings a row into sight.
    pub fn reveal(self, row: usize) {
        let least = ((row + 1) * ROW_HEIGHT).saturating_sub(self.height.get());
        let top = self.top.get().max(least).min(row * ROW_HEIGHT);
        if top != self.top.get() {
            self.top.set(top);
            self.restore();
        }
    }

    /// Whether the last of `count` rows is in sight.
    pub fn shows_end(self, count: usize) -> bool {
        self.on_screen().end >= count
    }

    fn restore(self) {
        if let Some(node) = self.node.get_untracked() {
            node.set_scroll_top(self.top.get_untracked() as i32);
        }
    }

    fn measure(self) {
        if let Some(node) = self.node.get_untracked().filter(|node| node.client_height() > 0) {
            self.top.set(node.scroll_top().max(0) as usize);
            self.height.set(node.client_height() as usize);
        }
    }

    fn drawn(self, count: usize) -> Range<usize> {
        let rows = self.on_screen();
        let end = (rows.end + SPARE_ROWS).min(count);
        end.saturating_sub(rows.len() + 2 * SPARE_ROWS)..end
    }
}

struct SizeWatch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn(Array)>,
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

fn watch_size(scroller: Scroller) {
    let callback = Closure::<dyn Fn(Array)>::new(move |_| {
        scroller.restore();
        scroller.measure();
    });
    let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) else { return };
    StoredValue::new_local(SizeWatch { observer: observer.clone(), _callback: callback });
    Effect::new(move || {
        observer.disconnect();
        if let Some(node) = scroller.node.get() {
            observer.observe(&node);
        }
    });
}

/// Arrow keys, Page Up, Page Down, Home and End move its cursor.
#[component]
pub fn VirtualList<Row: IntoView + 'static>(
    scroller: Scroller,
    /// The element's id. A row's is this, a hyphen and the row's number.
    id: &'static str,
    label: &'static str,
    #[prop(optional)] multiple: bool,
    count: Memo<usize>,
    cursor: Memo<Option<usize>>,
    /// Gets the row that a key leads to, and whether Shift is down.
    on_move: impl Fn(usize, bool) + 'static,
    /// Draws a row as an `option` with the class `row`.
    row: impl Fn(usize) -> Row + Clone + Send + 'static,
) -> impl IntoView {
    watch_size(scroller);
    let on_key = move |event: KeyboardEvent| {
        let Some(last) = count.get().checked_sub(1) else { return };
        let page = scroller.on_screen().len().saturating_sub(2).max(1);
        let target = match (event.key().as_str(), cursor.get()) {
            ("Home", _) => 0,
            ("End", _) => last,
            ("ArrowDown" | "ArrowUp" | "PageDown" | "PageUp", None) => scroller.on_screen().start,
            ("ArrowDown", Some(row)) => row + 1,
            ("ArrowUp", Some(row)) => row.saturating_sub(1),
            ("PageDown", Some(row)) => row + page,
            ("PageUp", Some(row)) => row.saturating_sub(page),
            _ => return,
        };
        event.prevent_default();
        scroller.reveal(target.min(last));
        on_move(target.min(last), event.shift_key());
    };
    let drawn = Memo::new(move |_| scroller.drawn(count.get()));
    let active = move || cursor.get().filter(|row| drawn.get().contains(row)).map(|row| format!("{id}-{row}"));
    let pixels = |rows: usize| format!("{}px", rows * ROW_HEIGHT);
    // Without `moveBefore`, the dock’s move resets the scroll position with no event but the start of an animation.
    view! { class = "mv",
        <div
            class="scroll rows"
            id=id
            role="listbox"
            tabindex="0"
            aria-label=label
            aria-multiselectable=multiple.to_string()
            aria-activedescendant=active
            node_ref=scroller.node
            on:scroll=move |_| scroller.measure()
            on:animationstart=move |_| scroller.restore()
            on:keydown=on_key
        >
            <div style:height=move || pixels(count.get()) style:padding-top=move || pixels(drawn.get().start)>
                <For each=move || drawn.get() key=|index| *index children=row />
            </div>
        </div>
    }
}
