//! What no file gives: who sends, who reads where nobody is named, and how long the work takes.

use queuescope_core::{BrokerId, Duration, JobId, Scenario, System, Value};
use queuescope_format::{parse_duration, words};

use super::draft::Table;
use super::samples::{blank, samples};
use super::tables::Tables;

const MESSAGES: u64 = 12;
const EVERY: &str = "200ms";
/// In milliseconds.
const HANDLER_TIMES: [u64; 10] = [1_000, 500, 200, 100, 50, 20, 10, 5, 2, 1];
/// Past this many jobs, they share one handler time and one slider.
pub const MOST_SLIDERS: usize = 3;

impl Tables<'_> {
    /// Gives a reader to each queue, log and subscription that has none, unless it only takes failures.
    pub fn add_stand_in_jobs(&mut self) {
        let is_read = |name: &str| self.draft.tables.iter().any(|job| job.text("from") == name && is_active_job(job));
        let readable = self.draft.tables.iter().filter(|table| match table.section() {
            "pubsub" => table.is_subscription(),
            section => ["sqs", "kinesis", "kafka"].contains(&section),
        });
        let mut unread: Vec<_> =
            readable.map(|it| it.name().to_owned()).filter(|it| !is_read(it) && !self.sidings.contains(it)).collect();
        if unread.is_empty() && !self.draft.tables.iter().any(is_active_job) {
            unread = self.add_stand_in_subscribers();
        }
        for name in unread {
            let path = format!("job.{}", self.names.claim(&format!("{name}-reader"), "job"));
            let mut job = Table::stand_in(path, "the files name no reader, so this one stands in");
            if let Some(label) = self.draft.broker(&name).and_then(|it| it.value("label")) {
                job.plain("label", format!("{} reader", label.as_text()));
            }
            job.plain("from", name.as_str());
            match self.draft.broker(&name).map(Table::section) {
                Some("kinesis") => job.assume("batch", 100, "a shard allows only 5 reads a second"),
                Some("sqs" | "pubsub") => job.assume("workers", 2, "it takes two to show a lease that runs out"),
                _ => {}
            }
            self.draft.tables.push(job);
        }
    }

    /// For files with nothing but topics.
    fn add_stand_in_subscribers(&mut self) -> Vec<String> {
        let (mut added, mut names) = (Vec::new(), Vec::new());
        for topic in
            self.draft.tables.iter().filter(|it| ["sns", "pubsub"].contains(&it.section()) && !it.is_subscription())
        {
            let name = self.names.claim(&format!("{}-subscriber", topic.name()), "queue");
            let why = "the files name no subscriber, so this one stands in";
            added.push(Table::stand_in(format!("{}.subscriptions.{name}", topic.path), why));
            if topic.section() == "sns" {
                let mut queue = Table::stand_in(format!("sqs.{name}"), why);
                topic.value("fifo").into_iter().for_each(|fifo| queue.assume("fifo", fifo.clone(), "as its topic is"));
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
        let entrances = scenario.broker_ids().filter(|id| !is_fed(*id) && is_read(*id));
        let (sidings, entrances): (Vec<_>, Vec<_>) =
            entrances.partition(|id| self.sidings.contains(&scenario.broker(*id).name));
        // What fails may come from something that is not simulated.
        let entrances = if entrances.is_empty() { sidings } else { entrances };
        let samples: Vec<_> = entrances.iter().map(|id| samples(scenario, *id)).collect();
        let count = samples.iter().map(|it| it.len() as u64).fold(MESSAGES, u64::max);
        let mut producers = Vec::new();
        for (id, samples) in entrances.iter().zip(samples) {
            let name = scenario.broker(*id).name.as_str();
            let own = if entrances.len() == 1 { "sender".into() } else { format!("{name}-sender") };
            let mut producer =
                Table::stand_in(format!("producer.{}", self.names.claim(&own, "producer")), "no file says who sends");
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
        let table =
            |id| self.draft.tables.iter().find(|it| it.section() == "job" && it.name() == scenario.job(id).name);
        let mut times: Vec<_> =
            scenario.job_ids().map(|id| table(id).map_or(1, |it| handler_time(scenario, id, it))).collect();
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

pub fn is_active_job(table: &Table) -> bool {
    table.section() == "job" && table.value("enabled") != Some(&false.into())
}

fn reach(scenario: &Scenario, id: BrokerId) -> Vec<BrokerId> {
    scenario.broker(id).subscribers().into_iter().chain([id]).collect()
}

fn has_keys(scenario: &Scenario, id: BrokerId) -> bool {
    let broker = scenario.broker(id);
    broker.keeps_key_order() || matches!(broker.system, System::Kafka(_) | System::Kinesis(_))
}

fn is_filtered(scenario: &Scenario, read: BrokerId) -> bool {
    scenario.broker_ids().any(|id| match &scenario.broker(id).system {
        System::Sns(topic) => topic.subscriptions.iter().any(|it| it.queue == read && it.filter.is_some()),
        System::PubsubSubscription(it) => id == read && it.filter.is_some(),
        _ => false,
    })
}

/// A round time, in milliseconds, at which a full batch takes at most three quarters of the time that it has.
fn handler_time(scenario: &Scenario, id: JobId, table: &Table) -> u64 {
    let (job, read) = (scenario.job(id), scenario.source(id));
    let allowed = match (&job.lambda, &scenario.broker(read).system) {
        (Some(lambda), _) => lambda.timeout,
        (_, System::Sqs(queue)) => queue.visibility_timeout,
        (_, System::PubsubSubscription(it)) => it.ack_deadline,
        (_, System::Kafka(_)) => parse_duration(table.text("max_poll_interval")).unwrap_or(Duration::minutes(5)),
        _ => Duration::days(1),
    };
    HANDLER_TIMES.into_iter().find(|time| time * 1_000 * u64::from(job.batch) <= allowed.0 / 4 * 3).unwrap_or(1)
}
