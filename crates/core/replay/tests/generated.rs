use expect_test::expect_file;
use machvive_model::Declarations;
use machvive_model::replay::*;

#[test]
fn generated_typescript_is_current() {
    let module = Declarations::default()
        .import(&["Effects"], "model")
        .constant("FRAME_REPLAY_KEY", FRAME_REPLAY_KEY)
        .constant("REPLAY_KEY", REPLAY_KEY)
        .constant("REPLAY_MARK", machvive_replay::REPLAY_MARK)
        .constant("REPLAY_STORAGE_KEY", REPLAY_STORAGE_KEY)
        .with::<Report>()
        .with::<Outcome>()
        .with::<Summary>()
        .with::<StepHeading>()
        .with::<StepReport>()
        .with::<Difference>()
        .with::<DifferenceKind>()
        .with::<Why>()
        .with::<DiffRow>()
        .with::<DiffRowKind>()
        .with::<SecretRequest>()
        .with::<Writes>()
        .with::<Options>()
        .with::<Status>()
        .with::<State>()
        .with::<ReportFile>();
    expect_file!["../../../../js/generated/replay.ts"].assert_eq(&module.to_string());
}
