//! What only the wiring as a whole can show.

use queuescope_core::{BrokerId, Node, System, Value};

use super::{Builder, within};
use crate::entry::{Entry, entries};
use crate::error::{Checked, Error};
use crate::limits;
use crate::path::{lookup, split};
use crate::suggest::suggest;

/// A way for messages to travel, and the value that declares it.
pub(super) struct Wire {
    from: Node,
    to: Node,
    path: String,
}

impl Builder<'_> {
    pub(super) fn connect(&mut self, from: Node, to: Node, path: String) {
        self.wires.push(Wire { from, to, path });
    }

    /// Gives each node before all that it leads to.
    pub(super) fn refuse_cycles(&self) -> Checked<Vec<Node>> {
        let mut cleared = Vec::new();
        for node in self.names.all.iter().filter_map(|(_, node)| *node) {
            self.walk(&mut vec![node], &mut cleared)?;
        }
        cleared.reverse();
        Ok(cleared)
    }

    /// Paths that part and meet again multiply a message, past what counting the brokers shows.
    pub(super) fn refuse_excess_copies(&self, upstream_first: &[Node]) -> Checked<()> {
        const HINT: &str = "Send fewer. A copy counts twice where order, dead letters or a share group's locks are kept, \
            and twice again with a `duplicate_rate`.";
        let (mut arrivals, mut copies) = (vec![0; upstream_first.len()], 0);
        for (at, node) in upstream_first.iter().enumerate() {
            let sent =
                if let Node::Producer(id) = node { self.scenario.producer(*id).total().into() } else { arrivals[at] };
            for wire in self.wires.iter().filter(|wire| wire.from == *node) {
                if let Some(to) = upstream_first.iter().position(|other| *other == wire.to) {
                    arrivals[to] += sent;
                }
                copies += if let Node::Broker(id) = wire.to { sent * self.bulk(id) } else { 0 };
                within(copies, limits::COPIES, "copies of messages", &wire.path).map_err(|error| error.hint(HINT))?;
            }
        }
        Ok(())
    }

    /// The memory that a copy takes in this broker, as a multiple of that in a plain one.
    fn bulk(&self, id: BrokerId) -> u64 {
        let (scenario, entry) = (&self.scenario, self.names.entry(Node::Broker(id)));
        let is_on = |key| entry.table.get(key).is_some_and(|it| *it != Value::Bool(false) && it.as_whole() != Some(0));
        let is_shared = scenario.job_ids().any(|job| scenario.share_of(job).is_some() && scenario.source(job) == id);
        let keeps_more = is_shared || ["fifo", "ordering", "dead_letter"].into_iter().any(is_on);
        (1 + u64::from(keeps_more)) * (1 + u64::from(is_on("duplicate_rate")))
    }

    /// Follows every wire from the end of the trail, and adds what it reaches to `cleared`.
    fn walk(&self, trail: &mut Vec<Node>, cleared: &mut Vec<Node>) -> Checked<()> {
        let Some(&here) = trail.last().filter(|here| !cleared.contains(here)) else { return Ok(()) };
        for wire in self.wires.iter().filter(|wire| wire.from == here) {
            let again = trail.iter().position(|node| *node == wire.to);
            trail.push(wire.to);
            if let Some(start) = again {
                let names: Vec<_> = trail[start..].iter().map(|node| self.names.entry(*node).name).collect();
                return Err(Error::at(&wire.path, &format!("closes a cycle: {}", names.join(" → ")))
                    .hint("A message cannot return to where it has been. Send it to another broker."));
            }
            self.walk(trail, cleared)?;
            trail.pop();
        }
        cleared.push(here);
        Ok(())
    }

    /// SQS-2
    pub(super) fn refuse_excess_attributes(&self) -> Checked<()> {
        for (producer, entry) in self.scenario.producers.iter().zip(&self.names.producers) {
            let queued = producer.to.iter().any(|to| matches!(self.scenario.broker(*to).system, System::Sqs(_)));
            if queued && producer.attributes.iter().any(|table| entries(table).len() > 10) {
                let predicate = "has more than the 10 attributes that SQS allows";
                return Err(entry.error("attributes", predicate).hint("Move some to `body`."));
            }
        }
        Ok(())
    }

    /// KIN-10
    pub(super) fn refuse_excess_fan_out(&self) -> Checked<()> {
        let mut consumers = vec![0; self.scenario.brokers.len()];
        for (id, entry) in self.scenario.job_ids().zip(&self.names.jobs) {
            let count = &mut consumers[self.scenario.source(id).index()];
            *count += u32::from(entry.flag("enhanced_fan_out"));
            if *count > 20 {
                return Err(entry
                    .error("enhanced_fan_out", "is past the 20 that a stream allows")
                    .hint("Let it poll."));
            }
        }
        Ok(())
    }

    fn is_wired(&self, node: Node) -> bool {
        self.wires.iter().any(|wire| wire.from == node || wire.to == node)
    }

    /// A setting creates tables on its way, so a slip in a name would otherwise pass for a new, idle broker.
    pub(super) fn refuse_stray_brokers(&self, written: &Value) -> Checked<()> {
        for (entry, node) in &self.names.all {
            let only_disabled = entries(entry.table).len() == 1;
            let suspect = node.map_or(only_disabled, |node| matches!(node, Node::Broker(_)) && !self.is_wired(node));
            if suspect {
                refuse_if_new(entry, written)?;
            }
        }
        Ok(())
    }
}

/// Refuses a table that is of no use as it stands, if a setting made it.
pub(super) fn refuse_if_new(entry: &Entry<'_>, written: &Value) -> Checked<()> {
    if lookup(written, &entry.path).is_some() {
        return Ok(());
    }
    let others = written.get(split(&entry.path).0).map_or(&[][..], entries);
    let known: Vec<_> = others.iter().map(|(name, _)| name.as_str()).collect();
    Err(Error::at(&entry.path, "is not in the scenario").hint(&suggest(entry.name, &known)))
}
