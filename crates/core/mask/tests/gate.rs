use machvive_mask::{Gate, GateOptions, Masker, People, Personal, Scope, is_placeholder, is_stand_in, stand_ins};
use machvive_model::{Action, Effects, Recording};
use serde_json::{Value, json};

fn gate(options: GateOptions) -> Gate {
    Masker::new([3; 16]).gate(options)
}

fn cleared(value: &Value) -> Value {
    gate(GateOptions::default()).value(value.clone()).into_inner()
}

fn person() -> Value {
    json!({
        "name": "Ada Lovelace", "email": "ada@mail.com", "phone": "+44 20 7946 0958", "street": "221B Baker Street",
        "dateOfBirth": "1985-12-10", "passport": "X1234567Z", "iban": "DE89 3704 0044 0532 0130 00",
    })
}

#[test]
fn a_stand_in_keeps_its_format_and_is_known_again() {
    let layout = |text: &str| text.replace(|ch: char| ch.is_ascii_alphanumeric(), "x");
    let (real, made) = (person(), cleared(&person()));
    for (name, stand_in) in made.as_object().unwrap() {
        let stand_in = stand_in.as_str().unwrap();
        assert!(is_stand_in(stand_in) && !is_stand_in(real[name].as_str().unwrap()), "{stand_in}");
        let sentence = format!("It is {stand_in}, they said");
        assert_eq!(stand_ins(&sentence).map(|range| &sentence[range]).collect::<Vec<_>>(), [stand_in]);
    }
    for name in ["phone", "dateOfBirth", "passport", "iban"] {
        assert_eq!(layout(made[name].as_str().unwrap()), layout(real[name].as_str().unwrap()));
    }
    let iban = made["iban"].as_str().unwrap().replace(' ', "");
    let rearranged: u128 = format!("{}1314{}", &iban[4..], &iban[2..4]).parse().unwrap();
    assert_eq!(rearranged % 97, 1);
    assert_eq!(Masker::new([4; 16]).gate(GateOptions::default()).value(made.clone()).into_inner(), made);
}

#[test]
fn a_value_has_one_stand_in_however_it_is_written() {
    let made = cleared(&json!({
        "greeting": "A table for Ada Lovelace, 020 7946 0958",
        "link": "/thanks?who=Ada+Lovelace&to=ADA%40mail.com",
        "guest": person(),
        "lastName": "LOVELACE",
        "other": { "firstName": "Rose", "lastName": "Green", "order": "Green tea" },
    }));
    let [name, email, phone] = ["name", "email", "phone"].map(|key| made["guest"][key].as_str().unwrap());
    assert_eq!(made["greeting"], format!("A table for {name}, 0{}", &phone[4..]));
    assert_eq!(made["link"], format!("/thanks?who={}&to={}", name.replace(' ', "+"), email.replace('@', "%40")));
    assert!(name.to_uppercase().ends_with(made["lastName"].as_str().unwrap()));
    assert_eq!(made["other"]["order"], "Green tea");
}

#[test]
fn different_people_get_different_stand_ins() {
    let letters = |number: u32| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let people = (1000..2000)
        .map(|number| json!({ "surname": format!("Mc{}", letters(number)), "phone": format!("+1 202 701 {number}") }));
    let made = cleared(&people.collect());
    for key in ["surname", "phone"] {
        let distinct: std::collections::HashSet<_> =
            made.as_array().unwrap().iter().map(|person| &person[key]).collect();
        assert_eq!(distinct.len(), 1000, "{key}");
    }
}

#[test]
fn personal_data_can_be_kept_and_secrets_cannot() {
    let mut gate = gate(GateOptions { personal: Personal::Keep, ..GateOptions::default() });
    let value = gate.value(json!({ "guest": person(), "password": "hunter2!" }));
    assert!(value["guest"] == person() && is_placeholder(value["password"].as_str().unwrap()));
}

#[test]
fn a_revealing_gate_puts_the_values_back() {
    let mut gate = gate(GateOptions::default()).revealing();
    let value = json!({ "guest": person(), "password": "hunter2!" });
    let made = gate.value(value.clone()).to_string();
    assert_eq!(gate.reveal(&made), value.to_string());
}

#[test]
fn the_review_says_what_was_done_and_what_was_kept() {
    const KEPT: &str = "8Hq2Zr7LmX0pVt7YbN4k";
    let file = json!({ "note": format!("See {KEPT}"), "entries": [
        { "tool": "sign_in", "params": { "user": { "email": "ada@mail.com", "password": "hunter2!" } }, "error": "Not hunter2!" },
        { "tool": "share", "result": { "handle": KEPT, "to": "ada@mail.com" } },
    ] });
    let review = |mask| {
        let mut gate = gate(GateOptions { review: true, mask, ..GateOptions::default() });
        let text = serde_json::to_string(&gate.recording(Recording::parse(&file.to_string()).unwrap())).unwrap();
        (gate.review(), text)
    };
    let (first, _) = review(vec![]);
    let lines: Vec<_> = [&first.masked, &first.replaced, &first.kept]
        .into_iter()
        .flatten()
        .map(|item| format!("{} | {} | {}", item.why, item.place, item.count))
        .collect();
    assert_eq!(
        lines,
        [
            "Its field is named \"password\" | sign_in, params, user.password | 2",
            "An e-mail address | sign_in, params, user.email | 2",
            "It looks random, but nothing says that it is a secret | share, result, handle | 2",
        ]
    );
    let (second, text) = review(vec![first.kept[0].value.clone()]);
    assert!(!text.contains(KEPT) && second.kept.is_empty());
    assert_eq!(second.masked[1].why, "You chose to mask it");
}

#[test]
fn a_control_says_whether_what_was_typed_is_secret() {
    let cases = [
        (json!({ "input": { "type": "password" } }), "required", true),
        (json!({ "input": { "autocomplete": "one-time-code" } }), "12", true),
        (json!({ "label": "Password (8 characters or more)" }), "sunshine", true),
        (json!({ "label": "Enter the 6-digit code we sent you" }), "482913", true),
        (json!({ "input": { "name": "user[pin]" } }), "4821", true),
        (json!({ "label": "Password hint" }), "first pet", false),
        (json!({ "label": "Promo code" }), "SAVE20", false),
        (json!({ "input": { "name": "login" } }), "ada99", false),
    ];
    for (mut target, value, is_secret) in cases {
        target["css"] = json!(["input"]);
        let action = json!({ "id": "1", "startedAt": "2027-01-04T10:00:00Z", "url": "/", "action": "edit", "target": target, "value": value });
        let mut action: Action = serde_json::from_value(action).unwrap();
        Masker::new([3; 16]).mask_action(&mut action);
        assert_eq!(is_placeholder(json!(action)["value"].as_str().unwrap()), is_secret, "{target}");
    }
}

#[test]
fn a_body_is_masked_as_json_as_a_form_or_cut_short() {
    let cases = [
        ("application/json", r#"{"pin":4821,"n":1.0}"#, false, r#"{"pin":"X","n":1.0}"#),
        ("application/json", r#"{"a":[{"pin":"4821"#, true, r#"{"a":[{"pin":"X"#),
        ("application/json", r#"{"pin":"4821","b"#, true, r#"{"pin":"X","b"#),
        ("application/x-www-form-urlencoded", "pin=4821&q=a+b", false, "pin=X&q=a+b"),
        ("text/plain", "Your PIN is 4821", true, "Your PIN is X"),
    ];
    for (kind, text, cut, expected) in cases {
        let request =
            json!({ "method": "POST", "url": "/", "sent": { "contentType": kind, "text": text, "cut": cut } });
        let mut effects: Effects = serde_json::from_value(json!({ "requests": [request] })).unwrap();
        let mut masker = Masker::new([3; 16]);
        for _ in 0..2 {
            masker.mask_effects(&mut effects, &mut Scope::default());
            assert_eq!(
                json!(effects)["requests"][0]["sent"]["text"],
                expected.replace('X', &masker.placeholder("4821"))
            );
        }
    }
}

#[test]
fn a_known_name_is_replaced_in_a_note_in_any_case() {
    let entry = json!({ "tool": "book", "params": { "fullName": "Marisol Quenneville" }, "note": "Ask marisol" });
    let mut gate = Masker::new([5; 16]).gate(GateOptions::default());
    gate.learn_entry("book", &entry.to_string());
    assert!(!gate.entry("book", &entry.to_string()).to_lowercase().contains("marisol"));
}

#[test]
fn the_beginning_of_a_known_value_becomes_its_stand_in() {
    let searches = ["/find?q=Ada Lov", "/find?q=Ada%20Lovel&page=1", "/find?q=ada+lovel", "No results for Ada Lovela."];
    let harmless = ["Love", "Ada is here", "221", "1985", "ada", "/find?q=Lov", "DE89", "1985-12-1", "+44 20"];
    let made = cleared(&json!({
        "searches": searches, "others": ["ada@mai", "221B Baker Stre", "X1234567"], "harmless": harmless, "guest": person(),
    }));
    let guest = |key: &str| made["guest"][key].as_str().unwrap();
    let (first, last) = guest("name").split_once(' ').unwrap();
    let expected = [
        format!("/find?q={first} {last}"),
        format!("/find?q={first}%20{last}&page=1"),
        format!("/find?q={first}+{last}").to_lowercase(),
        format!("No results for {first} {last}."),
    ];
    assert_eq!(made["searches"], json!(expected));
    assert_eq!(made["others"], json!(["email", "street", "passport"].map(guest)));
    assert_eq!(made["harmless"], json!(harmless.map(|text| text.replace("Ada", first))));
}

#[test]
fn what_a_page_sends_while_personal_data_is_typed_is_replaced() {
    for (name, typed) in [("lastName", "Quenneville"), ("email", "marisol.q@mail.com")] {
        let requests = (3..typed.len()).map(|end| {
            let sent =
                json!({ "contentType": "application/json", "text": json!({ "term": typed[..end] }).to_string() });
            json!({ "method": "POST", "url": format!("/find?q={}&lang=ma", &typed[..end]), "sent": sent })
        });
        let action = json!({
            "id": "1", "startedAt": "2027-01-04T10:00:00Z", "url": "/", "action": "edit", "value": typed,
            "target": { "css": ["input"], "input": { "name": name } }, "effects": { "requests": requests.collect::<Value>() },
        });
        let flow =
            json!({ "id": "f", "startedAt": "2027-01-04T10:00:00Z", "start": { "url": "/" }, "actions": [action] });
        let file = Recording::parse(&json!({ "entries": [], "flows": [flow] }).to_string()).unwrap();
        let made = json!(gate(GateOptions::default()).recording(file));
        let action = &made["flows"][0]["actions"][0];
        assert!(!made.to_string().contains(&typed[..3]), "{made}");
        assert_eq!(
            action["effects"]["requests"][1]["url"],
            format!("/find?q={}&lang=ma", action["value"].as_str().unwrap())
        );
    }
}

#[test]
fn a_real_value_that_was_given_for_its_stand_in_is_replaced_where_it_is_mentioned() {
    let (real, made) = (person(), cleared(&person()));
    for (name, value) in real.as_object().unwrap() {
        let (mut people, value) = (People::default(), value.as_str().unwrap());
        people.add(made[name].as_str().unwrap(), value);
        let mut gate = gate(GateOptions::default());
        gate.learn_people(&people);
        assert_eq!(*gate.text(&format!("Not {value}!")), format!("Not {}!", made[name].as_str().unwrap()));
    }
}

#[test]
fn an_order_number_is_no_phone() {
    let order = json!({ "orderNumber": "415-555-0199", "trackingNo": "020 7946 0958" });
    assert_eq!(cleared(&order), order);
}
