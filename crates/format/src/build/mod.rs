//! Turns the checked tree into a scenario: resolves names, and checks what involves more than one value.

mod attribute_filter;
mod brokers;
mod changes;
mod events;
mod filter;
mod fit;
mod graph;
mod groups;
mod jobs;
mod lambda;
mod names;
mod producers;
mod pubsub;

use queuescope_core::{BrokerId, Duration, Node, Prices, Scenario, Value};

pub use fit::{Reads, misfit};
pub(crate) use names::{Names, Wanted};

use crate::entry::Entry;
use crate::error::{Checked, Error, quoted};
use crate::fields::{PRICE, PRICES_AS_OF};
use crate::{limits, words};

pub(crate) struct Builder<'a> {
    pub names: Names<'a>,
    pub scenario: Scenario,
    top: Entry<'a>,
    wires: Vec<graph::Wire>,
    /// The prefixes of all producers, disabled ones too.
    prefixes: Vec<String>,
    /// The last keys of the paths that controls set.
    controlled: Vec<String>,
    /// The most workers that each job ever has, live changes included.
    seats: Vec<u16>,
}

impl<'a> Builder<'a> {
    /// `written` is the tree before any setting changed it.
    pub fn build(top: &Entry<'a>, written: &Value) -> Checked<Self> {
        let run_for = top.optional("run_for").map(Duration);
        let mut builder = Self {
            names: Names::gather(top)?,
            scenario: Scenario { seed: top.amount("seed"), run_for, prices: prices(top), ..Scenario::default() },
            top: top.clone(),
            wires: Vec::new(),
            prefixes: Vec::new(),
            controlled: controlled_keys(top),
            seats: Vec::new(),
        };
        builder.add_brokers()?;
        builder.add_event_queues();
        builder.add_producers(written)?;
        builder.add_jobs(written)?;
        builder.refuse_excess_copies(&builder.refuse_cycles()?)?;
        builder.refuse_excess_attributes()?;
        builder.refuse_excess_fan_out()?;
        builder.refuse_stray_brokers(written)?;
        builder.add_events()?;
        Ok(builder)
    }

    /// The brokers that a producer or job sends to, without disabled ones.
    fn destinations(&mut self, entry: &Entry<'_>, from: Node) -> Checked<Vec<BrokerId>> {
        let mut brokers = Vec::new();
        for (name, path) in entry.words("to") {
            if let Some(Node::Broker(id)) = self.names.find(name, &path, Wanted::Broker)? {
                if brokers.contains(&id) {
                    return Err(Error::at(&path, &format!("names {} a second time", quoted(name))).hint("Keep one."));
                }
                brokers.push(id);
                self.connect(from, Node::Broker(id), path);
            }
        }
        Ok(brokers)
    }

    /// Whether a control changes fields of this name, so that what an event names may come and go.
    fn is_controlled(&self, key: &str) -> bool {
        self.controlled.iter().any(|controlled| controlled == key)
    }
}

fn prices(top: &Entry<'_>) -> Prices {
    let table = top.tables("price").first().map_or(&Value::Null, |entry| entry.table);
    let entry = Entry { name: "price", path: String::new(), table, section: &PRICE };
    Prices {
        as_of: PRICES_AS_OF,
        sqs_million_requests: entry.amount("sqs_million_requests"),
        sqs_fifo_million_requests: entry.amount("sqs_fifo_million_requests"),
        sns_million_requests: entry.amount("sns_million_requests"),
        sns_fifo_million_requests: entry.amount("sns_fifo_million_requests"),
        kinesis_shard_hour: entry.amount("kinesis_shard_hour"),
        kinesis_million_put_units: entry.amount("kinesis_million_put_units"),
        fan_out_shard_hour: entry.amount("fan_out_shard_hour"),
        fan_out_gb: entry.amount("fan_out_gb"),
        lambda_million_requests: entry.amount("lambda_million_requests"),
        lambda_million_gb_seconds: entry.amount("lambda_million_gb_seconds"),
        pubsub_tib: entry.amount("pubsub_tib"),
        kafka_cluster_hour: entry.amount("kafka_cluster_hour"),
    }
}

fn controlled_keys(top: &Entry<'_>) -> Vec<String> {
    let mut keys = Vec::new();
    for control in top.tables("control") {
        let mut paths = control.texts("sets");
        for option in control.tables("options") {
            paths.extend(option.settings().into_iter().map(|setting| setting.path));
        }
        keys.extend(paths.iter().filter_map(|path| path.rsplit('.').next().map(String::from)));
    }
    keys.retain(|key| matches!(key.as_str(), "workers" | "count" | "dead_letter"));
    keys.dedup();
    keys
}

/// Refuses the value at `path` if it takes a total past its limit.
fn within(total: u64, limit: u64, what: &str, path: &str) -> Checked<()> {
    if total <= limit {
        return Ok(());
    }
    let predicate = format!("brings the {what} to {}, past the limit of {}", words::count(total), words::count(limit));
    Err(Error::at(path, &predicate).hint("Scale the scenario down: a smaller one shows the same behaviour."))
}

fn within_copies(messages: u64, names: &Names<'_>, path: &str) -> Checked<()> {
    within(messages, limits::MESSAGES, "messages", path)?;
    within(messages * names.jobs.len() as u64, limits::COPIES, "messages times jobs", path)?;
    within(messages * names.brokers.len() as u64, limits::COPIES, "messages times brokers", path)
}
