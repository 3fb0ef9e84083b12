//! Everything that the panel knows, as signals that its views share.

mod feed;
mod filter;
mod selection;

pub use feed::Feed;
pub use filter::{CUSTOM_PERIOD, Filter};
pub use selection::Selection;

use crate::contracts::{Services, log::Log};
use crate::replay::Session;
use crate::shell::{Dialog, Toast};
use crate::task::{Scope, settled};
use leptos::{html, prelude::*, task::tick};
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// In the order of the tabs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Calls,
    Timeline,
    Tools,
    Replay,
}

impl Tab {
    pub const NAMES: &[&str] = &["Calls", "Timeline", "Tools", "Replay"];
}

pub struct State {
    pub scope: Scope,
    pub root: NodeRef<html::Div>,
    /// A [`Tab`].
    pub tab: RwSignal<usize>,
    pub filter: Filter,
    pub feed: Feed,
    pub selection: Selection,
    pub session: Session,
    pub toast: RwSignal<Option<Toast>>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub services: Services,
}

/// A handle on the panel's state that costs a closure next to nothing to hold.
#[derive(Clone, Copy)]
pub struct Panel(StoredValue<Arc<State>>);

impl Panel {
    pub fn new(services: Services) -> Self {
        Self(StoredValue::new(Arc::new(State {
            scope: Scope::current(),
            root: NodeRef::new(),
            tab: RwSignal::new(Tab::Calls as usize),
            filter: Filter::new(),
            feed: Feed::new(),
            selection: Selection::new(),
            session: Session::new(),
            toast: RwSignal::new(None),
            dialog: RwSignal::new(None),
            services,
        })))
    }

    pub fn state(self) -> Arc<State> {
        self.0.get_value()
    }

    pub fn log(self) -> Log {
        self.state().services.log()
    }

    pub fn filter(self) -> Filter {
        self.state().filter
    }

    pub fn feed(self) -> Feed {
        self.state().feed
    }

    pub fn selection(self) -> Selection {
        self.state().selection
    }

    pub fn session(self) -> Session {
        self.state().session
    }

    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        self.state().scope.spawn(task);
    }

    /// Runs a task that the user asked for, and shows its failure.
    pub fn attempt(self, task: impl Future<Output = Result<(), JsValue>> + 'static) {
        self.spawn(async move {
            if let Err(error) = task.await {
                self.say(Toast::failure(&error));
            }
        });
    }

    /// Loads a lazy part.
    pub async fn part<T: JsCast>(self, name: &str) -> Result<T, JsValue> {
        settled(self.state().services.load_part(name)).await
    }

    pub fn is_on(self, tab: Tab) -> bool {
        self.state().tab.get() == tab as usize
    }

    pub fn go_to(self, tab: Tab) {
        if self.state().tab.get_untracked() != tab as usize {
            self.state().tab.set(tab as usize);
        }
    }

    /// Moves the focus, once pending changes are drawn, to the first of `selectors` that can take it.
    pub fn focus(self, selectors: &'static [&'static str]) {
        self.spawn(async move {
            tick().await;
            let Some(root) = self.state().root.get_untracked() else { return };
            let found = selectors.iter().filter_map(|selector| root.query_selector(selector).ok()?);
            for element in found.chain([root.clone().into()]) {
                _ = element.unchecked_ref::<HtmlElement>().focus();
                if element.matches(":focus") == Ok(true) {
                    break;
                }
            }
        });
    }
}
