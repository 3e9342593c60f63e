//! Kafka's assignors. The vectors were computed by kafka-python 3.0.13 and 2.2.21.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queuescope_core::{Assignor, Fact, Subscribed, record};

use crate::harness::scenario;

/// For each topic in order of name: its subscribers, then each partition's owner under range and under round-robin.
const ASSIGNMENTS: &[(&str, &str, &str)] = &[
    ("c1", "c1 c1 c1", "c1 c1 c1"),
    ("c1 c2 c3", "c1 c1 c2 c2 c3 c3", "c1 c2 c3 c1 c2 c3"),
    ("c1 c2", "c1 c1 c2", "c1 c2 c1"),
    ("c1 c2 c3 c4", "c1 c1 c2 c2 c3 c4", "c1 c2 c3 c4 c1 c2"),
    ("c1 c2 c3 c4 c5", "c1 c1 c1 c2 c2 c2 c3 c3 c4 c4 c5 c5", "c1 c2 c3 c4 c5 c1 c2 c3 c4 c5 c1 c2"),
    ("c1 c2 c3", "c1 c2 c3", "c1 c2 c3"),
    ("c1 c2 c3 c4 c5", "c1 c2 c3", "c1 c2 c3"),
    ("c1 c2 c3", "c1", "c1"),
    ("c1 c2 / c1 c2", "c1 c1 c2 / c1 c1 c2", "c1 c2 c1 / c2 c1 c2"),
    ("c1 c2 c3 / c1 c2 c3 / c1 c2 c3", "c1 / c1 / c1", "c1 / c2 / c3"),
    ("c1 c2 c3 / c1 c2 c3", "c1 c1 c1 c2 c2 c3 c3 / c1 c2", "c1 c2 c3 c1 c2 c3 c1 / c2 c3"),
    ("c2 c10 c1", "c1 c1 c1 c10 c10 c2 c2", "c1 c10 c2 c1 c10 c2 c1"),
    ("c1 / c2", "c1 c1 c1 / c2 c2", "c1 c1 c1 / c2 c2"),
    ("c1 c2 / c2 c3", "c1 c1 c2 c2 / c2 c2 c3 c3", "c1 c2 c1 c2 / c3 c2 c3 c2"),
    ("c1 c2 c3 / c2 c3 / c3", "c1 c2 / c2 c2 c3 / c3 c3 c3 c3", "c1 c2 / c3 c2 c3 / c3 c3 c3 c3"),
];

fn assign(assignor: Assignor, subscribers: &str, shape: &str) -> String {
    let names = Vec::from_iter(BTreeSet::from_iter(subscribers.split(' ').filter(|name| *name != "/")));
    let ranks = |topic: &str| (0..names.len()).filter(|rank| topic.split(' ').any(|it| it == names[*rank])).collect();
    let members: Vec<Vec<_>> = subscribers.split(" / ").map(ranks).collect();
    let mut owners: Vec<_> = shape.split(" / ").map(|topic| vec![None; topic.split(' ').count()]).collect();
    let topics = members.iter().zip(&mut owners).map(|(members, owners)| Subscribed { members, owners });
    assignor.assign(&mut topics.collect::<Vec<_>>());
    let spelt = |topic: &Vec<Option<usize>>| Vec::from_iter(topic.iter().map(|rank| names[rank.unwrap()])).join(" ");
    Vec::from_iter(owners.iter().map(spelt)).join(" / ")
}

#[test]
fn partitions_are_assigned_as_the_real_assignors_do_kaf_32_33() {
    for (subscribers, range, round_robin) in ASSIGNMENTS {
        assert_eq!(assign(Assignor::Range, subscribers, range), *range);
        assert_eq!(assign(Assignor::RoundRobin, subscribers, round_robin), *round_robin);
    }
}

#[test]
fn a_group_sorts_its_members_as_text_and_assigns_likewise_kaf_31() {
    for (members, range, round_robin) in ASSIGNMENTS.iter().filter(|(members, ..)| !members.contains('/')) {
        for (assignor, owners) in [("range", range), ("roundrobin", round_robin)] {
            let mut text = format!("producer.shop.to = 'log'\nkafka.log.partitions = {}\n", owners.split(' ').count());
            for name in members.split(' ') {
                text += &format!("job.{name} = {{ from = 'log', group = 'all', assignor = '{assignor}' }}\n");
            }
            let scenario = scenario(&text);
            let mut assigned = vec![""; owners.split(' ').count()];
            for (_, fact) in record(&scenario).facts {
                if let Fact::Assigned { partition, owner: Some(owner), .. } = fact {
                    assigned[partition as usize] = &scenario.job(owner.job).name;
                }
            }
            assert_eq!(assigned.join(" "), *owners);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_sticky_assignor_balances_and_then_moves_as_few_as_it_can_kaf_34(
        members in prop::collection::btree_set(0..8_usize, 1..6),
        before in prop::collection::vec(prop::option::of(0..8_usize), 1..30),
    ) {
        let (members, mut after) = (Vec::from_iter(members), before.clone());
        Assignor::Sticky.assign(&mut [Subscribed { members: &members, owners: &mut after }]);
        let counts = |owners: &[Option<usize>]| {
            Vec::from_iter(members.iter().map(|member| owners.iter().filter(|owner| **owner == Some(*member)).count()))
        };
        let (each, spare) = (before.len() / members.len(), before.len() % members.len());
        prop_assert!(counts(&after).iter().all(|count| (each..=each + 1).contains(count)));
        prop_assert_eq!(counts(&after).iter().sum::<usize>(), before.len());

        let within_quota: usize = counts(&before).iter().map(|count| each.min(*count)).sum();
        let most_kept = within_quota + spare.min(counts(&before).iter().filter(|count| **count > each).count());
        prop_assert_eq!(before.iter().zip(&after).filter(|(was, is)| was == is).count(), most_kept);
    }
}
