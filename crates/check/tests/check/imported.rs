//! How a finding points at the files that its scenario was imported from.

use insta::assert_snapshot;
use queuescope_check::{CheckOptions, Decider, Harm, check};
use queuescope_format::{Document, Setting, fields};

const QUEUE: &str = r#"
[producer.shop]
to = "orders"
count = 10
every = 0

[sqs.orders]
visibility_timeout = "5s"  # read: VisibilityTimeout in seconds (template.yaml:14)

[job.search]
from = "orders"
workers = 2
"#;

/// The explanation of the lease that runs out, the settings that decide it, and the edits that its fixes make.
fn lease_expiry(job_settings: &str, overrides: &[Setting]) -> String {
    let document = Document::parse("test", &format!("{QUEUE}{job_settings}")).unwrap();
    let checked = check(&document, overrides, CheckOptions::default(), &|_, _, _| {}).unwrap();
    let finding = checked.findings.into_iter().find(|finding| finding.harm.name() == "lease-expired").unwrap();
    let mut lines = vec![finding.explanation];
    lines.extend(finding.deciders.iter().map(Decider::words));
    lines.extend(finding.fixes.into_iter().flat_map(|fix| fix.edits));
    lines.join("\n")
}

#[test]
fn the_clause_that_gives_a_setting_says_where_the_files_have_it() {
    assert_snapshot!(lease_expiry("work = 8", &[]), @r"
    The timeout ran out while Search 1 still had it: the work took 8 s; the queue hid it for 5 s (template.yaml:14). A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    VisibilityTimeout (template.yaml:14)
    Set VisibilityTimeout to 10 (template.yaml:14)
    ");
}

#[test]
fn a_label_cannot_be_mistaken_for_that_clause() {
    assert_snapshot!(lease_expiry("work = 8\nlabel = 'We hid it for you; Search'", &[]), @r"
    The timeout ran out while We hid it for you; Search 1 still had it: the work took 8 s; the queue hid it for 5 s (template.yaml:14). A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    VisibilityTimeout (template.yaml:14)
    Set VisibilityTimeout to 10 (template.yaml:14)
    ");
}

#[test]
fn a_batch_that_overruns_its_limit_cites_it_once_in_the_sum() {
    let job = "work = 2\nbatch = 10  # default: MaxNumberOfMessages (app.yaml:3): not set";
    assert_snapshot!(lease_expiry(job, &[]), @r"
    10 messages × 2 s is more than the 5 s visibility timeout (template.yaml:14). The timeout ran out while Search 1 still had it: it waited 4 s in the batch, and the work took 2 s; the queue hid it for 5 s. A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    VisibilityTimeout (template.yaml:14)
    MaxNumberOfMessages (not set at app.yaml:3)
    Set VisibilityTimeout to 30 (template.yaml:14)
    ");
}

#[test]
fn a_value_that_was_set_since_is_not_blamed_on_the_files() {
    let shorter = Setting { path: "sqs.orders.visibility_timeout".into(), value: "4s".into() };
    assert_snapshot!(lease_expiry("work = 8", &[shorter]), @r"
    The timeout ran out while Search 1 still had it: the work took 8 s; the queue hid it for 4 s. A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Set VisibilityTimeout to 10 (template.yaml:14)
    ");
}

#[test]
fn every_deciding_field_is_a_field_of_the_format() {
    for harm in Harm::all() {
        assert!(!harm.deciding_fields().is_empty(), "{}", harm.name());
        for name in harm.deciding_fields() {
            assert!(fields::SECTIONS.iter().any(|section| section.field(name).is_some()), "{}: {name}", harm.name());
        }
    }
}
