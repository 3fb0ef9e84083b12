//! The requests by which a step changes data.

use machvive_replay::plan::ServerUse;
use serde_json::{Value, json};

use crate::stage::{RECORDED, Stage, click, flow};

const LOST: &str = "different: The page did not send POST /api/cart.";

fn sending(name: &str, method: &str, url: &str) -> Value {
    let url = if url.starts_with('/') { format!("{RECORDED}{url}") } else { url.to_owned() };
    click(name, json!({ "requests": [{ "method": method, "url": url, "status": 200 }] }))
}

/// The page sends `POST path` when one of the buttons named in `senders` is clicked.
fn play(steps: Value, senders: &str, path: &str) -> Stage {
    Stage::new(&flow(steps)).play(|page, gesture, _| {
        if senders.split_whitespace().any(|name| gesture.contains(name)) {
            page.request(10.0, "POST", path, 200);
        }
    })
}

#[test]
fn a_write_that_is_no_longer_sent_is_a_difference_unless_it_moved_to_a_neighbour() {
    let idle = |name| click(name, json!({}));
    let steps = || json!([idle("One"), sending("Two", "POST", "/api/cart"), idle("Three"), idle("Four")]);
    for sender in ["One", "Two", "Three"] {
        assert_eq!(play(steps(), sender, "/api/cart").verdicts(), ["same"; 4], "{sender}");
    }
    for moved in ["/cart", "/backend/v2/cart", "/api/cart/x7k"] {
        assert_eq!(play(steps(), "Two", moved).verdicts(), ["same"; 4], "{moved}");
    }
    for unrelated in ["/collect", "/api/recently-viewed", "/api/cart/preview"] {
        assert_eq!(play(steps(), "Two", unrelated).verdicts(), ["same", LOST, "same", "same"], "{unrelated}");
    }
    let mut lost = play(steps(), "", "");
    assert_eq!(lost.verdicts(), ["same", LOST, "same", "same"]);
    assert_eq!(lost.replay.summary().different, 1);
    lost.replay.ignore("@request=POST /api/cart".parse().unwrap());
    assert!(lost.replay.report().ok);
}

#[test]
fn a_neighbours_own_write_does_not_stand_in() {
    let steps = || json!([sending("One", "POST", "/api/cart"), sending("Two", "POST", "/api/cart")]);
    assert_eq!(play(steps(), "One", "/api/cart").verdicts(), ["same", LOST]);
    assert_eq!(play(steps(), "Two", "/api/cart").verdicts(), [LOST, "same"]);
}

#[test]
fn trackers_heartbeats_and_queries_need_not_be_sent() {
    let is_required = |method, url| !play(json!([sending("One", method, url)]), "", "").replay.report().ok;
    for url in [
        "https://www.tracker.example/g/collect",
        "https://api.tracker.example/v1/t",
        "https://stats.shop.example/e",
        "/_vercel/insights/view",
        "/api/events",
        "/api/heartbeat",
        "/auth/refresh",
        "/socket.io/",
        "/graphql",
    ] {
        assert!(!is_required("POST", url), "{url}");
    }
    assert!(is_required("POST", "https://api.shop.example/orders"));
    assert!(is_required("DELETE", "/api/events/7"));
    assert!(is_required("PATCH", "https://backend.example/rest/todos"));
}

#[test]
fn a_beacon_need_not_be_sent() {
    let beacon = json!({ "method": "POST", "url": format!("{RECORDED}/api/send"), "status": 200, "keepalive": true });
    assert_eq!(play(json!([click("One", json!({ "requests": [beacon] }))]), "", "").verdicts(), ["same"]);
}

#[test]
fn a_flow_that_writes_over_a_socket_runs_apart_from_every_other() {
    let server_use = |step: Value| ServerUse::of(&flow(json!([step])), true);
    let reader = server_use(json!({ "tool": "read", "effects": { "socket": true } }));
    assert!(server_use(click("Send", json!({ "socket": true }))).conflicts_with(&reader));
    assert!(!server_use(click("Send", json!({}))).conflicts_with(&reader));
}
