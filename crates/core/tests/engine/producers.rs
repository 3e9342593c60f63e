//! Phases, weights, write calls, retries and back-pressure, and the call quotas of FIFO queues and topics.

use queuescope_core::Fact;

use crate::harness::{times, verify};

#[test]
fn phases_follow_each_other_and_one_without_a_pace_is_silent() {
    let run = verify(
        "producer.cars = { to = 'inbox', start = 1, phases = [{ for = 2, every = 1 }, { for = 7 }, { for = 1, every = 0.4 }] }
        sqs.inbox = {}
        expect.published = 5",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Sent { .. })), [1_000, 2_000, 10_000, 10_400, 10_800]);
}

#[test]
fn a_weight_counts_against_the_quota_and_not_in_the_report() {
    verify(
        "producer.cars = { to = 'roads', count = 15, every = 0, weight = 100 }
        kinesis.roads = {}
        expect.brokers.roads = { accepted = 10, rejected = 5, partitions = [10] }",
    );
}

const OVER_QUOTA: &str = "
    kinesis.roads = {}
    job.store = { from = 'roads', work = 0, batch = 100 }
    [producer.cars]
    to = 'roads'
    weight = 500
    keys = ['a']
";

#[test]
fn retries_get_a_burst_through_until_they_run_out() {
    verify(&format!(
        "{OVER_QUOTA} count = 7\n every = 0\n retries = 2
        [expect]
        jobs.store = {{ once = 6, causes.write-rejected = 1 }}
        brokers.roads.rejected = 9"
    ));
}

#[test]
fn kin_5_a_retried_record_lands_after_later_ones_of_its_key() {
    verify(&format!(
        "{OVER_QUOTA} count = 6\n every = 0.2\n retries = 9\n [expect.jobs.store]\n once = 6\n out_of_order = '>= 1'"
    ));
}

#[test]
fn a_producer_that_waits_loses_nothing_and_keeps_its_order() {
    verify(&format!(
        "{OVER_QUOTA} count = 7\n every = 0\n on_reject = 'wait'
        [expect]
        ended_at_ms = 3000
        jobs.store = {{ once = 7, out_of_order = 0 }}
        brokers.roads.rejected = 3"
    ));
}

#[test]
fn kin_5_every_record_of_a_call_is_tried_even_by_a_producer_that_waits() {
    verify(&format!(
        "{OVER_QUOTA} count = 4\n every = 0\n batch = 4\n on_reject = 'wait'\n [expect.brokers.roads]\n accepted = 4\n rejected = 2"
    ));
}

#[test]
fn waiting_for_one_broker_does_not_hold_up_another() {
    verify(
        "run_for = 0
        producer.cars = { to = ['roads', 'inbox'], count = 5, every = 0, weight = 500, on_reject = 'wait' }
        kinesis.roads = {}
        sqs.inbox = {}
        job.store.from = 'roads'
        expect.jobs.store.causes.backlog = 5
        expect.brokers = { roads.accepted = 2, inbox.accepted = 5 }",
    );
}

#[test]
fn fifo_13_a_queue_takes_300_sends_a_second_or_3000_messages_in_batches_but_only_with_quotas() {
    verify(
        "producer.single = { to = ['metered', 'free'], count = 400, every = 0 }
        producer.batched = { to = 'roomy', count = 3010, every = 0, batch = 10 }
        sqs.metered = { fifo = true, quotas = true }
        sqs.roomy = { fifo = true, quotas = true }
        sqs.free.fifo = true
        expect.brokers = { metered.rejected = 100, roomy.rejected = 10, free.rejected = 0 }",
    );
}

#[test]
fn fifo_13_a_queue_answers_300_receives_a_second() {
    verify(
        "quotas = true
        producer.shop = { to = 'inbox', count = 900, every = 0, batch = 10 }
        sqs.inbox.fifo = true
        job.search = { from = 'inbox', work = 0 }
        expect.ended_at_ms = 2000",
    );
}

#[test]
fn sns_8_a_fifo_topic_takes_3000_messages_a_second() {
    verify(
        "producer.shop = { to = 'fan', count = 4, every = 0, weight = 1000 }
        sns.fan = { fifo = true, quotas = true }
        expect.brokers.fan = { accepted = 3, rejected = 1 }",
    );
}
