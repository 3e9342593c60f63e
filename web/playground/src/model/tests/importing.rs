use queuescope_import::{Note, NoteKind};

use super::{Action, Model, SHOP, typing};
use crate::model::import::{Caveats, File, ImportedScenario, Warning};
use crate::model::open::{self, RawFile};
use crate::worker::{ImportTask, Task};

const TEMPLATE: &str = "Resources:\n  Orders:\n    Type: AWS::SQS::Queue\n    Password: hunter2\n";

fn import(name: &str, text: &str, variables: &[(String, String)]) -> Result<ImportedScenario, String> {
    let task = ImportTask { files: vec![File { name: name.into(), text: text.into() }], variables: variables.into() };
    task.run(&|_, _, _| {}).map_err(|error| error.to_string())
}

#[test]
fn a_template_in_the_text_box_goes_to_the_importer_and_never_into_the_draft() {
    let mut model = Model::of(SHOP);
    model.must(typing(TEMPLATE, 0.0));
    assert_eq!((model.text(), model.needs_saving(), model.import.attempt), (SHOP, false, 1));
    assert_eq!(model.import.pasted_text(), Some(TEMPLATE));

    let note = Note { kind: NoteKind::NotUnderstood, path: String::new(), place: None, text: "a module".into() };
    let answer = ImportedScenario { toml: "[sqs.Orders]".into(), caveats: Caveats::of(&[note]) };
    model.must(Action::Imported { attempt: 1, outcome: Ok(answer) });
    assert_eq!(model.text(), "[sqs.Orders]");
    let expected = Warning { heading: "Not understood".into(), text: "a module".into() };
    assert_eq!(model.opened.unwrap().caveats.unwrap().warnings, [expected]);
}

#[test]
fn a_refusal_opens_the_form_with_what_was_given_and_a_late_answer_is_dropped() {
    let mut model = Model::of(SHOP);
    let files = ["a.tf", "b.tf"].map(|name| RawFile { name: name.into(), bytes: b"x".into() });
    model.must(open::files(&files)).must(open::files(&files));
    model.must(Action::Imported { attempt: 1, outcome: Ok(ImportedScenario::default()) });
    assert_eq!((model.text(), model.import.dialog_open), (SHOP, false));
    model.must(Action::Imported { attempt: 2, outcome: Err("a.tf:1:1: no".into()) });
    assert_eq!((model.text(), model.import.dialog_open, model.import.files.len()), (SHOP, true, 2));
}

#[test]
fn variables_are_given_one_to_a_line() {
    let mut model = Model::of(SHOP);
    model.must(Action::SetImportVariables("Stage = prod\n\nquery=a=b".into()));
    let expected = [("Stage".into(), "prod".into()), ("query".into(), "a=b".into())];
    assert_eq!(model.import.parse_variables().unwrap(), expected);
    model.must(Action::SetImportVariables("a=1\nb".into()));
    assert!(model.import.parse_variables().unwrap_err().starts_with("Line 2 of the variables"));
}

#[test]
fn files_and_variables_become_toml_and_caveats() {
    let text = "Parameters: {Wait: {Type: Number}}\nResources:\n  \
        Q: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Wait}}";
    let ImportedScenario { toml, caveats } = import("a.yaml", text, &[("Wait".into(), "7".into())]).unwrap();
    assert!(toml.contains("delay = \"7s\"  # read: DelaySeconds in seconds (a.yaml:3)"), "{toml}");
    assert!(caveats.summary.starts_with("Values read: 1."), "{}", caveats.summary);

    let unresolved = &import("a.yaml", text, &[]).unwrap().caveats.warnings[0].text;
    assert!(unresolved.starts_with("`sqs.Q.delay`: ") && unresolved.contains("under Set variables"), "{unresolved}");
}

#[test]
fn a_file_of_no_known_kind_is_refused_by_name() {
    let message = import("a.txt", "hello", &[]).unwrap_err();
    assert!(message.starts_with("a.txt: this is not a kind of file"), "{message}");
}
