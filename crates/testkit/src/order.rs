//! The order that FIFO queues, ordering keys, partitions and shards promise, whatever else goes wrong.

use std::collections::{BTreeMap, HashMap, HashSet};

use queuescope_core::{BrokerId, CopyId, Fact, GroupId, JobId, MessageCopy, Place, Scenario, System, Time, Writer};

/// Copies that must be handed out in the order in which they came.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Line {
    Partition(BrokerId, u32),
    Key(BrokerId, String),
}

/// When the message first came, and when this copy of it did.
type Turn = (usize, usize);

#[derive(Default)]
pub struct Order {
    lines: HashMap<Line, BTreeMap<Turn, MessageCopy>>,
    places: HashMap<CopyId, (Turn, Vec<Line>)>,
    lengths: HashMap<(BrokerId, u32), u64>,
    /// When each copy in a queue was last received, and by whom.
    received: HashMap<CopyId, (Time, Receiver)>,
    /// Records that a group has read, given up on or moved its cursor past.
    reached: HashSet<(GroupId, CopyId)>,
}

/// A worker or, with no seat, Lambda's pollers.
type Receiver = (JobId, Option<u16>);

impl Order {
    /// Whether the fact keeps the order.
    pub fn allows(&mut self, scenario: &Scenario, at: Time, fact: &Fact) -> bool {
        match *fact {
            Fact::Accepted { broker, copy, from, place } => {
                return self.accept(scenario, broker, copy, from, place);
            }
            Fact::Removed { copy, .. } => {
                let (turn, lines) = &self.places.get(&copy.id).cloned().unwrap_or_default();
                lines.iter().for_each(|line| _ = self.lines.entry(line.clone()).or_default().remove(turn));
            }
            Fact::Passed { group, copy, .. } => _ = self.reached.insert((group, copy.id)),
            Fact::GaveUp { job, copy, .. } => self.reached.extend(scenario.group_of(job).map(|group| (group, copy.id))),
            Fact::Polled { job, copy, throttled: false, .. } => return self.receive(copy, (at, (job, None))),
            Fact::Delivered { worker, copy, .. } => {
                let lambda = scenario.job(worker.job).lambda.as_ref();
                let Some(group) = scenario.group_of(worker.job) else {
                    return self.receive(copy, (at, (worker.job, lambda.is_none().then_some(worker.seat))));
                };
                self.reached.insert((group, copy.id));
                // LAM-11: several batches of a shard at once keep only each key's order.
                let promised = |line: &Line| match line {
                    _ if scenario.share_of(worker.job).is_some() => false,
                    Line::Partition(..) => lambda.is_none_or(|lambda| lambda.parallelization == 1),
                    Line::Key(..) => true,
                };
                return self.just_before(copy, promised).all(|copy_id| self.reached.contains(&(group, copy_id)));
            }
            _ => {}
        }
        true
    }

    fn accept(&mut self, scenario: &Scenario, id: BrokerId, copy: MessageCopy, from: Writer, place: Place) -> bool {
        let (broker, mut lines, mut dense) = (scenario.broker(id), Vec::new(), true);
        if let Place::Record { partition, offset } = place {
            lines.push(Line::Partition(id, partition));
            dense = self.lengths.insert((id, partition), offset + 1).unwrap_or(0) == offset;
        }
        let keyless = scenario.producer(scenario.origin(copy.message).0).keyless;
        let keyed = match broker.system {
            System::PubsubSubscription(_) => broker.keeps_key_order() && !keyless,
            // KIN-12: a shard is read only after its parents.
            System::Kinesis(_) => true,
            _ => broker.keeps_key_order(),
        };
        lines.extend(keyed.then(|| Line::Key(id, scenario.key(copy.message))));
        let turn = match from {
            Writer::Sought(original) | Writer::Follower(original) => (self.places[&original].0.0, self.places.len()),
            _ => (self.places.len(), 0),
        };
        lines.iter().for_each(|line| _ = self.lines.entry(line.clone()).or_default().insert(turn, copy));
        self.places.insert(copy.id, (turn, lines));
        dense
    }

    /// What a queue still holds from before it with the same key is in the same batch.
    fn receive(&mut self, copy: MessageCopy, receive: (Time, Receiver)) -> bool {
        self.received.insert(copy.id, receive);
        self.just_before(copy, |_| true).all(|copy_id| self.received.get(&copy_id) == Some(&receive))
    }

    fn just_before(&self, copy: MessageCopy, promised: impl Fn(&Line) -> bool) -> impl Iterator<Item = CopyId> {
        let (turn, lines) = &self.places[&copy.id];
        let lines = lines.iter().filter(move |line| promised(line));
        lines.filter_map(|line| Some(self.lines[line].range(..*turn).next_back()?.1.id))
    }
}
