//! Reads a chart's series off a world.

use queuescope_core::{BrokerId, Duration, GroupId, MessageId, Node, Scenario, Time};
use queuescope_format::{Measure, Series};

use crate::cast::{group_of, groups_on};
use crate::world::{World, weight};

pub fn name(measure: Measure) -> &'static str {
    match measure {
        Measure::Backlog => "backlog",
        Measure::Stored => "stored",
        Measure::OldestAge => "age",
        Measure::Lag => "lag",
        Measure::PublishRate => "publishes",
        Measure::AckRate => "acks",
        Measure::Throttles => "throttles",
        Measure::Cost => "cost",
    }
}

/// A count, an age in microseconds, or for a rate the total so far.
pub fn read(scenario: &Scenario, world: &World, now: Time, Series { of, measure }: Series) -> u64 {
    let (broker, groups) = match of {
        Node::Producer(producer) => {
            return world.producers[producer.index()].sent * u64::from(scenario.producer(producer).weight);
        }
        Node::Job(job) if measure == Measure::AckRate => return world.jobs[scenario.host(job).index()].acks,
        Node::Job(job) => (scenario.source(job), group_of(scenario, job).into_iter().collect()),
        Node::Broker(broker) => (broker, groups_on(scenario, broker)),
    };
    let (count, oldest) = unacknowledged(scenario, world, broker, &groups);
    match measure {
        Measure::Throttles => world.store(broker).throttled,
        Measure::Stored => unacknowledged(scenario, world, broker, &[]).0,
        Measure::OldestAge => oldest.map_or(0, |since| (now - since).0),
        _ => count,
    }
}

/// How many records one of these readers has yet to acknowledge, and when the oldest of them arrived.
fn unacknowledged(scenario: &Scenario, world: &World, broker: BrokerId, groups: &[GroupId]) -> (u64, Option<Time>) {
    let store = world.store(broker);
    // Where all weigh the same, a long backlog need not be walked.
    let common = scenario.producers.iter().map(|producer| producer.weight).reduce(|a, b| if a == b { a } else { 0 });
    let weigh = |messages: &mut dyn ExactSizeIterator<Item = MessageId>| match common {
        Some(each @ 1..) => messages.len() as u64 * u64::from(each),
        _ => messages.map(|message| weight(scenario, message)).sum(),
    };
    let mut count = weigh(&mut store.inbox.iter().map(|letter| letter.parcel.message));
    let mut oldest = store.inbox.front().map(|letter| letter.since);
    for (index, partition) in store.partitions.iter().enumerate() {
        let slowest = groups.iter().map(|group| world.cursor(*group, index).offset.unwrap_or(0)).min().unwrap_or(0);
        let unread = partition.records.get(slowest.max(partition.start)..).unwrap_or_default();
        count += weigh(&mut unread.iter().map(|(parcel, _)| parcel.message));
        oldest = oldest.into_iter().chain(unread.first().map(|(_, since)| *since)).min();
    }
    (count, oldest)
}

/// Messages per microsecond over a trailing window of a third of the run, or a second if that is longer.
pub fn rates(times: &[Time], totals: &[u64]) -> Vec<f32> {
    let window = Duration(times.last().map_or(0, |end| end.0 / 3)).max(Duration::seconds(1));
    let rate = |(now, total): (&Time, &u64)| {
        let before = times.partition_point(|then| *then + window <= *now).checked_sub(1);
        (total - before.map_or(0, |sample| totals[sample])) as f32 / window.0 as f32
    };
    times.iter().zip(totals).map(rate).collect()
}
