use machvive_mask::{Masker, Scope};
use serde_json::{Value, json};

fn masker() -> Masker {
    Masker::new([3; 16])
}

/// The masked params and outcome of one call.
fn call(masker: &mut Masker, params: &Value, outcome: &Value) -> [Value; 2] {
    let mut scope = Scope::default();
    [params, outcome].map(|value| masker.mask_value(value, &mut scope))
}

#[test]
fn a_common_secret_echoes_only_in_its_own_calls_text() {
    let mut masker = masker();
    let outcome = json!({ "error": "Wrong password admin", "username": "admin", "next": "/admin/users" });
    let [params, masked] = call(&mut masker, &json!({ "password": "admin" }), &outcome);
    let hidden = params["password"].as_str().unwrap();
    assert_eq!(
        masked,
        json!({ "error": format!("Wrong password {hidden}"), "username": "admin", "next": "/admin/users" })
    );
    assert_eq!(call(&mut masker, &json!({}), &json!("Ask an admin"))[1], "Ask an admin");
    assert!(!masker.wants_rescan() && masker.fingerprints().is_empty());
}

#[test]
fn a_false_or_common_secret_does_not_spread() {
    let cases = [
        (json!({ "credentials": "include" }), json!("Prices include VAT")),
        (json!({ "nextPageToken": "2" }), json!({ "total": 2 })),
        (json!({ "password": "1234" }), json!({ "productId": 1234, "sku": "1234" })),
        (json!({ "password": "123456" }), json!({ "productId": 123_456 })),
        (json!({ "password": "password" }), json!({ "current_password": true })),
        (json!({ "password": "two_factor_enabled" }), json!({ "two_factor_enabled": true })),
    ];
    for (params, result) in cases {
        assert_eq!(call(&mut masker(), &params, &result)[1], result, "{params}");
    }
}

#[test]
fn a_likely_secret_is_masked_in_its_own_call_alone() {
    let (mut masker, key) = (masker(), "8Hq2Zr7LmX0pVt7YbN4kWs19");
    let [_, result] = call(&mut masker, &json!({ "key": key }), &json!(format!("Saved {key}")));
    assert!(!result.to_string().contains(key));
    assert_eq!(call(&mut masker, &json!({}), &json!({ "row": key }))[1]["row"], key);
}

#[test]
fn another_page_knows_a_secret_from_its_fingerprint() {
    let secrets = ["d14Ng3Ct00OpSa35", "Tr0ub4dor&3x", "#aB3/x9+Qw==", "Пароль2027", "bluefalcon", "482913"];
    let mut first = masker();
    secrets.iter().for_each(|secret| first.learn(secret));
    first.learn("velvet otter climbs 9");
    first.learn("open \"sesame\" now");
    let recalling = || {
        let mut next = masker();
        next.recall(&first.clone().fingerprints());
        next
    };
    for secret in secrets {
        for text in ["Lost X today", "X", "(X).", "a\nX\nb", "id:X;"] {
            let masked = recalling().mask_text(&text.replace('X', secret), &mut Scope::default());
            assert_eq!(masked, text.replace('X', &first.placeholder(secret)));
        }
    }
    let in_result = json!({ "rows": [{ "note": "It was velvet otter climbs 9, I think" }] });
    let quoted = json!({ "rows": ["They said open \"sesame\" now, twice"] });
    for value in
        [in_result, quoted, json!({ "said": "open \"sesame\" now" }), json!("/in?x=Tr0ub4dor%263x"), json!([482_913])]
    {
        assert!(recalling().mask_value(&value, &mut Scope::default()).to_string().contains("[masked:"), "{value}");
    }
}

#[test]
fn the_key_of_version_0_1_0_gives_the_same_placeholders() {
    let storage = include_str!("../../../../tests/fixtures/storage-1.json");
    let item = storage.split("machvive-webmcp-masking\": \"").nth(1).unwrap();
    let numbers: Vec<_> = item.split(' ').map_while(|number| u64::from_str_radix(number, 36).ok()).collect();
    let mut masker = Masker::new((u128::from(numbers[0]) << 64 | u128::from(numbers[1])).to_le_bytes());
    masker.recall(&[(numbers[3] as usize, numbers[4])]);
    let masked = masker.mask_text("It refused correct horse.", &mut Scope::default());
    assert_eq!(masked, format!("It refused [masked:{:012x}].", numbers[4]));
}

/// `Tr0ub4dor&3x>>?z` after `ada:`, `ada1:` and `ada12:`, which are its three alignments, and with nothing around it.
const IN_BASE64: [&str; 6] = [
    "YWRhOlRyMHViNGRvciYzeD4+P3o=",
    "YWRhMTpUcjB1YjRkb3ImM3g+Pj96",
    "YWRhMTI6VHIwdWI0ZG9yJjN4Pj4/eg==",
    "YWRhOlRyMHViNGRvciYzeD4-P3o",
    "YWRhMTI6VHIwdWI0ZG9yJjN4Pj4_eg",
    "VHIwdWI0ZG9yJjN4Pj4/eg==",
];

#[test]
fn a_secret_is_known_in_base64_on_this_page_and_the_next() {
    let mut first = masker();
    first.learn("Tr0ub4dor&3x>>?z");
    for encoded in IN_BASE64 {
        let mut next = masker();
        next.recall(&first.clone().fingerprints());
        for masker in [&mut first, &mut next] {
            let masked = masker.mask_text(&format!("Refused {encoded} today"), &mut Scope::default());
            assert_eq!(masked, format!("Refused {} today", masker.placeholder(encoded)));
        }
    }
    let harmless = json!({ "note": "YWRhOlRoZSBxdWljayBicm93biBmb3g=" });
    assert_eq!(first.mask_value(&harmless, &mut Scope::default()), harmless);
}

#[test]
fn base64_takes_no_room_from_older_secrets() {
    let (mut masker, token) = (masker(), |number| format!("k{number}x8Hq2Zr7LmX0p"));
    for number in 0..8000 {
        call(&mut masker, &json!({ "token": token(number) }), &json!("Done"));
    }
    assert_eq!(masker.mask_text(&token(0), &mut Scope::default()), masker.placeholder(&token(0)));
}
