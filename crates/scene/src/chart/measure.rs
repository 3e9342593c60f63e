//! Reads a chart's series off a world.

use queuescope_core::{BrokerId, Duration, GroupId, MessageId, Node, Scenario, Time};
use queuescope_format::{Figure, Measure, Series};

use queuescope_explain::run_state::{Claim, RunState, weight};
use queuescope_explain::topology::{groups_on, is_subscription};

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

/// A count, an age in microseconds, millionths of a dollar, or for a rate the total so far.
pub fn read(scenario: &Scenario, state: &RunState, now: Time, series: Series) -> u64 {
    let charge = |node| state.bill.charge(scenario, node, now).map_or(0, |charge| charge.dollars);
    match (series.of, series.measure) {
        (Node::Broker(broker), Measure::Cost) => {
            let parts = scenario.broker(broker).subscribers().into_iter().filter(|to| is_subscription(scenario, *to));
            parts.map(|to| charge(Node::Broker(to))).fold(charge(series.of), u64::saturating_add)
        }
        (node, Measure::Cost) => charge(node),
        (Node::Producer(id), _) => state.producers[id.index()].sent * u64::from(scenario.producer(id).weight),
        (Node::Job(job), Measure::AckRate) => state.jobs[scenario.host(job).index()].acks,
        (Node::Job(job), Measure::Throttles) => state.store(scenario.source(job)).throttled,
        (Node::Broker(broker), Measure::Throttles) => state.store(broker).throttled,
        (_, Measure::OldestAge) => backlog(scenario, state, series).1.map_or(0, |since| (now - since).0),
        _ => backlog(scenario, state, series).0,
    }
}

/// What a thinned copy of the world must keep for the figure's charts.
pub fn backlogs(figure: &Figure, state: &RunState) -> Vec<(Series, (u64, Option<Time>))> {
    let all = figure.charts.iter().flat_map(super::shown);
    all.map(|series| (*series, backlog(&figure.scenario, state, *series))).collect()
}

fn backlog(scenario: &Scenario, state: &RunState, series: Series) -> (u64, Option<Time>) {
    if let Some((_, kept)) = state.kept.backlogs.iter().find(|(of, _)| *of == series) {
        return *kept;
    }
    let (broker, groups) = match series.of {
        Node::Producer(_) => return (0, None),
        Node::Job(job) => (scenario.source(job), scenario.group_of(job).into_iter().collect()),
        Node::Broker(broker) => (broker, groups_on(scenario, broker)),
    };
    unacknowledged(scenario, state, broker, if series.measure == Measure::Stored { &[] } else { &groups })
}

/// How many records one of these readers has yet to acknowledge, and when the oldest of them arrived.
fn unacknowledged(scenario: &Scenario, state: &RunState, broker: BrokerId, groups: &[GroupId]) -> (u64, Option<Time>) {
    let store = state.store(broker);
    // Where all weigh the same, a long backlog need not be walked.
    let common = scenario.producers.iter().map(|producer| producer.weight).reduce(|a, b| if a == b { a } else { 0 });
    let weigh = |messages: &mut dyn ExactSizeIterator<Item = MessageId>| match common {
        Some(each @ 1..) => messages.len() as u64 * u64::from(each),
        _ => messages.map(|message| weight(scenario, message)).sum(),
    };
    let mut count = weigh(&mut store.inbox.iter().map(|letter| letter.copy.message));
    let mut oldest = store.inbox.front().map(|letter| letter.since);
    for (index, partition) in store.partitions.iter().enumerate() {
        let slowest = groups.iter().map(|group| state.cursor(*group, index).offset.unwrap_or(0)).min().unwrap_or(0);
        let unread = partition.records.get(slowest.max(partition.start)..).unwrap_or_default();
        count += weigh(&mut unread.iter().map(|(copy, _)| copy.message));
        // A share group finishes records beyond its cursor.
        let touched = groups.iter().map(|group| state.claims(*group, index).len()).max().unwrap_or(0);
        for offset in slowest.max(partition.start)..touched {
            let done = |group: &GroupId| {
                state.cursor(*group, index).offset > Some(offset)
                    || matches!(state.claim(*group, index, offset), Claim::Finished | Claim::GivenUp)
            };
            if groups.iter().all(done) {
                count -= weight(scenario, partition.records[offset].0.message);
            }
        }
        oldest = oldest.into_iter().chain(unread.first().map(|(_, since)| *since)).min();
    }
    (count, oldest)
}

/// Messages per microsecond over a trailing window, from 1 s to a third of the run.
///
/// The window is the stretch of playback that about five of the run's `messages` take, so a busy run shows its spikes.
pub fn rates(times: &[Time], totals: &[u64], messages: u32) -> Vec<f32> {
    let last = times.len() - 1;
    let samples = (last * 5 / messages.max(5) as usize).max(last / 24);
    let rate = |(index, total): (usize, &u64)| {
        let (now, end) = (times[index], index.max(samples));
        let window = (times[end] - times[end - samples]).min(Duration(times[last].0 / 3)).max(Duration::seconds(1));
        let before = times.partition_point(|then| *then + window <= now).checked_sub(1);
        let (counted, span) = before.map_or((0, window), |sample| (totals[sample], now - times[sample]));
        (total - counted) as f32 / span.0 as f32
    };
    totals.iter().enumerate().map(rate).collect()
}
