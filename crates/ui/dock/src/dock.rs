//! The one frame that a page's floating panes share.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gloo_timers::callback::Timeout;
use web_sys::{Element, Event};

use crate::{
    controls,
    dialogs::Dialogs,
    dom,
    drawing::{Arrangement, Launchers, draw_frame, draw_launchers},
    geometry::Size,
    isolation,
    layout::{Layout, Mode, Screen, fits_side_by_side},
    memory::{self, Panels},
    page_room::PageRoom,
    pane::Pane,
    subscriptions::{Listener, Observer, Phase},
};

thread_local! {
    static SHARED: RefCell<Weak<Dock>> = const { RefCell::new(Weak::new()) };
}

/// It lives while any pane does. No borrow is held across a change to the DOM, since that may call back.
pub struct Dock {
    panes: RefCell<Vec<Rc<Pane>>>,
    /// The key of the pane that shows where only one has room.
    front: RefCell<Option<String>>,
    /// What the user chose on this page. Until they do, it is as stored.
    layout: Cell<Option<Layout>>,
    pub dialogs: RefCell<Dialogs>,
    /// The modal dialog above which the panes were last put.
    raised_over: RefCell<Option<Element>>,
    /// Where the focus goes back to when the user closes the frame.
    pub opener: RefCell<Option<Element>>,
    page_room: Rc<PageRoom>,
    observer: Observer,
    pending_arrangement: Cell<Option<Timeout>>,
    _listeners: Vec<Listener>,
}

impl Dock {
    pub fn shared() -> Rc<Self> {
        SHARED.with_borrow(Weak::upgrade).unwrap_or_else(|| {
            let dock = Rc::new_cyclic(Self::new);
            SHARED.set(Rc::downgrade(&dock));
            dock
        })
    }

    fn new(weak: &Weak<Self>) -> Self {
        let later = |act: fn(&Rc<Self>)| {
            let weak = weak.clone();
            move || _ = weak.upgrade().map(|dock| act(&dock))
        };
        let on = |kind, handle: fn(&Self, &Event)| {
            let weak = weak.clone();
            Listener::new(&dom::window(), kind, Phase::Capture, move |event| {
                _ = weak.upgrade().map(|dock| handle(&dock, event))
            })
        };
        let mut listeners = vec![
            on("keydown", controls::toggle_on_hotkey),
            // `toggle` does not leave a shadow root, and `focusin` needs a focused window.
            on("toggle", Self::notice_dialog),
            on("focusin", Self::notice_dialog),
            on("submit", Self::leave_form),
            on("reset", Self::leave_form),
            // The focus scrolls its element into view.
            on("scrollend", |dock, _| _ = dock.dialogs.borrow().current().is_some().then(|| dock.arrange())),
            on("resize", |dock, _| dock.arrange()),
            on("scroll", |dock, _| dock.page_room.write_rules()),
            on("pageshow", |dock, event| _ = controls::is_from_cache(event).then(|| dock.restore())),
            on("turbo:before-morph-attribute", controls::keep_open_through_morph),
        ];
        listeners.extend(isolation::CAPTURED.map(|kind| on(kind, isolation::hide_from_page)));
        Self {
            panes: RefCell::default(),
            front: Panels::recall().front.into(),
            layout: None.into(),
            dialogs: Dialogs::find().into(),
            raised_over: None.into(),
            opener: None.into(),
            page_room: PageRoom::new(),
            observer: Observer::new(later(Self::arrange_soon), later(|dock| dock.refresh())),
            pending_arrangement: None.into(),
            _listeners: listeners,
        }
    }

    /// A key that no pane has: the tag, with a number for a second element of that tag.
    pub fn free_key(&self, tag: &str) -> String {
        let keys = (1..).map(|number| if number == 1 { tag.to_owned() } else { format!("{tag} {number}") });
        keys.into_iter().find(|key| self.panes.borrow().iter().all(|pane| pane.key != *key)).unwrap_or_default()
    }

    pub fn add(&self, pane: &Rc<Pane>) {
        self.panes.borrow_mut().push(Rc::clone(pane));
    }

    pub fn remove(&self, pane: &Rc<Pane>) {
        self.panes.borrow_mut().retain(|other| !Rc::ptr_eq(other, pane));
        pane.remove();
        self.refresh();
    }

    fn all_panes(&self) -> Vec<Rc<Pane>> {
        self.panes.borrow().clone()
    }

    pub fn floating_panes(&self) -> Vec<Rc<Pane>> {
        self.all_panes().into_iter().filter(|pane| pane.is_floating()).collect()
    }

    /// The panes that have a tab in the open frame.
    pub fn tabs(&self) -> Vec<Rc<Pane>> {
        self.floating_panes().into_iter().filter(|pane| pane.elements.screen().is_some()).collect()
    }

    pub fn shown_panes(&self) -> Vec<Rc<Pane>> {
        self.floating_panes().into_iter().filter(|pane| pane.is_shown()).collect()
    }

    /// The first pane measures for all, so that the frame stays put when the user changes tabs.
    pub fn screen(&self) -> Option<Screen> {
        self.floating_panes().iter().find_map(|pane| pane.elements.screen())
    }

    pub fn layout(&self) -> Layout {
        let overlay_name = |pane: Rc<Pane>| format!("{}:{}", pane.host().local_name(), pane.corner());
        self.layout.get().unwrap_or_else(|| memory::layout(self.floating_panes().into_iter().map(overlay_name)))
    }

    /// Moves the frame for the user, who then sees it where they put it.
    pub fn preview_layout(&self, layout: Layout) {
        self.layout.set(Some(layout));
        self.dialogs.borrow_mut().disregard_current();
        self.arrange();
    }

    pub fn set_layout(&self, layout: Layout) {
        self.preview_layout(layout);
        memory::keep_layout(layout);
    }

    /// The open pane that shows where only one has room.
    pub fn front_pane(&self) -> Option<Rc<Pane>> {
        let open = self.tabs().into_iter().filter(|pane| pane.is_open());
        open.min_by_key(|pane| self.front.borrow().as_ref() != Some(&pane.key))
    }

    pub fn put_in_front(&self, pane: &Pane) {
        if self.front.replace(Some(pane.key.clone())).as_ref() != Some(&pane.key) {
            Panels::change(|panels| panels.front = Some(pane.key.clone()));
        }
    }

    /// Catches up with what the user did on other pages.
    fn restore(&self) {
        let panels = Panels::recall();
        self.layout.set(None);
        self.floating_panes().iter().for_each(|pane| pane.restore(&panels));
        self.all_panes()
            .iter()
            .filter(|pane| panels.front.as_ref() == Some(&pane.key))
            .for_each(|pane| self.put_in_front(pane));
        self.refresh();
    }

    fn notice_dialog(&self, event: &Event) {
        let element =
            dom::origin_of(event).filter(|_| !self.all_panes().iter().any(|pane| isolation::began_in(event, pane)));
        if element.is_some_and(|element| self.dialogs.borrow_mut().notice(element)) {
            self.refresh();
        }
    }

    fn leave_form(&self, event: &Event) {
        let is_ours = self.all_panes().iter().any(|pane| isolation::began_in(event, pane));
        if !is_ours && self.dialogs.borrow_mut().forget_form() {
            self.refresh();
        }
    }

    /// Follows a change to the panes or to the page around them.
    pub fn refresh(&self) {
        self.dialogs.borrow_mut().forget_closed();
        let modal = self.dialogs.borrow().topmost_modal();
        self.all_panes().iter().for_each(|pane| pane.stay_reachable(modal.as_ref()));
        if self.raised_over.replace(modal.clone()) != modal {
            self.shown_panes().iter().for_each(|pane| dom::raise(&pane.elements.frame));
            self.raise_launchers();
        }
        self.arrange();
        self.watch_page();
    }

    fn watch_page(&self) {
        self.observer.stop();
        for pane in self.floating_panes() {
            self.observer.watch_size(&pane.elements.viewport);
            dom::ancestors(pane.host().into()).for_each(|near| self.observer.watch_node(&near, &["inert"], false));
        }
        let dialogs = self.dialogs.borrow();
        dialogs.current().inspect(|dialog| self.observer.watch_size(dialog));
        // A modal dialog that is removed, or emptied, fires no event.
        let nodes = dialogs.topmost_modal().into_iter().flat_map(dom::ancestors);
        for node in
            nodes.flat_map(|near| near.shadow_root().map(Into::into).into_iter().chain([web_sys::Node::from(near)]))
        {
            self.observer.watch_node(&node, &["inert", "open"], true);
        }
    }

    /// A change of size within a `ResizeObserver`'s callback would be reported to the page as an error.
    fn arrange_soon(self: &Rc<Self>) {
        let weak = Rc::downgrade(self);
        self.pending_arrangement.set(Some(Timeout::new(0, move || _ = weak.upgrade().map(|dock| dock.arrange()))));
    }

    /// Shows the frame and the launchers where they belong.
    pub fn arrange(&self) {
        let panes = self.all_panes();
        let is_open = panes.iter().any(|pane| pane.is_open());
        panes.iter().for_each(|pane| dom::pop(&pane.elements.viewport, is_open && pane.is_floating()));
        let had_focus = self.shown_panes().into_iter().find(|pane| pane.elements.has_focus());

        let tabs = if is_open { self.tabs() } else { Vec::new() };
        let zoom = tabs.first().map_or(1.0, |pane| dom::zoom(&pane.elements.viewport));
        let room = |screen| self.layout().room_taken(screen);
        let taken = tabs.first().and_then(|pane| pane.elements.screen()).map(room).unwrap_or_default();
        self.page_room.take(taken, zoom);
        // Taking room may add a scroll bar, so this measures again.
        let arrangement = self.arrangement(&tabs, zoom);

        let mut has_entered = false;
        for pane in &panes {
            let was_shown = pane.is_shown();
            draw_frame(pane, &tabs, arrangement.as_ref());
            has_entered |= pane.is_shown() && !was_shown;
        }
        match arrangement {
            Some(Arrangement { mode: Mode::Sheet, .. }) => draw_launchers(&panes, taken, Launchers::None),
            None if !tabs.is_empty() => draw_launchers(&panes, Size::default(), Launchers::AlsoHidden),
            _ => draw_launchers(&panes, taken, Launchers::Usual),
        }
        if has_entered {
            self.raise_launchers();
        }
        if had_focus.is_some_and(|pane| !pane.is_shown()) {
            _ = self.shown_panes().first().map(|pane| pane.elements.frame.focus());
        }
    }

    /// `None` where nothing is open, or a modal dialog leaves no room.
    fn arrangement(&self, tabs: &[Rc<Pane>], zoom: f64) -> Option<Arrangement> {
        let (screen, layout) = (tabs.first()?.elements.screen()?, self.layout());
        let chosen = layout.place(screen);
        let dialogs = self.dialogs.borrow();
        let place =
            dialogs.place_to_avoid(zoom).map_or(Some(chosen), |dialog| chosen.clear_of(dialog, screen.viewport));
        // A library's dialog element is often a wrapper that fills the window, so the frame stays for that.
        let place = place.or(dialogs.topmost_modal().is_none().then_some(chosen))?;

        let mut shown: Vec<_> = tabs.iter().filter(|pane| pane.is_open()).cloned().collect();
        if !fits_side_by_side(shown.len(), place) {
            shown = self.front_pane().into_iter().collect();
        }
        let can_go_side_by_side =
            shown.len() > 1 || (tabs.len() > 1 && layout.widened_for(tabs.len(), screen).is_some());
        Some(Arrangement { place, mode: layout.mode_on(screen), shown, can_go_side_by_side })
    }

    fn raise_launchers(&self) {
        self.floating_panes().iter().for_each(|pane| dom::raise(&pane.elements.launcher));
    }
}
