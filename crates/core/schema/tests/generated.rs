use expect_test::expect_file;
use machvive_model::Declarations;
use machvive_schema::Violation;

#[test]
fn generated_typescript_is_current() {
    expect_file!["../../../../js/generated/schema.ts"]
        .assert_eq(&Declarations::default().with::<Violation>().to_string());
}
