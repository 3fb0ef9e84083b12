use expect_test::expect_file;
use machvive_audit::{Finding, Rule, Severity};
use machvive_model::Declarations;

#[test]
fn generated_typescript_is_current() {
    let module = Declarations::default().with::<Finding>().with::<Rule>().with::<Severity>();
    expect_file!["../../../../js/generated/audit.ts"].assert_eq(&module.to_string());
}
