use expect_test::expect_file;
use machvive_mask::{GateOptions, Review, ReviewItem};
use machvive_model::Declarations;

#[test]
fn generated_typescript_is_current() {
    let module = Declarations::default()
        .import(&["Personal"], "model")
        .with::<GateOptions>()
        .with::<Review>()
        .with::<ReviewItem>();
    expect_file!["../../../../js/generated/mask.ts"].assert_eq(&module.to_string());
}
