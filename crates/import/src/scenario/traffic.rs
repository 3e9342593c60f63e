//! What no file gives: who sends, who reads where nobody is named, and how long the work takes.

use queuescope_core::{BrokerId, Duration, JobId, Scenario, Shape, Value};
use queuescope_format::brokers::Subscriptions;
use queuescope_format::{Reads, words};

use super::draft::DraftTable;
use super::samples::{blank, samples};
use super::translate::Translator;

const MESSAGES: u64 = 12;
const EVERY: &str = "200ms";
/// In milliseconds.
const HANDLER_TIMES: [u64; 10] = [1_000, 500, 200, 100, 50, 20, 10, 5, 2, 1];
/// Past this many jobs, they share one handler time and one slider.
pub const MOST_SLIDERS: usize = 3;

impl Translator<'_> {
    /// Gives a reader to each queue, log and subscription that has none, unless it only takes failures.
    pub fn add_stand_in_jobs(&mut self) {
        let is_read = |name: &str| self.draft.tables.iter().any(|job| job.text("from") == name && is_active_job(job));
        let readable = self.draft.tables.iter().filter(|table| table.broker_kind().is_some_and(|it| it.is_readable()));
        let mut unread: Vec<_> = readable
            .map(|it| it.name().to_owned())
            .filter(|it| !is_read(it) && !self.failure_destinations.contains(it))
            .collect();
        if unread.is_empty() && !self.draft.tables.iter().any(is_active_job) {
            unread = self.add_stand_in_subscribers();
        }
        for name in unread {
            let path = format!("job.{}", self.names.claim(&format!("{name}-reader"), "job"));
            let mut job = DraftTable::stand_in(path, "the files name no reader, so this one stands in");
            if let Some(label) = self.draft.broker(&name).and_then(|it| it.value("label")) {
                job.plain("label", format!("{} reader", label.as_text()));
            }
            job.plain("from", name.as_str());
            match self.draft.broker(&name).and_then(|table| table.broker_kind()?.reads(&Value::Null)) {
                Some(Reads::Stream) => job.assume("batch", 100, "a shard allows only 5 reads a second"),
                Some(Reads::Queue | Reads::Subscription) => {
                    job.assume("workers", 2, "it takes two to show a lease that runs out");
                }
                Some(Reads::ConsumerGroup | Reads::ShareGroup | Reads::Host | Reads::SnsEvents) | None => {}
            }
            self.draft.tables.push(job);
        }
    }

    /// For files with nothing but topics.
    fn add_stand_in_subscribers(&mut self) -> Vec<String> {
        let (mut added, mut names) = (Vec::new(), Vec::new());
        for topic in &self.draft.tables {
            let Some(kind) = topic.broker_kind().filter(|kind| kind.is_topic()) else { continue };
            let name = self.names.claim(&format!("{}-subscriber", topic.name()), "queue");
            let why = "the files name no subscriber, so this one stands in";
            added.push(DraftTable::stand_in(format!("{}.subscriptions.{name}", topic.path), why));
            if let Subscriptions::Targets { queues, .. } = kind.subscriptions {
                let mut queue = DraftTable::stand_in(format!("{}.{name}", queues.key), why);
                if let Some(fifo) = topic.value("fifo") {
                    queue.assume("fifo", fifo.clone(), "as its topic is");
                }
                added.push(queue);
            }
            names.push(name);
        }
        self.draft.tables.extend(added);
        names
    }

    /// `scenario` is what the draft comes to so far. Gives a sentence on what was assumed.
    pub fn add_traffic(&mut self, scenario: &Scenario) -> String {
        let is_fed = |id| scenario.broker_ids().any(|topic| scenario.broker(topic).subscribers().contains(&id));
        let is_read = |id| scenario.job_ids().any(|job| reach(scenario, id).contains(&scenario.source(job)));
        let entry_points = scenario.broker_ids().filter(|id| !is_fed(*id) && is_read(*id));
        let (failure_destinations, entry_points): (Vec<_>, Vec<_>) =
            entry_points.partition(|id| self.failure_destinations.contains(&scenario.broker(*id).name));
        // If only failure destinations are read, something that is not simulated must be feeding them.
        let entry_points = if entry_points.is_empty() { failure_destinations } else { entry_points };
        let samples: Vec<_> = entry_points.iter().map(|id| samples(scenario, *id)).collect();
        let count = samples.iter().map(|it| it.len() as u64).fold(MESSAGES, u64::max);
        let mut producers = Vec::new();
        for (id, samples) in entry_points.iter().zip(samples) {
            let name = scenario.broker(*id).name.as_str();
            let own = if entry_points.len() == 1 { "sender".into() } else { format!("{name}-sender") };
            let mut producer = DraftTable::stand_in(
                format!("producer.{}", self.names.claim(&own, "producer")),
                "no file says who sends",
            );
            producer.plain("to", name);
            producer.assume("count", count, "no file gives the traffic");
            producer.assume("every", EVERY, "no file gives the traffic");
            if reach(scenario, *id).into_iter().any(|it| has_keys(scenario, it)) {
                producer.assume(
                    "keys",
                    Value::List(["a", "b", "c"].map(Value::from).into()),
                    "order is kept within a key",
                );
            }
            let (attributes, bodies) =
                samples.into_iter().map(|it| (it.attributes, it.body)).unzip::<_, _, Vec<_>, Vec<_>>();
            for (field, values) in [("attributes", attributes), ("body", bodies)] {
                if values.iter().any(|value| *value != blank()) {
                    producer.assume(field, Value::List(values), "made to pass and to fail the filters");
                }
            }
            producers.push(producer);
        }
        self.draft.tables.splice(0..0, producers);
        format!("Assumed: {count} messages, one every {EVERY}, and {} of work on each.", self.add_work(scenario))
    }

    fn add_work(&mut self, scenario: &Scenario) -> String {
        let mut times: Vec<_> = scenario.job_ids().map(|id| handler_time(scenario, id)).collect();
        let (least, most) = (times.iter().copied().min().unwrap_or(1), times.iter().copied().max().unwrap_or(1));
        let is_shared = times.len() > MOST_SLIDERS;
        if is_shared {
            times.fill(least);
        }
        for (id, time) in scenario.job_ids().zip(times) {
            let path = format!("job.{}", scenario.job(id).name);
            let Some(job) = self.draft.tables.iter_mut().find(|table| table.path == path) else { continue };
            let work = if time == 1_000 { "1s".into() } else { format!("{time}ms") };
            job.assume("work", work, "no file gives the time for one message; at this, a full batch is done in time");
            if is_filtered(scenario, scenario.source(id)) {
                job.assume("wants", "matching", "what its filter rejects is not a loss");
            }
        }
        let [least, most] = [least, most].map(|time| words::duration(Duration::millis(time)));
        if is_shared || least == most { least } else { format!("{least} to {most}") }
    }
}

pub fn is_active_job(table: &DraftTable) -> bool {
    table.is_job() && table.value("enabled") != Some(&false.into())
}

/// The broker, and those that it copies to.
fn reach(scenario: &Scenario, id: BrokerId) -> Vec<BrokerId> {
    scenario.broker(id).subscribers().into_iter().chain([id]).collect()
}

fn has_keys(scenario: &Scenario, id: BrokerId) -> bool {
    let broker = scenario.broker(id);
    broker.keeps_key_order() || broker.shape() == Shape::Log
}

fn is_filtered(scenario: &Scenario, read: BrokerId) -> bool {
    scenario.broker_ids().filter_map(|topic| scenario.subscription(topic, read)).any(|terms| terms.filter.is_some())
}

/// A round time, in milliseconds, at which a full batch takes at most three quarters of the time that it has.
fn handler_time(scenario: &Scenario, id: JobId) -> u64 {
    let job = scenario.job(id);
    let allowed = scenario.time_limit(id).map_or(Duration::days(1), |(_, limit)| limit.length);
    HANDLER_TIMES.into_iter().find(|time| time * 1_000 * u64::from(job.batch) <= allowed.0 / 4 * 3).unwrap_or(1)
}
