//! What a producer, broker or job shows when it is opened.

mod stories_support;

use stories_support::Run;

/// Its title and kind, its settings, its heading and its contents.
fn page(run: &Run, name: &str) -> Vec<String> {
    let found = run.inspect(name);
    let mut lines = vec![format!("{}, {}", found.title, found.kind)];
    lines.extend(found.settings.iter().map(|(name, value)| format!("{name}: {value}")));
    lines.push(found.heading);
    lines.extend(found.contents.iter().map(|line| line.plain(&run.figure.scenario)));
    lines
}

const BUSY_QUEUE: &str = "
    producer.checkout.count = 2
    producer.checkout.attributes = [{ item = 'phone' }, { item = 'laptop' }]
    sqs.orders = {}
    job.search = { from = 'orders', work = 8, crash_rate = 0.001 }
    event = [{ at = 2, set = { 'sqs.orders.visibility_timeout' = 90 } }]";

#[test]
fn a_queue_shows_who_hides_what_and_the_timeout_in_force() {
    assert_eq!(page(&Run::shop(BUSY_QUEUE).at_second(1), "orders")[1], "Visibility timeout: 30 s");
    assert_eq!(
        page(&Run::shop(BUSY_QUEUE).at_second(3), "orders"),
        [
            "Orders, SQS queue",
            "Visibility timeout: 1 min 30 s",
            "Retention: 4 days",
            "Holds 2 messages",
            "o1 (item: phone) was received by Search, and is hidden for another 27 s",
            "o2 (item: laptop) is visible, and arrived 2 s ago",
        ]
    );
}

#[test]
fn a_job_shows_what_each_worker_is_doing() {
    assert_eq!(
        page(&Run::shop(BUSY_QUEUE).at_second(3), "search"),
        [
            "Search, Job",
            "Reads: Orders",
            "Work: 8 s",
            "Deletes: after the work",
            "Idempotent: no",
            "Crashes: 1 in 1,000",
            "Has 1 worker",
            "Search is working on o1, with 5 s to go",
        ]
    );
}

#[test]
fn a_log_shows_its_partitions_cursors_and_owners() {
    let run = Run::shop(
        "producer.checkout.count = 3
        kafka.orders = {}
        job = { search.from = 'orders', counter = { from = 'orders', work = 3 }, late = { from = 'orders', start_at = 60 } }",
    );
    assert_eq!(
        page(&run.at_second(4), "orders"),
        [
            "Orders, Kafka topic",
            "Partitions: 1",
            "Retention: 7 days",
            "Holds 3 records",
            "Partition 0 holds o1, o2 and o3",
            "Group “search” (Search) is up to date",
            "Group “counter” (Counter) has its cursor at o2, 2 behind",
            "Group “late” (Late) has no cursor yet",
        ]
    );
}

#[test]
fn a_topic_shows_who_gets_what() {
    let run = Run::shop(
        "sns.orders.subscriptions = { all.created_at = 7, some.filter = { item = ['laptop', 'tablet'] } }
        sqs = { all = {}, some = {} }",
    );
    assert_eq!(
        page(&run, "orders")[2..],
        [
            "Has 2 subscriptions",
            "All gets every message, from 7 s on",
            "Some gets every message whose item is laptop or tablet"
        ]
    );
}

#[test]
fn a_long_list_is_cut_short() {
    let run = Run::shop("producer.checkout.count = 52\nsqs.orders = {}");
    let sent = page(&run, "checkout");
    assert_eq!(sent[5..7], ["Has sent 52 messages", "o52, sent at 51 s"]);
    for lines in [sent, page(&run, "orders")] {
        assert_eq!(lines.last().unwrap(), "and 40 more");
    }
}

#[test]
fn everything_in_every_figure_can_be_opened_early_and_late() {
    for name in queuescope_figures::names() {
        for run in [Run::figure(name).at_second(1), Run::figure(name)] {
            for (node, _) in run.nodes() {
                let found = run.inspect(node);
                assert!(!found.settings.is_empty() && !found.heading.is_empty(), "{name}: {node}");
            }
        }
    }
}
