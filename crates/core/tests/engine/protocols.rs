//! Cooperative and KIP-848 rebalances, beside the eager kind.

use queuescope_core::{Fact, Recording};

use crate::harness::{times, verify};

/// Each pause as `-partition@seconds`, and each later assignment as `partition>worker@seconds`.
fn moves(run: &Recording) -> String {
    let moves = run.facts.iter().filter(|(at, _)| at.0 > 0).filter_map(|(at, fact)| match fact {
        Fact::Paused { partition, .. } => Some(format!("-{partition}@{}", at.millis() / 1_000)),
        Fact::Assigned { partition, owner: Some(owner), .. } => {
            Some(format!("{partition}>{}@{}", owner.ordinal + 1, at.millis() / 1_000))
        }
        _ => None,
    });
    moves.collect::<Vec<_>>().join(" ")
}

/// Two workers on three partitions; the key `alice` goes to partition 0.
fn group(protocol: &str, job: &str, event: &str, expect: &str) -> Recording {
    verify(&format!(
        "producer.shop = {{ to = 'orders', keys = ['alice'] }}
         kafka.orders.partitions = 3
         job.search = {{ from = 'orders', workers = 2, protocol = '{protocol}', {job} }}
         event = [{event}]
         expect.jobs.search = {{ {expect} }}"
    ))
}

const THIRD_WORKER: &str = "{ at = 10, set = { 'job.search.workers' = 3 } }";

#[test]
fn an_eager_group_drops_everything_and_waits_for_its_busiest_member_kaf_25() {
    let run = group("eager", "work = 20", THIRD_WORKER, "once = 1");
    assert_eq!(moves(&run), "-2@12 -0@20 -1@20 0>1@20 1>2@20 2>3@20");
}

#[test]
fn a_cooperative_group_pauses_only_what_moves_and_takes_two_rounds_kaf_27() {
    let run = group("cooperative", "work = 20", THIRD_WORKER, "once = 1");
    assert_eq!(moves(&run), "-2@20 2>3@23");
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Rebalancing { .. })), [10_000]);
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Rebalanced { .. })), [23_000]);
}

#[test]
fn under_kip_848_each_side_hears_at_its_own_heartbeat_kaf_28() {
    assert_eq!(moves(&group("consumer", "work = 1", THIRD_WORKER, "once = 1")), "-2@15 2>3@20");
}

#[test]
fn under_kip_848_a_busy_member_holds_up_only_what_it_must_release_kaf_28() {
    assert_eq!(moves(&group("consumer", "work = 99", THIRD_WORKER, "once = 1")), "-2@99 2>3@100");
}

#[test]
fn a_crashed_member_keeps_its_partitions_until_its_session_ends_kaf_21_26() {
    let crash = "{ at = 10, crash = 'search/2', for = 1 }";
    assert_eq!(moves(&group("eager", "work = 1", crash, "once = 1")), "-2@10 -0@12 -1@12 0>1@54 1>1@54 2>2@54");
    assert_eq!(moves(&group("cooperative", "work = 1", crash, "once = 1")), "-1@10 1>2@54");
    // For a while the group has three members: the survivor, the crashed worker's stale member and the newcomer.
    assert_eq!(moves(&group("consumer", "work = 1", crash, "once = 1")), "-1@10 -2@15 2>2@16 1>1@55");
}

#[test]
fn a_static_member_comes_back_without_a_rebalance_under_every_protocol_kaf_35() {
    for protocol in ["eager", "cooperative", "consumer"] {
        let run = group(protocol, "static_members = true", "{ at = 10, crash = 'search/2', for = 9 }", "once = 1");
        assert!(moves(&run).ends_with(">2@19"), "{protocol}");
        assert_eq!(times(&run, |fact| matches!(fact, Fact::Rebalancing { .. })), [0; 0]);
    }
}

#[test]
fn only_an_eager_member_reads_its_own_uncommitted_records_again_kaf_25_27() {
    group("eager", "ack = 'never'", THIRD_WORKER, "duplicated = 1");
    group("cooperative", "ack = 'never'", THIRD_WORKER, "once = 1");
    group("consumer", "ack = 'never'", THIRD_WORKER, "once = 1");
}

#[test]
fn polling_too_late_repeats_the_work_under_every_protocol_kaf_22() {
    for protocol in ["eager", "cooperative", "consumer"] {
        verify(&format!(
            "run_for = 120
             producer.shop.to = 'orders'
             kafka.orders = {{}}
             job.search = {{ from = 'orders', workers = 2, protocol = '{protocol}', work = 40, max_poll_interval = 30 }}
             expect.jobs.search.causes.lease-expired = 1"
        ));
    }
}

#[test]
fn an_evicted_member_s_commit_still_counts_in_a_kip_848_group_that_is_empty_kaf_22() {
    verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.search = { from = 'orders', protocol = 'consumer', work = 40, max_poll_interval = 30 }
         expect.jobs.search = { once = 1, deliveries = 1 }",
    );
}

#[test]
fn a_cooperative_member_that_has_rejoined_cannot_commit_until_the_round_ends_kaf_23() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2, every = 15, keys = ['bob', 'alice'] }
         kafka.orders.partitions = 2
         job.search = { from = 'orders', workers = 2, protocol = 'cooperative', work_on.o1 = 30 }
         event = [{ at = 10, set = { 'job.search.workers' = 3 } }]
         expect.jobs.search.once = 2",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::AckRefused { .. })), [16_000]);
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Passed { .. })), [30_000, 30_000]);
}

#[test]
fn records_in_a_new_partition_are_skipped_until_the_consumer_notices_it_kaf_8() {
    let text = "producer.shop = { to = 'orders', start = 20, count = 3, every = 200, keys = ['alice'] }
        kafka.orders.metadata_refresh = '5m'
        event = [{ at = 10, set = { 'kafka.orders.partitions' = 2 } }]
        [job.search]
        from = 'orders'\n";
    verify(&format!("{text}[expect.jobs.search]\nonce = 1\ncauses.joined-late = 2"));
    verify(&format!("{text}start_from = 'earliest'\n[expect.jobs.search]\nonce = 3"));
    verify(&format!("{text}protocol = 'consumer'\n[expect.jobs.search]\nonce = 3"));
}

#[test]
fn kip_848_offsets_age_from_the_last_commit_and_classic_ones_from_leaving_kaf_18() {
    for (protocol, fate) in [("eager", "once"), ("consumer", "duplicated")] {
        verify(&format!(
            "producer.shop.to = 'orders'
             kafka.orders.offset_retention = '1d'
             job.search = {{ from = 'orders', protocol = '{protocol}', start_from = 'earliest' }}
             event = [{{ at = '2d', stop = 'search', for = '1h' }}]
             expect.jobs.search.{fate} = 1"
        ));
    }
}
