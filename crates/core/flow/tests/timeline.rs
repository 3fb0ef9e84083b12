use machvive_flow::{Millis, Timeline, limits};
use machvive_model::query::RecordingOptions;
use machvive_model::{EffectKind, Effects};
use serde_json::{Value, json};

/// A timeline on a page that has been ready for a long time.
struct Page(Timeline);

impl Page {
    fn new() -> Self {
        let mut page = Self(Timeline::default());
        page.load("/", -10_000.0);
        page
    }

    /// As a driver does: the timer fires first.
    fn see(&mut self, now: Millis, observation: Value) {
        self.0.advance(now);
        self.0.observe(serde_json::from_value(observation).unwrap(), now);
    }

    fn load(&mut self, url: &str, now: Millis) {
        self.see(now, json!({"saw": "arrived", "kind": "navigate", "url": url, "referred": true, "driven": false}));
        self.see(now, json!({"saw": "landed", "landing": {"url": url, "status": 200}}));
    }

    fn step(&mut self, id: &str, now: Millis) {
        self.0.start(id, now);
        self.0.end(id, now);
    }

    fn show(&mut self, now: Millis, place: u32, id: u32, text: &str, gone: &[u32]) {
        let shown = [json!({"id": id, "place": place, "text": text})];
        self.see(
            now,
            json!({"saw": "text", "change": {"places": [place], "shown": shown, "gone": gone, "cut": false}}),
        );
    }

    fn request(&mut self, now: Millis, id: usize, status: Option<u16>, body: &str) {
        let request = json!({"method": "GET", "url": format!("/{id}"), "status": status, "received": {"text": body}});
        self.see(now, json!({"saw": "request", "id": id, "request": request, "done": status.is_some()}));
    }

    fn throw(&mut self, now: Millis, message: &str) {
        self.see(now, json!({"saw": "error", "error": {"message": message}}));
    }

    fn effects(&self, id: &str) -> Effects {
        self.0.effects(id).unwrap()
    }

    fn errors(&self, id: &str) -> Vec<String> {
        self.effects(id).errors.into_iter().map(|error| error.message).collect()
    }
}

#[test]
fn a_step_lasts_until_quiet_the_next_step_or_two_seconds() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.throw(400.0, "soon");
    assert!(page.0.is_open("a"));
    page.throw(600.0, "after quiet");
    assert!(!page.0.is_open("a"));
    page.step("b", 1000.0);
    page.step("c", 1010.0);
    page.request(1020.0, 1, None, "");
    page.throw(2900.0, "while a request is out");
    assert!(page.0.is_open("c"));
    page.throw(3100.0, "between steps");
    assert!(!page.0.is_open("c"));
    page.throw(3200.0, "between steps");
    page.throw(40_000.0, "too late");
    assert_eq!(
        [page.errors("a"), page.errors("b"), page.errors("c")],
        [vec!["soon", "after quiet"], vec![], vec!["while a request is out", "between steps"]]
    );
}

#[test]
fn a_late_answer_goes_to_the_step_that_asked() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.request(1.0, 1, None, "");
    page.step("b", 10.0);
    page.0.take_changed();
    page.request(9000.0, 1, Some(500), "down");
    let changed = page.0.take_changed();
    assert_eq!((changed.len(), &*changed[0].0, changed[0].1.requests[0].status), (1, "a", Some(500)));
}

#[test]
fn overlapping_calls_share_an_effect_but_not_without_bound() {
    let mut page = Page::new();
    (0..1000).for_each(|call| page.0.start(&call.to_string(), 0.0));
    page.throw(1.0, "shared");
    assert_eq!(page.0.take_changed().len(), limits::SHARING_STEPS);
    assert_eq!([page.errors("998"), page.errors("999")], [["shared"], ["shared"]]);
}

#[test]
fn text_counts_if_it_is_there_at_the_end() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.show(10.0, 1, 10, "Saving", &[]);
    page.show(300.0, 1, 11, "Saved", &[10]);
    page.step("b", 400.0);
    page.show(410.0, 1, 12, "Sent", &[11]);
    assert_eq!([page.effects("a").text, page.effects("b").text], [["Saved"], ["Sent"]]);
}

#[test]
fn a_fast_ticker_is_no_effect_and_does_not_keep_a_step_open() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.show(5.0, 2, 99, "Added", &[]);
    (1..10).for_each(|tick| page.show(f64::from(tick) * 100.0, 1, tick, &format!("tick {tick}"), &[tick - 1]));
    assert!(!page.0.is_open("a"));
    assert_eq!(page.effects("a").text, ["Added"]);
}

#[test]
fn a_slow_clock_is_taken_out_of_the_steps_that_caught_a_tick() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.show(200.0, 1, 1, "12:00:01", &[]);
    page.show(1200.0, 1, 2, "12:00:02", &[1]);
    page.0.take_changed();
    page.show(2200.0, 1, 3, "12:00:03", &[2]);
    assert_eq!(page.0.take_changed(), [("a".to_owned(), Effects::default())]);

    page.step("b", 20_000.0);
    page.show(20_010.0, 1, 4, "Stopped", &[]);
    assert_eq!(page.effects("b").text, ["Stopped"]);
}

#[test]
fn a_clock_that_a_step_brought_with_other_text_is_taken_out_too() {
    let mut page = Page::new();
    page.step("a", 0.0);
    let shown = json!([{"id": 1, "place": 1, "element": 2, "text": "Offer"}, {"id": 2, "place": 1, "element": 3, "text": "9 s"}]);
    page.see(10.0, json!({"saw": "text", "change": {"places": [1], "shown": shown, "gone": [], "cut": false}}));
    (1..=3).for_each(|tick| page.show(f64::from(tick) * 1000.0, 3, 2 + tick, "fewer s", &[]));
    assert_eq!(page.effects("a").text, ["Offer"]);
}

#[test]
fn a_page_that_draws_itself_several_times_as_it_starts_is_no_noise_afterwards() {
    let mut page = Page::new();
    (1..=4).for_each(|draw| page.show(f64::from(draw) * 100.0, 1, draw, "Starting", &[]));
    page.step("a", 1000.0);
    page.show(1010.0, 1, 9, "Results", &[]);
    assert_eq!(page.effects("a").text, ["Results"]);
}

#[test]
fn a_step_waits_for_a_slow_page_and_crosses_to_it() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.show(5.0, 1, 1, "Redirecting", &[]);
    page.throw(6.0, "before");
    page.see(900.0, json!({"saw": "navigating", "kind": "navigate", "url": "/next", "driven": false}));
    page.see(8000.0, json!({"saw": "leaving"}));
    page.0 = serde_json::from_str(&serde_json::to_string(&page.0).unwrap()).unwrap();
    page.load("/next", 9000.0);
    page.show(9100.0, 1, 1, "Welcome", &[]);
    page.0.advance(9700.0);

    let Effects { text, landed, errors, .. } = page.effects("a");
    assert_eq!((text, errors.len()), (vec!["Welcome".to_owned()], 1));
    assert_eq!(landed.map(|landed| (landed.url, landed.status)), Some(("/next".into(), Some(200))));
    assert!(!page.0.is_any_open());
}

#[test]
fn what_the_recorder_could_not_see_is_not_held_against_a_replay() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.throw(1.0, "on the last page");
    page.load("/next", 2.0);
    page.throw(3.0, "above our script tag");
    page.request(4.0, 1, None, "");
    page.see(5.0, json!({"saw": "recorderStarted"}));
    page.request(6.0, 1, Some(404), "");
    page.throw(7.0, "below it");
    assert_eq!(page.errors("a"), ["on the last page", "below it"]);
    assert_eq!(page.effects("a").requests, []);
}

#[test]
fn a_new_title_alone_is_no_landing() {
    let mut page = Page::new();
    page.step("a", 0.0);
    page.see(1.0, json!({"saw": "landed", "landing": {"url": "/", "title": "(1) Inbox"}}));
    page.step("b", 2.0);
    page.see(3.0, json!({"saw": "landed", "landing": {"url": "/sent"}}));
    page.see(4.0, json!({"saw": "landed", "landing": {"url": "/sent", "title": "Sent"}}));
    assert_eq!((page.effects("a").landed, page.effects("b").landed.unwrap().title), (None, "Sent".into()));
}

#[test]
fn limits_cut_and_say_so_but_keep_a_failure() {
    let mut page = Page::new();
    page.0.start("a", 0.0);
    let body = "é".repeat(limits::BODY_BYTES);
    for id in 0..150 {
        page.request(1.0, id, None, "");
        page.request(1.0, id, Some(if id == 140 { 500 } else { 200 }), if id == 140 { "down" } else { &body });
        page.throw(1.0, "again");
    }
    let effects = page.effects("a");
    assert_eq!(effects.cut, [EffectKind::Errors, EffectKind::Requests]);
    assert_eq!((effects.requests.len(), effects.errors.len()), (limits::REQUESTS, limits::ERRORS));
    let bodies: Vec<_> = effects.requests.iter().filter_map(|request| request.received.as_ref()).collect();
    assert!(bodies[0].cut && bodies[0].text.as_ref().unwrap().len() == limits::BODY_BYTES);
    assert!(bodies[50].cut && bodies[50].text.is_none());
    assert_eq!(bodies[99].text.as_deref(), Some("down"));
}

#[test]
fn what_is_switched_off_is_not_kept_even_if_the_probe_reports_it() {
    let mut page = Page::new();
    page.0.configure(RecordingOptions { bodies: false, console: false, text: false, ..RecordingOptions::default() });
    page.step("a", 0.0);
    page.request(1.0, 1, None, "");
    page.request(2.0, 1, Some(200), "body");
    page.show(3.0, 1, 1, "Text", &[]);
    page.see(4.0, json!({"saw": "console", "line": {"level": "warn", "text": "line"}}));
    assert_eq!(
        json!(page.effects("a")),
        json!({"requests": [{"method": "GET", "url": "/1", "status": 200, "received": {}}]})
    );
}

#[test]
fn a_step_keeps_what_it_removed_unless_that_was_passing_or_came_back() {
    let change = |places: &[u32], removed: Value, back: &[u32]| {
        let change = json!({"places": places, "shown": [], "gone": [], "cut": false, "removed": removed, "back": back});
        json!({"saw": "text", "change": change})
    };
    let removed = |id: u32, text: &str| json!({"id": id, "place": id, "text": text});
    let mut page = Page::new();
    page.step("a", 0.0);
    page.show(10.0, 9, 9, "Saving", &[]);
    let all = json!([removed(1, "Assam\nRemove"), removed(2, "Saving"), removed(3, "Mate"), removed(4, "Slow list")]);
    page.see(100.0, change(&[], all, &[]));
    page.see(200.0, change(&[3], json!([]), &[3]));
    for id in [1, 2] {
        page.see(200.0, json!({"saw": "emptied", "id": id, "field": {"css": [format!("#field{id}")]}}));
    }
    page.see(300.0, json!({"saw": "refilled", "id": 2}));
    page.see(4000.0, change(&[4], json!([]), &[]));
    let Effects { removed, emptied, .. } = page.effects("a");
    assert_eq!(removed, ["Assam\nRemove"]);
    assert_eq!(emptied.iter().map(|field| &field.css[0]).collect::<Vec<_>>(), ["#field1"]);
}
