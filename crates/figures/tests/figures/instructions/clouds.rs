//! Chapter 5, on Kinesis, Pub/Sub and Kafka.

use queuescope_core::Cause;

use crate::reader::Reader;

#[test]
fn holding_back_keeps_the_order_and_takes_longer() {
    let retrying = Reader::told("hot-shard", "Hold the rest back");
    let holding = retrying.choose("throttled", "hold the rest back");
    assert!(retrying.job("tracker").out_of_order > 0);
    assert_eq!((holding.job("tracker").once, holding.job("tracker").out_of_order), (22, 0));
    assert!(holding.report().ended_at_ms > retrying.report().ended_at_ms);
}

#[test]
fn giving_up_loses_clicks() {
    assert!(Reader::told("hot-shard", "Give up").choose("throttled", "give up").job("tracker").missed > 0);
}

#[test]
fn a_random_key_ends_the_throttling_whatever_was_chosen_before() {
    for reader in Reader::told("hot-shard", "Choose a random key").choose("keys", "random").positions("throttled") {
        assert_eq!(reader.report().brokers["clicks"].rejected, 0, "{}", reader.moves);
    }
}

#[test]
fn an_earlier_split_finishes_sooner() {
    let told = Reader::told("reshard", "Drag the split below 4 s");
    for reader in told.all_below("when", "4s") {
        assert!(reader.report().ended_at_ms < told.report().ended_at_ms, "{}", reader.moves);
    }
}

#[test]
fn a_deadline_longer_than_the_slow_invoice_sends_it_once() {
    let reader = Reader::told("pubsub", "Drag the deadline past the 12 s that it takes");
    assert_eq!(reader.job("invoices").duplicated, 1);
    for reader in reader.all_past("deadline", "12s") {
        assert_eq!(reader.job("invoices").once, 8, "{}", reader.moves);
    }
}

#[test]
fn a_subscription_from_the_start_misses_nothing() {
    assert_eq!(Reader::told("pubsub", "Have Audit subscribe at the start").choose("late", "0 s").job("audit").once, 8);
}

const PROTOCOLS: [&str; 3] = ["eager", "coop", "kip"];

#[test]
fn a_static_member_carries_on_as_soon_as_it_is_back() {
    let dynamic = Reader::told("rebalance", "Make the members static");
    let with_static = dynamic.choose("members", "static");
    for job in PROTOCOLS {
        assert_eq!(dynamic.until("20s").job(job).duplicated, 0, "{job}");
        assert_eq!(with_static.until("20s").job(job).duplicated, 1, "{job} has resumed at o3");
    }
}

#[test]
fn a_record_that_is_too_slow_goes_round_and_blocks_its_partition() {
    for reader in Reader::told("rebalance", "Have the worker poll too late").positions("members") {
        let reader = reader.choose("failure", "polls too late");
        for job in PROTOCOLS.map(|name| reader.job(name)) {
            assert_eq!((job.duplicated, job.causes[&Cause::Blocked]), (1, 2), "{}", reader.moves);
        }
    }
}

#[test]
fn only_the_share_group_gets_past_a_failing_order() {
    let reader = Reader::told("share-group", "Make o4 always fail").choose("poison", "always fails");
    let (owner, sharer) = (reader.job("owner"), reader.job("sharer"));
    assert_eq!((owner.once, owner.causes[&Cause::Retrying]), (3, 1));
    assert_eq!((sharer.once, sharer.missed, sharer.deliveries), (5, 1, 5 + 5));
}

#[test]
fn a_third_shard_ends_the_throttling_and_is_paid_for_all_day() {
    let reader = Reader::told("three-clouds", "Add a third shard");
    let [two, three] = [reader.report(), reader.choose("shards", "3").report()].map(|it| it.brokers["stream"].clone());
    assert!(two.rejected > 0);
    assert_eq!((three.rejected, three.bill.shard_hours - two.bill.shard_hours), (0, 24.0));
}

#[test]
fn ordering_keys_stop_the_overtaking() {
    let reader = Reader::told("three-clouds", "Switch on ordering keys");
    assert!(reader.job("pubsub").out_of_order > 0);
    assert_eq!(reader.choose("ordering", "on").job("pubsub").out_of_order, 0);
}

#[test]
fn the_challenge_needs_many_keys_back_pressure_and_three_shards() {
    let solutions = Reader::of("ticket-sale").solutions();
    assert!(!solutions.is_empty());
    for Reader { moves, .. } in solutions {
        assert!(moves.contains("keys = the buyer, throttled = hold back, shards = 3"), "{moves}");
    }
}
