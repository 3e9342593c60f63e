use super::{ORDERS, SERVICE, attempt};

fn refusal(text: &str) -> String {
    attempt(&[("t.yaml", text)], &[]).unwrap_err().to_string()
}

#[test]
fn what_aws_would_refuse_is_reported_at_its_line_and_key() {
    for (from, to, start) in [
        ("!Ref Wait", "99999", "t.yaml:14: `VisibilityTimeout` of `Orders` "),
        ("!Ref Wait", "hunter2", "t.yaml:14: `VisibilityTimeout` must be a whole number of seconds"),
        (
            "BatchSize: 5",
            "BatchSize: 50",
            "t.yaml:32: `BatchSize` of `Ship` can be over 10 on a queue only with a `Max",
        ),
        ("Timeout: 20", "Timeout: 60", "t.yaml:9: `Timeout` of `Ship` gives a function a timeout of 1 min, longer"),
        ("  Dead:", "  Orders:", "t.yaml:19: `Orders` is defined twice"),
        ("hunter2 }", "hunter2 ]", "t.yaml:26: this is not valid YAML"),
    ] {
        let message = refusal(&ORDERS.replace(from, to));
        assert!(message.starts_with(start) && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_file_without_messaging_says_so() {
    assert!(
        refusal("Resources:\n  B: {Type: AWS::S3::Bucket}").starts_with("t.yaml: no messaging resources were found")
    );
    assert!(refusal("hello").starts_with("t.yaml: this is not a kind of file"));
}

#[test]
fn a_mistyped_variable_is_noticed() {
    let message = attempt(&[("t.yaml", ORDERS)], &[("Stag", "prod")]).unwrap_err().to_string();
    assert!(message.ends_with("Did you mean `Stage`?"), "{message}");
}

#[test]
fn blow_ups_and_deep_nesting_are_refused() {
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    assert!(refusal(&format!("a0: &a0 x\n{aliases}{ORDERS}")).contains("aliases expand"));
    for nest in ["[", "{a: ", "- "] {
        assert!(refusal(&format!("Resources:\n  {}", nest.repeat(100_000))).contains("nested deeper"), "{nest}");
    }
    assert!(refusal(&ORDERS.replace("!Equals [!Ref Stage, prod]", "!Condition IsProd")).contains("refers to itself"));
    assert!(refusal(&SERVICE.replace("dev: 9", "dev: '${self:custom.timeouts.dev}'")).contains("refers to itself"));
    let doubling: String =
        (1..30).map(|n| format!("  a{n}: ${{self:custom.a{0}}}${{self:custom.a{0}}}\n", n - 1)).collect();
    let custom = format!("custom:\n  a0: {}\n{doubling}", "x".repeat(5_000));
    assert!(
        refusal(&SERVICE.replace("custom:\n", &custom).replace("ship.run", "${self:custom.a29}"))
            .contains("expand to more")
    );
}

#[test]
fn a_function_cannot_have_more_events_than_there_may_be_resources() {
    let events: String = (0..2_001).map(|number| format!("    - sns: t{number}\n")).collect();
    let service = format!("functions:\n  f:\n    handler: f.run\n    events:\n{events}");
    insta::assert_snapshot!(refusal(&service), @"t.yaml:2005: there are more resources than the limit of 2,000");
}
