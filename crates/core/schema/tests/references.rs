use machvive_schema::{References, SecretMarks};
use serde_json::json;

#[test]
fn a_reference_leads_by_pointer_anchor_and_id() {
    let schema = json!({
        "$id": "https://shop.test/schemas/order.json",
        "$defs": {
            "a/b c": {},
            "anchored": { "$anchor": "here" },
            "old": { "$id": "#old" },
            "address": { "$id": "parts/address.json", "$defs": { "zip": { "$anchor": "here" } } },
            "urn": { "$id": "urn:shop:card" },
            "data": { "const": { "$anchor": "data" } },
        },
        "properties": { "default": { "$anchor": "named" } },
    });
    let cases = [
        ("", "#", Some("")),
        ("", "#/$defs/a~1b%20c", Some("/$defs/a~1b c")),
        ("", "#here", Some("/$defs/anchored")),
        ("", "#old", Some("/$defs/old")),
        ("", "#named", Some("/properties/default")),
        ("", "urn:shop:card", Some("/$defs/urn")),
        ("", "./parts/address.json", Some("/$defs/address")),
        ("", "/schemas/parts/address.json#/$defs/zip", Some("/$defs/address/$defs/zip")),
        ("", "https://shop.test/schemas/parts/address.json#here", Some("/$defs/address/$defs/zip")),
        ("/$defs/address/properties/zip", "#here", Some("/$defs/address/$defs/zip")),
        ("/$defs/address", "../order.json#here", Some("/$defs/anchored")),
        ("/$defs/address", "#/$defs/urn", Some("/$defs/urn")),
        ("", "#data", None),
        ("", "#/$defs/missing", None),
        ("", "https://other.test/order.json", None),
    ];
    let references = References::new(&schema);
    for (from, reference, target) in cases {
        assert_eq!(references.resolve(from, reference).map(|(at, _)| at).as_deref(), target, "{reference} from {from}");
    }
}

#[test]
fn a_secret_mark_is_found_through_every_kind_of_reference() {
    let schema = json!({
        "properties": {
            "byPointer": { "$ref": "#/$defs/word" },
            "byAnchor": { "$ref": "#word" },
            "byId": { "anyOf": [{ "type": "null" }, { "$ref": "code.json" }] },
            "list": { "items": { "format": "password" } },
            "inLoop": { "$ref": "#/$defs/loop" },
            "open": { "$ref": "#/properties/open" },
        },
        "$defs": {
            "word": { "$anchor": "word", "writeOnly": true },
            "code": { "$id": "code.json", "format": "password" },
            "loop": { "allOf": [{ "$ref": "#/properties/inLoop" }, { "$ref": "#word" }] },
        },
    });
    assert_eq!(SecretMarks::new(&schema).property_names(), ["byPointer", "byAnchor", "byId", "list", "inLoop"]);
}
