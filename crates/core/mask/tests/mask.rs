use machvive_mask::{Masker, Scope, is_placeholder, placeholders};
use serde_json::{Value, json};

const SECRET: &str = "Zq7-hunter2-Xy";
const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2lnbmF0dXJlLW9mLWEtdGVzdA";

fn masker() -> Masker {
    Masker::new([3; 16])
}

fn masked(value: &Value) -> Value {
    masker().mask_value(value, &mut Scope::default())
}

fn is_masked(value: &Value) -> bool {
    value.as_str().is_some_and(is_placeholder)
}

#[test]
fn a_secret_is_known_by_whole_words_of_its_name() {
    let secret = "password PASSWORD newPassword user_password pass-phrase client_secret token accessToken X-API-Key apikey \
        Authorization cookie Set-Cookie cardNumber card_number cvv CVV2 ssn socialSecurityNumber refresh_token privateKey";
    for name in secret.split_whitespace() {
        assert!(is_masked(&masked(&json!({ name: SECRET }))[name]), "{name}");
    }
    for name in "author max_tokens tokenCount secretary passenger compass keyboard cookiePolicy discard".split(' ') {
        assert_eq!(masked(&json!({ name: SECRET }))[name], SECRET, "{name}");
    }
}

#[test]
fn a_secret_is_masked_whatever_its_type_or_place() {
    let cases = [
        json!({ "cvv": 7319 }),
        json!({ "credentials": { "user": "ada", "more": ["7319"] } }),
        json!({ "passwords": ["7319", "other"] }),
        json!({ "headers": [["Authorization", "7319"]] }),
        json!({ "headers": [{ "name": "Cookie", "value": "id=7319" }] }),
        json!({ "content": [{ "type": "text", "text": "{\"token\": \"7319\"}" }] }),
        json!({ "text": json!({ "inner": json!({ "password": "7319" }).to_string() }).to_string() }),
        json!("Sign-in failed for {\"password\":\"7319\"} at line 3"),
        json!("https://shop.test/reset?user=ada&token=7319#top"),
        json!("postgres://ada:7319@db.test/shop"),
        json!("password: 7319x, try again"),
    ];
    for case in cases {
        let text = masked(&case).to_string();
        assert!(!text.contains("7319") && placeholders(&text).next().is_some(), "{case} gave {text}");
    }
    let escaped_name = masker().mask_json(r#"{"pass\u0077ord":"7319"}"#, &mut Scope::default()).into_owned();
    assert!(!escaped_name.contains("7319"), "{escaped_name}");
}

#[test]
fn a_secret_is_known_by_its_shape() {
    let key = ["sk", "live", "a1B2c3D4e5F6g7H8i9J0"].join("_");
    let github = ["ghp", &"a1B2c3".repeat(6)].join("_");
    for secret in [JWT, &key, &github, "4111111111111111", "4111 1111 1111 1111", "3782-822463-10005"] {
        let text = masked(&json!({ "note": format!("Use {secret}, please.") }))["note"].as_str().unwrap().to_owned();
        let place = placeholders(&text).next().unwrap_or_else(|| panic!("{secret} gave {text}"));
        assert_eq!([&text[..place.start], &text[place.end..]], ["Use ", ", please."]);
    }
    assert!(is_masked(&masked(&json!(4_111_111_111_111_111_u64))));
    assert!(masked(&json!("Bearer a1b2c3d4e5")).as_str().unwrap().starts_with("Bearer [masked:"));
}

#[test]
fn ordinary_values_are_left_alone() {
    let ordinary = json!([
        "4111111111111112", "1234567812345670", 1_700_000_000_000_u64, 0.411_111_111_111_111_1, "sk-learn is a library",
        "the bearer of this letter", "The password is required", "token: expired", "550e8400-e29b-41d4-a716-446655440000",
        "https://shop.test/?q=tea&page=2", { "password": null, "hasToken": true, "token": "" }, "ada@shop.test",
    ]);
    assert_eq!(masked(&ordinary), ordinary);
}

#[test]
fn a_schema_marks_secrets() {
    let schema = json!({
        "properties": { "word": { "format": "password" }, "deep": { "properties": { "code": { "$ref": "#/$defs/hidden" } } } },
        "$defs": { "hidden": { "anyOf": [{ "writeOnly": true }] } },
    });
    let params = json!({ "word": "one", "deep": { "code": 2 }, "open": "three" });
    let params = masker().mask_value(&params, &mut Scope::for_schema(&schema.to_string()));
    assert!(is_masked(&params["word"]) && is_masked(&params["deep"]["code"]), "{params}");
    assert_eq!(params["open"], "three");

    for (reference, name) in [("#hidden", "$anchor"), ("hidden", "$id")] {
        let hidden = json!({ name: "hidden", "writeOnly": true, "default": SECRET });
        let schema = json!({ "properties": { "word": { "$ref": reference } }, "$defs": { "hidden": hidden } });
        let descriptor = json!({ "inputSchema": schema, "outputSchema": schema }).to_string();
        let (mut masker, mut call) = (masker(), Scope::for_descriptor(&descriptor));
        assert!(is_masked(&masker.mask_value(&json!({ "word": "one" }), &mut call)["word"]), "{name}");
        assert!(is_masked(&masker.mask_value(&json!({ "word": "two" }), &mut call)["word"]), "{name}");
        assert!(!masker.mask_descriptor(&descriptor).contains(SECRET));
    }
}

#[test]
fn an_echo_is_masked_and_a_short_one_only_as_a_whole_value() {
    let (mut masker, mut call) = (masker(), Scope::default());
    let params = masker.mask_value(&json!({ "password": "p@ss \"word\"", "cvv": "123" }), &mut call);
    let (long, short) = (params["password"].as_str().unwrap(), &params["cvv"]);
    let result = json!(["Bad p@ss \"word\"!", "/in?x=p%40ss%20%22word%22", "123", 123, "Order 1234 of 123 items"]);
    let expected = json!([format!("Bad {long}!"), format!("/in?x={long}"), short, 123, "Order 1234 of 123 items"]);
    assert_eq!(masker.mask_value(&result, &mut call), expected);
    assert_eq!(masker.mask_value(&json!("123"), &mut Scope::default()), "123");
}

#[test]
fn equal_secrets_get_equal_placeholders_under_one_key_only() {
    let value = masked(&json!({ "token": SECRET, "password": SECRET, "secret": "another one" }));
    assert_eq!(value["token"], value["password"]);
    assert_ne!(value["token"], value["secret"]);
    assert_ne!(value["token"], Masker::new([4; 16]).placeholder(SECRET));
    assert_eq!(masked(&value), value);
}

#[test]
fn names_can_be_added_and_exempted() {
    let mut masker = masker();
    masker.configure(&["member number".into()], &["gameToken".into()]);
    let value = json!({ "clubMemberNumber": "one", "game_token": "tw0-Xy", "token": "thr33-Xy" });
    let value = masker.mask_value(&value, &mut Scope::default());
    assert!(is_masked(&value["clubMemberNumber"]) && is_masked(&value["token"]));
    assert_eq!(value["game_token"], "tw0-Xy");
}

#[test]
fn a_schema_keeps_no_value_of_a_secret() {
    let password = json!({ "type": "string", "format": "password", "default": SECRET });
    let schemas = [
        json!({ "properties": { "password": { "default": SECRET } } }),
        json!({ "properties": { "apiKey": { "anyOf": [{ "const": SECRET }, { "enum": [SECRET] }] } } }),
        json!({ "properties": { "word": password } }),
        json!({ "properties": { "word": { "examples": [SECRET], "writeOnly": true } } }),
        json!({ "properties": { "word": { "writeOnly": true } }, "examples": [{ "word": SECRET }] }),
        json!({ "properties": { "login": { "default": { "user": "ada", "password": SECRET } } } }),
        json!({ "properties": { "credentials": { "properties": { "user": { "example": SECRET } } } } }),
        json!({ "$defs": { "Key": { "default": SECRET } }, "properties": { "token": { "$ref": "#/$defs/Key" } } }),
        json!({ "$defs": { "default": password }, "properties": { "word": { "$ref": "#/$defs/default" } } }),
        json!({ "properties": { "memberNumber": { "default": SECRET } } }),
    ];
    let mut masker = masker();
    masker.configure(&["member number".into()], &[]);
    for schema in schemas {
        let descriptor = json!({ "name": "sign_in", "inputSchema": schema }).to_string();
        assert_eq!(masker.mask_descriptor(&descriptor), descriptor.replace(SECRET, &masker.placeholder(SECRET)));
    }
    assert_eq!(masker.learnt(), 0);

    let harmless = json!({ "inputSchema": { "required": ["password"], "properties": {
        "password": { "type": "string", "title": "Password", "minLength": 8, "default": "" },
        "default": { "type": "string" },
        "size": { "enum": ["small", "large"], "default": "small" },
    } } });
    assert_eq!(masker.mask_descriptor(&harmless.to_string()), harmless.to_string());
}
