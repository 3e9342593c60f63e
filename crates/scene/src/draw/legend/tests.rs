use queuescope_format::Document;

use super::*;
use crate::layout::Shown;

fn prepare(text: &str) -> PreparedRun {
    PreparedRun::load(&Document::parse("test", text).unwrap(), &[]).unwrap()
}

fn named(text: &str) -> String {
    let run = prepare(&format!("producer.shop = {{ to = 'orders', count = 3 }}\n{text}"));
    let entries = used_entries(&run, &Layout::of(&run, 900.0, &Shown::all(&run)));
    let wording = Wording { is_brief: true, noun: Noun::of(run.scenario()) };
    entries.iter().map(|entry| entry.meaning(wording)).collect::<Vec<_>>().join(", ")
}

#[test]
fn only_the_marks_of_this_run_are_named() {
    assert_eq!(named("sqs.orders = {}\njob.a.from = 'orders'"), "message, hidden, waiting, done");
    assert_eq!(
        named("sqs.orders.visibility_timeout = 1\njob.a = { from = 'orders', work = 2, workers = 6 }"),
        "message, hidden, waiting, done, twice"
    );
    assert_eq!(
        named("sqs.orders = {}\njob.a.from = 'orders'\njob.b.from = 'orders'"),
        "message, hidden, waiting, done, missed"
    );
    assert_eq!(named("kafka.orders.segment = 1\njob.a.from = 'orders'"), "message, waiting, done, cursor, read");
    assert_eq!(
        named("run_for = '1h'\nkafka.orders = { segment = 1, retention = '1m' }\njob.a.from = 'orders'"),
        "message, waiting, done, cursor, read, segment"
    );
    assert_eq!(
        named("kafka.orders = {}\njob.a = { from = 'orders', protocol = 'share' }"),
        "message, waiting, done, cursor, locked, acked"
    );
}

#[test]
fn on_a_phone_each_built_in_figure_needs_one_row() {
    for name in queuescope_figures::names() {
        let run = prepare(queuescope_figures::toml(name).unwrap());
        let layout = Layout::of(&run, 366.0, &Shown::all(&run));
        assert!(layout.legend.area.h <= ROW_HEIGHT, "{name}: {:?}", used_entries(&run, &layout));
    }
}
