//! Everything that the panel knows, as signals that its components share.

mod feed;
mod filter;
mod selection;

pub use feed::Feed;
pub use filter::{Filter, Length, Outcome, Period};
pub use selection::Selection;

use crate::flows::FlowChoice;
use crate::replay::Session;
use crate::services::{Failure, Services};
use crate::shell::{Dialog, Toast};
use crate::task::Scope;
use leptos::{html, prelude::*, task::tick};
use machvive_bridge::call_log::CallLog;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Calls,
    Flows,
    Timeline,
    Tools,
    Replay,
}

impl Tab {
    /// In the order of the variants.
    pub const NAMES: &[&str] = &["Calls", "Flows", "Timeline", "Tools", "Replay"];
}

/// The state of one panel. Every component finds it with [`Panel::current`].
#[derive(Clone, Copy)]
pub struct Panel {
    pub root: NodeRef<html::Div>,
    /// An index into [`Tab::NAMES`].
    pub tab: RwSignal<usize>,
    pub filter: Filter,
    pub feed: Feed,
    pub selection: Selection,
    pub flow_choice: FlowChoice,
    pub session: Session,
    /// The ids of the latest import's calls.
    pub imported: RwSignal<Vec<String>>,
    pub toast: RwSignal<Option<Toast>>,
    pub dialog: RwSignal<Option<Dialog>>,
    services: StoredValue<Services>,
    scope: Scope,
}

impl Panel {
    /// Makes the state, and offers it to the components below the current owner.
    pub fn provide(services: Services) -> Self {
        let feed = Feed::new();
        let panel = Self {
            root: NodeRef::new(),
            tab: RwSignal::new(Tab::Calls as usize),
            filter: Filter::new(),
            feed,
            selection: Selection::new(feed),
            flow_choice: FlowChoice::new(),
            session: Session::new(),
            imported: RwSignal::default(),
            toast: RwSignal::default(),
            dialog: RwSignal::default(),
            services: StoredValue::new(services),
            scope: Scope::current(),
        };
        provide_context(panel);
        panel
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn services(self) -> Services {
        self.services.get_value()
    }

    pub fn log(self) -> CallLog {
        self.services().log()
    }

    /// Runs a task for as long as the panel is there.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        self.scope.spawn(task);
    }

    /// Runs a task that the user asked for, and shows its failure.
    pub fn attempt(self, task: impl Future<Output = Result<(), Failure>> + 'static) {
        self.spawn(async move {
            if let Err(failure) = task.await {
                self.say(Toast::Failure(failure.message));
            }
        });
    }

    pub fn is_on(self, tab: Tab) -> bool {
        self.tab.get() == tab as usize
    }

    pub fn go_to(self, tab: Tab) {
        if self.tab.get_untracked() != tab as usize {
            self.tab.set(tab as usize);
        }
    }

    /// Moves the focus, once pending changes are drawn, to the first match of `selectors` that can take it.
    pub fn focus(self, selectors: &'static [&'static str]) {
        self.spawn(async move {
            tick().await;
            let Some(root) = self.root.get() else { return };
            let lists = selectors.iter().filter_map(|selector| root.query_selector_all(selector).ok());
            let found = lists.flat_map(|list| (0..list.length()).filter_map(move |index| list.item(index)));
            for element in found.chain([root.clone().into()]).map(JsCast::unchecked_into::<HtmlElement>) {
                _ = element.focus();
                if element.matches(":focus") == Ok(true) {
                    break;
                }
            }
        });
    }
}
