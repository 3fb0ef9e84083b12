use machvive_schema::{CompiledSchema, fits_format, matches_pattern};
use serde_json::json;

#[test]
fn patterns_that_need_no_u_flag_are_checked() {
    let cases = [
        (r"^[\w-.]+$", "a-b.c", "a/b"),
        (r"^[+-\d]{2}$", "-1", ",1"),
        (r"^\_\-\ \é\q$", "_- éq", "_"),
        (r"^{id}]$", "{id}]", "id"),
        (r"^a{,2}$", "a{,2}", "aa"),
        (r"^[\101\s-z]\xZ$", "AxZ", "bxZ"),
    ];
    for (pattern, accepted, refused) in cases {
        let schema = json!({"properties": {"pattern": {"pattern": pattern}, "n": {"maximum": 1}}});
        let schema = CompiledSchema::new(&schema.to_string()).expect(pattern);
        assert_eq!(schema.check(&json!({"pattern": accepted})), [], "{pattern}");
        let broken = schema.check(&json!({"pattern": refused, "n": 2}));
        assert_eq!(broken.len(), 2, "{pattern}");
        assert!(broken.iter().any(|rule| rule.message == format!("Must match the pattern {pattern}")), "{broken:?}");
        assert!(matches_pattern(pattern, accepted) && !matches_pattern(pattern, refused), "{pattern}");
    }
}

#[test]
fn so_are_the_patterns_of_property_names() {
    let schema = json!({"patternProperties": {r"^[\w-.]+$": {"type": "integer"}}, "additionalProperties": false});
    let schema = CompiledSchema::new(&schema.to_string()).unwrap();
    assert_eq!(schema.check(&json!({"a.b": 1})), []);
    assert_eq!(schema.check(&json!({"a.b": "1", "a/b": 1})).len(), 2);
}

#[test]
fn a_pattern_that_javascript_refuses_is_malformed() {
    for pattern in ["(", "[z-a]", "a\\"] {
        assert!(CompiledSchema::new(&json!({"pattern": pattern}).to_string()).is_err(), "{pattern}");
    }
}

#[test]
fn formats_are_told_apart_from_rules() {
    assert!(fits_format("date", "2028-02-29") && fits_format("made-up", "x") && fits_format("^[0-9]+$", "12"));
    assert!(
        !fits_format("date", "2027-02-31") && !fits_format("date-time", "tomorrow") && !fits_format("^[0-9]+$", "a")
    );
    assert_eq!(CompiledSchema::new(r#"{"format": "date"}"#).unwrap().check(&json!("2027-02-31")), []);
}
