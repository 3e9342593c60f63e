//! docs/tutorial.md shows the files of examples/tutorial, and quotes what they say.

use crate::{prepare, prepare_with};

const PAGE: &str = include_str!("../../../../docs/tutorial.md");
const PHOTOS: &str = include_str!("../../../../examples/tutorial/photos.toml");
const POSTS: [&str; 2] = [
    include_str!("../../../../examples/tutorial/post.html"),
    include_str!("../../../../examples/tutorial/post-with-script.html"),
];
/// The blocks that make `photos.toml`. One more follows, with further things to try.
const STEPS: usize = 3;

fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

/// What the reader has typed after so many blocks.
fn typed(count: usize) -> String {
    blocks("toml")[..count].join("\n")
}

/// The pieces of code in the last column of the table's row that starts so.
fn code_in_row(start: &str) -> Vec<&'static str> {
    let row = PAGE.lines().find(|line| line.starts_with(&format!("| {start}"))).unwrap();
    row.rsplit(" | ").next().unwrap().split('`').skip(1).step_by(2).collect()
}

#[test]
fn its_code_blocks_are_the_example_files() {
    assert_eq!(typed(STEPS), PHOTOS);
    assert_eq!(blocks("html"), POSTS);
    assert_eq!(blocks("toml").len(), STEPS + 1);
}

#[test]
fn each_quotation_is_what_the_figure_says_at_that_step() {
    let timeout = |length: &str| format!("sqs.uploads.visibility_timeout={length}");
    let mut said =
        vec![prepare(&typed(1)).closing_sentence(), prepare_with(&typed(2), &timeout("8s")).closing_sentence()];
    said.extend(prepare(PHOTOS).notes_shown());
    said.extend(prepare_with(PHOTOS, &timeout("12s")).notes_shown());
    let quoted: Vec<_> = PAGE.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    assert_eq!(said, quoted);
    assert_eq!(prepare_with(&typed(2), &timeout("7s")).report.jobs[0].duplicated, 3);
}

#[test]
fn no_step_has_a_warning_and_the_goal_can_be_met() {
    for count in 1..=STEPS + 1 {
        assert_eq!(prepare(&typed(count)).warnings(), []);
    }
    let whole = typed(STEPS + 1);
    assert!(!prepare(&whole).is_solved() && prepare_with(&whole, "job.resize.idempotent=true").is_solved());
}

#[test]
fn each_variation_does_what_its_row_says() {
    let start = typed(1).replace("\"5s\"", "\"30s\"");
    let in_job = |row: &str| format!("{start}{}\n", code_in_row(row)[0]);
    let first_job = |text: &str| prepare(text).report.jobs[0].clone();
    let second_job = "[job.scan]\nfrom = 'uploads'\n";
    let timeout = "visibility_timeout = \"30s\"";

    assert!(first_job(&format!("{start}{second_job}")).missed > 0);
    let [log, queue, partitions] = code_in_row("A log")[..] else { panic!("the row has changed") };
    let on_a_log = start.replace(queue, log).replace(timeout, partitions) + second_job;
    assert!(prepare(&on_a_log).report.jobs.iter().all(|job| job.once == 3));
    let [subscription, to] = code_in_row("A copy")[..] else { panic!("the row has changed") };
    assert_eq!(first_job(&(start.replace("to = \"uploads\"", to) + subscription)).once, 3);
    let [target, receives, table] = code_in_row("Dead letters")[..] else { panic!("the row has changed") };
    let failing = in_job("A message that always fails").replace(timeout, &format!("{target}\n{receives}")) + table;
    assert_eq!(first_job(&failing).dead_lettered, 1);
    assert_eq!(first_job(&in_job("A crash")).duplicated, 1);
    assert_eq!(first_job(&(in_job("A crash") + code_in_row("A job that skips")[0])).duplicated, 0);
}

#[test]
fn a_note_can_name_all_that_is_listed() {
    let notes_with = |note: String| prepare(&format!("{}\n[[note]]\n{note}", typed(2))).figure.notes.len();
    for happening in code_in_row("`on`") {
        assert_eq!(notes_with(format!("on = '{happening}'\ntext = 'Look.'")), 1);
    }
    let keys = code_in_row("`when`").into_iter().map(|key| format!("{{{key}}}"));
    for value in keys.chain(code_in_row("Braces only").into_iter().map(String::from)) {
        assert_eq!(notes_with(format!("on = 'once'\ntext = '{value}'")), 1);
    }
}
