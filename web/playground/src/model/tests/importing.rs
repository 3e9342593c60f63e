use super::{Action, Model, SHOP};
use crate::model::open;

const TEMPLATE: &str = "Resources:\n  Orders:\n    Type: AWS::SQS::Queue\n    Password: hunter2\n";

#[test]
fn a_template_in_the_text_box_goes_to_the_importer_and_never_into_the_draft() {
    let mut model = Model::of(SHOP);
    model.must(Action::Type(TEMPLATE.into(), 0.0));
    assert_eq!((model.text(), model.needs_saving(), model.import.attempt), (SHOP, false, 1));
    assert!(model.import.request().unwrap().contains("AWS::SQS::Queue"));

    let answer = r#"{"toml": "[sqs.Orders]", "notes": [{"kind": "not-understood", "text": "a module"}]}"#;
    model.must(Action::Imported(1, Ok(answer.into())));
    assert_eq!(model.text(), "[sqs.Orders]");
    assert_eq!(model.opened.unwrap().caveats.unwrap().warnings, [("Not understood", "a module".into())]);
}

#[test]
fn a_refusal_opens_the_form_with_what_was_given_and_a_late_answer_is_dropped() {
    let mut model = Model::of(SHOP);
    let drop = || open::files(&[("a.tf".into(), b"x".into()), ("b.tf".into(), b"y".into())]);
    model.must(drop()).must(drop()).must(Action::Imported(1, Ok(r#"{"toml": ""}"#.into())));
    assert_eq!((model.text(), model.import.asking), (SHOP, false));
    model.must(Action::Imported(2, Err("a.tf:1:1: no".into())));
    assert_eq!((model.text(), model.import.asking, model.import.files.len()), (SHOP, true, 2));
}

#[test]
fn variables_are_given_one_to_a_line() {
    let mut model = Model::of(SHOP);
    model.must(Action::ImportVariables("Stage = prod\n\nquery=a=b".into()));
    assert!(model.import.request().unwrap().ends_with(r#""vars":{"Stage":"prod","query":"a=b"}}"#));
    model.must(Action::ImportVariables("a=1\nb".into()));
    assert!(model.import.request().unwrap_err().starts_with("Line 2 of the variables"));
}
