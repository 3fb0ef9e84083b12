use expect_test::expect_file;
use machvive_model::*;

#[test]
fn generated_typescript_is_current() {
    let module = Declarations::default()
        .import(&["ConsoleLine", "Dialog", "Gesture", "Landing", "RecordedRequest", "Target", "Thrown"], "model")
        .with::<Observation>()
        .with::<NavigationKind>()
        .with::<TextChange>()
        .with::<ShownText>()
        .with::<RemovedText>()
        .with::<Watch>()
        .with::<Miss>()
        .with::<Aim>()
        .constant("FULL_WATCH", machvive_flow::Timeline::default().watch());
    expect_file!["../../../../js/generated/flow.ts"].assert_eq(&module.to_string());
}
