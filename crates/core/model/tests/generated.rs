use expect_test::expect_file;
use machvive_model::query::*;
use machvive_model::*;

#[test]
fn generated_typescript_is_current() {
    let module = Declarations::default()
        .constant("DB_NAME", DATABASE_NAME)
        .constant("STORE_NAME", STORE_NAME)
        .constant("JOURNAL_KEY", JOURNAL_KEY)
        .constant("FLOW_KEY", FLOW_KEY)
        .with::<Recording>()
        .with::<Environment>()
        .with::<ImportedReport>()
        .with::<Time>()
        .with::<Entry>()
        .with::<Status>()
        .with::<Caller>()
        .with::<Thrown>()
        .with::<hub::HubStatus>()
        .with::<hub::CallEnding>()
        .with::<hub::UnreachableFrame>()
        .with::<hub::UnreachableReason>()
        .with::<Flow>()
        .with::<Start>()
        .with::<Viewport>()
        .with::<Action>()
        .with::<Gesture>()
        .with::<Target>()
        .with::<TestId>()
        .with::<Point>()
        .with::<InputTraits>()
        .with::<Effects>()
        .with::<EffectKind>()
        .with::<Request>()
        .with::<Body>()
        .with::<ConsoleLine>()
        .with::<ConsoleLevel>()
        .with::<Dialog>()
        .with::<DialogKind>()
        .with::<Landing>()
        .with::<CallFilter>()
        .with::<Trouble>()
        .with::<Order>()
        .with::<CallRow>()
        .with::<Facets>()
        .with::<VisitSummary>()
        .with::<FlowSummary>()
        .with::<RegistrationEvent>()
        .with::<RegistrationKind>()
        .with::<StorageState>()
        .with::<ChangeReason>()
        .with::<ImportPlan>()
        .with::<Personal>()
        .with::<ExportChoices>()
        .with::<RecordingOptions>();
    expect_file!["../../../../js/generated/model.ts"].assert_eq(&module.to_string());
}

#[test]
fn generated_recording_schema_is_current() {
    let schema = schemars::schema_for!(Recording);
    expect_file!["../../../../docs/recording.schema.json"].assert_eq(&format!("{:#}\n", schema.as_value()));
}
