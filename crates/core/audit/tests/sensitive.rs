use machvive_audit::Sensitive::{self, Personal, Secret};
use serde_json::json;

#[test]
fn a_field_is_secret_where_the_log_would_mask_it() {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let cases = [
        ("password", &text, Some(Secret)),
        ("access_token", &text, Some(Secret)),
        ("sessionId", &text, Some(Secret)),
        ("cookie", &text, Some(Secret)),
        ("pin", &number, Some(Secret)),
        ("apiKeys", &json!({ "type": "array", "items": text }), Some(Secret)),
        ("credentials", &json!({ "type": "object" }), Some(Secret)),
        ("word", &json!({ "format": "password" }), Some(Secret)),
        ("contact", &json!({ "format": "email" }), Some(Personal)),
        ("birthDate", &json!({ "format": "date" }), Some(Personal)),
        ("cookie_lifetime", &text, None),
        ("passwordLastUpdated", &text, None),
        ("nextPageToken", &text, None),
        ("cookies", &number, None),
        ("sessionId", &number, None),
        ("secret", &json!({ "type": ["boolean", "null"] }), None),
        ("authorization", &json!({ "type": "string", "format": "uri" }), None),
        ("authentication", &json!({ "items": { "enum": ["basic", "oauth"] } }), None),
        ("secrets", &json!({ "items": { "properties": { "name": text } } }), None),
    ];
    for (name, schema, expected) in cases {
        assert_eq!(Sensitive::of_field(name, schema), expected, "{name}: {schema}");
    }
}
