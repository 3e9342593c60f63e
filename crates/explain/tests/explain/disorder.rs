//! Why a message was overtaken, and the fixes that put its key back in order.

use queuescope_core::run;
use queuescope_explain::Trouble;

use crate::support::Run;

/// Two orders with one key, a second apart.
const TWO: &str = "producer.checkout = { to = 'orders', count = 2, keys = ['cart'] }\n";

/// The deciding step and the fixes, each of which must leave the job with no disorder at all.
fn reason_and_fixes(disordered: &Run, job: &str, message: &str) -> (String, Vec<String>) {
    assert_eq!(disordered.story(job, message).unwrap().trouble, Some(Trouble::OutOfOrder));
    let (job_id, _) = disordered.cell(job, message);
    for fix in disordered.fixes(job, message) {
        let fixed = disordered.with(&fix.settings);
        assert_eq!(run(&fixed.figure.scenario).jobs[job_id.index()].out_of_order, 0, "{}", fix.label);
    }
    (disordered.deciding(job, message), disordered.labels(job, message))
}

#[test]
fn a_throttled_write_is_overtaken_while_it_waits_for_its_retry() {
    let hot_shard = Run::figure("hot-shard");
    let (reason, fixes) = reason_and_fixes(&hot_shard, "tracker", "c7");
    assert_eq!(
        reason,
        "4 Tracker handled c8 first: c7 had been throttled, and later writes did not wait for its retry."
    );
    assert_eq!(fixes, ["a producer that waits for a throttled write"]);
    insta::assert_snapshot!(hot_shard.timeline("tracker", "c7"));
    assert_eq!(hot_shard.story("tracker", "c8").unwrap().trouble, None);
}

#[test]
fn two_workers_finish_in_any_order() {
    let run = Run::of(&format!(
        "{TWO}sqs.orders = {{}}\njob.search = {{ from = 'orders', workers = 2, work_on = {{ o1 = 5 }} }}"
    ));
    let (reason, fixes) = reason_and_fixes(&run, "search", "o1");
    assert_eq!(reason, "2 Search handled o2 first: it was handled side by side with o1, and finished sooner.");
    assert_eq!(fixes, ["a FIFO queue", "a single worker"]);
}

#[test]
fn a_message_that_comes_back_holds_up_none_behind_it() {
    let job = "job.search = { from = 'orders', crash_on = 'o1', crash_point = 'before-effect' }";
    let (reason, fixes) = reason_and_fixes(&Run::of(&format!("{TWO}sqs.orders = {{}}\n{job}")), "search", "o1");
    assert!(reason.contains("a try at o1 had come to nothing"), "{reason}");
    assert_eq!(fixes, ["a FIFO queue"]);
}

#[test]
fn disorder_upstream_is_told_and_mended_there() {
    let jobs =
        "job.relay = { from = 'orders', to = 'inbox', workers = 2, work_on = { o1 = 5 } }\njob.search.from = 'inbox'";
    let run = Run::of(&format!("{TWO}sqs = {{ orders = {{}}, inbox = {{}} }}\n{jobs}"));
    let (reason, fixes) = reason_and_fixes(&run, "search", "o1");
    assert!(reason.contains("side by side with o1"), "{reason}");
    assert_eq!(fixes, ["a FIFO queue, upstream", "a single worker, upstream"]);
}

#[test]
fn a_key_that_moves_to_another_partition_loses_its_order() {
    let run = Run::of(
        "producer.checkout = { to = 'orders', count = 2, every = 400, keys = ['a'] }
        kafka.orders = {}
        job.search = { from = 'orders', workers = 5, work_on = { o1 = 900 }, max_poll_interval = '1h', protocol = 'consumer' }
        event = [{ at = 1, set = { 'kafka.orders.partitions' = 5 } }]",
    );
    let (reason, fixes) = reason_and_fixes(&run, "search", "o1");
    assert!(reason.contains("it went to another partition than o1"), "{reason}");
    assert!(fixes.contains(&"keeping the number of partitions".into()), "{fixes:?}");
}
