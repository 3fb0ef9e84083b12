use machvive_model::{ReadError, Recording, Time, html_embed};

const FILE: &str = r#"{"version": 1, "entries": [{"id": "a", "tool": "look", "params": {"q": "</script> é"}}]}"#;

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Recording::parse(FILE).unwrap();
    assert_eq!(clean.entries[0].params()["q"], "</script> é");
    let saved = [
        format!("\u{feff}{FILE}\r\n"),
        FILE.replace(", ", ",\r\n\t"),
        FILE.replace('é', "\\u00e9").replace("\"tool\"", "\"\\u0074ool\""),
        r#"{"entries": [{"params": {"q": "</script> é"}, "tool": "look", "id": "a"}], "version": 1.0}"#.to_owned(),
        format!("<!doctype html><p>A report</p>{}", html_embed(FILE)),
        format!("```json\n{FILE}\n```\n"),
        format!("It fails:\r\n\r\n```\r\nTypeError\r\n```\r\n\r\n~~~\r\n{FILE}\r\n~~~"),
    ];
    for text in saved {
        assert_eq!(Recording::parse(&text).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let deep = format!(r#"[{{"tool": "a", "params": {}{}}}]"#, "[".repeat(100_000), "]".repeat(100_000));
    let cases = [
        ("", "empty"),
        (r#"{"name": "shop", "version": "1.2.0"}"#, "no \"entries\" list"),
        (&FILE[..50], "not valid JSON"),
        (&format!("{FILE}{FILE}"), "not valid JSON"),
        (r#"{"version": 2, "entries": []}"#, "version 2"),
        (r#"[{"tool": "a"}, {"name": "b"}]"#, "entry 2 has no \"tool\""),
        (r#"[{"tool": "a", "startedAt": "01/02/2026"}]"#, "startedAt"),
        (r#"[{"tool": "a", "startedAt": "2026-02-30T00:00:00Z"}]"#, "startedAt"),
        ("<html></html>", "HTML page"),
        (&deep, "128 levels"),
    ];
    for (text, cause) in cases {
        let message = Recording::parse(text).map_err(|error: ReadError| error.to_string()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_time_reads_back_as_it_was_written() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let ms = random.i64(0..253_402_200_000_000);
        assert_eq!(Time::from_millis(ms).to_string().parse().ok(), Some(Time::from_millis(ms)));
    }
}

#[test]
fn a_stored_recording_opens_whole_and_fits_the_published_schema() {
    let schema = serde_json::from_str(include_str!("../../../../docs/recording.schema.json")).unwrap();
    let in_manual =
        include_str!("../../../../docs/formats.md").split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    for text in [include_str!("../../../../tests/fixtures/recording-1.json"), in_manual] {
        let stored: serde_json::Value = serde_json::from_str(text).unwrap();
        jsonschema::validate(&schema, &stored).unwrap();
        let read = serde_json::to_value(Recording::parse(text).unwrap()).unwrap();
        assert!(jsonschema::is_valid(&serde_json::json!({ "const": stored }), &read), "{read}");
    }
}
