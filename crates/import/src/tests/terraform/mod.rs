mod bounds;
mod expressions;
mod resources;
mod scenarios;

use crate::model::Model;
use crate::terraform;
use crate::tests::front_end;

fn read(text: &str) -> Result<Model, String> {
    front_end::read(terraform::read, &[("main.tf", text)], &[])
}

/// A queue whose delay, on line 2, is the expression.
fn delayed_by(expression: &str, rest: &str) -> String {
    format!("resource \"aws_sqs_queue\" \"q\" {{\n  delay_seconds = {expression}\n}}\n{rest}\n")
}

#[test]
fn terraform_is_recognised_by_content() {
    let recognised = |text| terraform::recognises(&front_end::file("pasted", text));
    assert!(recognised("# queues\nresource \"aws_sqs_queue\" \"q\" {}"));
    assert!(recognised("locals {\n}"));
    assert!(!recognised("resource: {a: 1}\ndata = {}\n"));
    assert!(!recognised("[sqs.orders]\n"));
}
