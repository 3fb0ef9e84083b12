//! Seeded tests of what must hold for any input.

use fastrand::Rng;
use machvive_mask::{GateOptions, Masker, Scope, stand_ins};
use machvive_model::{Recording, json};
use serde_json::{Value, json};

/// A recording with `$` in every field that can hold the page's data.
fn template() -> String {
    let thrown = json!({ "name": "$", "message": "$", "stack": "$", "fields": { "detail": "$" } });
    let mut outer = thrown.clone();
    (outer["cause"], outer["members"]) = (thrown.clone(), json!([thrown]));
    let bodies =
        [("text/plain", "$", false), ("application/json", "{\"a\":[\"$", true), ("multipart/form-data", "a=$", false)];
    let requests = bodies.map(|(kind, text, cut)| {
        let body = json!({ "contentType": kind, "text": text, "cut": cut });
        json!({ "method": "POST", "url": "$", "failure": "$", "sent": body, "received": body })
    });
    let effects = json!({
        "requests": requests, "console": [{ "level": "warn", "text": "$" }], "errors": [outer], "text": ["$"],
        "dialogs": [{ "kind": "prompt", "message": "$", "accepted": true, "answer": "$" }],
        "landed": { "url": "$", "title": "$", "jsonLd": [{ "description": "$" }] },
    });
    let target = json!({
        "testId": { "attribute": "data-testid", "value": "$" }, "name": "$", "label": "$", "text": "$", "near": "$",
        "css": ["$"], "frames": [["$"]], "input": { "name": "$" },
    });
    let actions = [
        json!({ "action": "click", "target": target, "effects": effects }),
        json!({ "action": "edit", "target": target, "value": "$" }),
        json!({ "action": "select", "target": target, "values": ["$"], "labels": ["$"] }),
        json!({ "action": "address", "to": "$" }),
    ];
    let actions = actions.map(|mut action| {
        (action["id"], action["startedAt"], action["url"]) = ("a".into(), "2027-01-04T10:00:00Z".into(), "$".into());
        action
    });
    let schema = json!({ "properties": { "word": { "description": "$", "default": "$" } } });
    json!({
        "note": "$", "environment": { "url": "$" }, "ignore": ["$"],
        "imports": [{ "exportedAt": "2027-01-04T10:00:00Z", "note": "$", "environment": { "url": "$" }, "ignore": ["$"], "calls": [] }],
        "descriptors": { "d": { "name": "tool", "description": "$", "inputSchema": schema, "outputSchema": schema } },
        "flows": [{ "id": "f", "name": "$", "startedAt": "2027-01-04T10:00:00Z", "start": { "url": "$" }, "actions": actions }],
        "entries": [{
            "id": "1", "tool": "tool", "descriptor": "d", "url": "$", "params": { "a": ["$"] }, "result": "{\"a\":\"$\"}",
            "plainResult": ["$"], "error": "$", "errorName": "$", "stack": "$", "errorCause": outer, "errorMembers": [outer],
            "errorFields": { "detail": "$" }, "effects": effects, "note": "$", "unknown": { "a": "$" },
        }],
    })
    .to_string()
}

#[test]
fn a_planted_value_leaves_through_no_field() {
    let mut random = Rng::with_seed(15);
    for round in 0..24 {
        let token: String = (0..random.usize(8..30)).map(|_| random.alphanumeric()).chain("7x".chars()).collect();
        let (field, planted) = match round % 3 {
            0 => ("password", token.clone()),
            1 => ("email", format!("{token}@mail.com")),
            _ => ("lastName", format!("Mc{}", token.replace(char::is_numeric, "e"))),
        };
        let sentence = ["$", "It was $, then", "/in?x=$&y=1", "($)"][random.usize(..4)].replace('$', &planted);
        let mut file: Value = serde_json::from_str(&template().replace('$', &sentence)).unwrap();
        // Only the last call shows what the value is.
        file["entries"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "id": "2", "tool": "sign_in", "params": { field: planted } }));
        let recording = Recording::parse(&file.to_string()).unwrap();
        assert_eq!(json!(recording).to_string().matches(&planted).count(), file.to_string().matches(&planted).count());

        let mut masker = Masker::new([3; 16]);
        let whole = json!(masker.gate(GateOptions::default()).recording(recording.clone())).to_string();
        masker.mask_entry(&mut recording.entries[1].clone(), &mut Scope::default());
        let (mut gate, entries) =
            (masker.gate(GateOptions::default()), recording.entries.iter().map(|entry| json!(entry).to_string()));
        entries.clone().for_each(|entry| gate.learn_entry("tool", &entry));
        let sliced: String = entries.map(|entry| gate.entry("tool", &entry).into_inner()).collect();
        for text in [&whole, &sliced] {
            let leak = text.find(&planted).map(|at| &text[at.saturating_sub(60)..at]);
            assert_eq!(leak, None, "{sentence}");
        }
        let again = Masker::new([4; 16]).gate(GateOptions::default()).recording(Recording::parse(&whole).unwrap());
        assert_eq!(json!(again).to_string(), whole);
    }
}

const PIECES: [&str; 82] = [
    "login a/",
    "{\"kty\":",
    "\"d\":\"",
    "textbox \"",
    "\" [ref=e5]:",
    " value=\"",
    "password: rejected value ",
    "echo ",
    "| ",
    " --password-stdin ",
    "<<<",
    "WIFI:P:",
    "log in as a / ",
    "$2b$12$",
    "$argon2",
    "Ş",
    "token",
    "password",
    "code",
    "key ",
    "pin",
    "value",
    "name",
    " is ",
    "=",
    ":",
    " ",
    "\"",
    "\\",
    "'",
    "`",
    "é",
    "😀",
    "密码",
    "：",
    "пароль",
    "%3D",
    "%25",
    "%",
    "+",
    "?",
    "&",
    "://",
    "@",
    "/",
    ".",
    ",",
    "|",
    "-",
    "<",
    ">",
    "</",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "\n",
    "eyJ",
    "Bearer ",
    "4111",
    "12",
    "sk-",
    "-----BEGIN PRIVATE KEY-----",
    "cookie",
    "[masked:",
    "a",
    "Qm7xK2pLw9Zr",
    "curl -u ",
    "reset",
    "Dear ",
    "Ada",
    " Street",
    "born ",
    "Feb",
    "DE89",
    "mail.com",
    "phone",
    "Tavinym",
    "**",
    "Straße",
];

#[test]
fn any_text_stays_json_and_keeps_no_secret() {
    const SECRET: &str = "Zq7-hunter2-Xy";
    let mut random = Rng::with_seed(5);
    let rounds = std::env::var("MASKING_ROUNDS").map_or(30, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut masker = Masker::new([3; 16]);
        masker.recall(&[(7, 1), (70, 2)]);
        let mut gate = masker.gate(GateOptions { review: true, mask: vec!["12".into()], ..GateOptions::default() });
        for _ in 0..100 {
            let mut text = || (0..random.usize(..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect::<String>();
            let field = ["address", "dob", "phone", "surname", "iban", "token"][text().len() % 6];
            let value = json!({ text(): text(), field: text(), "password": SECRET, "echo": text() + SECRET + &text() })
                .to_string();
            let cleared = gate.json(&value);
            assert!(json::check(&cleared).is_ok() && !cleared.contains(SECRET), "{value} gave {cleared}");
            assert!(stand_ins(&cleared).all(|range| cleared.get(range).is_some()));
            // A body may end anywhere.
            gate.json(json::prefix(&value, random.usize(..value.len())));
        }
    }
}

#[test]
fn many_tokens_with_one_header_are_each_masked_and_known() {
    let header = format!("eyJ{}", "hbGciOiJSUzI1NiIs".repeat(5));
    let tokens: Vec<_> = (0..20_000).map(|number| format!("{header}.eyJzdWIiOi{number}.c2lnbmF0dXJl")).collect();
    let mut masker = Masker::new([3; 16]);
    let masked = masker.mask_value(&json!(tokens), &mut Scope::default());
    assert_eq!(masked, tokens.iter().map(|token| masker.placeholder(token)).collect::<Value>());
}

#[test]
fn a_private_key_is_masked_wherever_its_text_ends() {
    let key = r#"{"kty":"OKP","d":"Zr7LmX0p8Hq2Tn4Vb6Kc","kid":"é1","key_ops":["sign"]}"#;
    for length in 0..=key.len() {
        let masked = Masker::new([3; 16]).mask_json(json::prefix(key, length), &mut Scope::default());
        assert!(!masked.contains("Zr7LmX0p"), "{masked}");
    }
}
