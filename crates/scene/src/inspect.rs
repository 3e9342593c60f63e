//! One producer, broker or job, opened up: the settings in force, and what it holds at the playhead.

use queuescope_core::{
    Absence, Ack, BrokerId, Fact, Idempotency, Input, JobId, Kafka, Keys, Kinesis, Lambda, MessageId, Node, ProducerId,
    Rate, Scenario, Sns, Source, Sqs, System, Time, Value, Work, WorkerId,
};
use queuescope_format::words;

use crate::cast::{groups_on, members};
use crate::sentence::{Sentence, counted, say, who};
use crate::story::{filter, in_force::InForce};
use crate::world::World;

const MOST_LINES: u64 = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    pub title: String,
    /// "SQS queue".
    pub kind: String,
    /// Names and values, as people say them.
    pub settings: Vec<(String, String)>,
    /// "Holds 3 messages".
    pub heading: String,
    /// A long list ends in "and 40 more".
    pub contents: Vec<Sentence>,
}

struct Page<'a> {
    scenario: &'a Scenario,
    in_force: InForce<'a>,
    world: &'a World,
    now: Time,
    found: Inspection,
    lines: u64,
}

/// `facts` is the run up to `now`.
pub fn inspect(scenario: &Scenario, facts: &[(Time, Fact)], now: Time, node: Node) -> Inspection {
    let mut in_force = InForce::default();
    facts.iter().for_each(|(_, fact)| in_force.update(scenario, fact));
    let mut page =
        Page { scenario, in_force, world: &World::after(scenario, facts), now, found: Inspection::default(), lines: 0 };
    let kind = match node {
        Node::Producer(id) => page.producer(id, facts),
        Node::Job(id) => page.job(id),
        Node::Broker(id) => match &scenario.broker(id).system {
            System::Sqs(queue) => page.queue(id, queue, facts),
            System::Kinesis(stream) => page.stream(id, stream),
            System::Sns(topic) => page.topic(id, topic),
            System::Kafka(log) => page.log(id, log),
            System::Pubsub(_) => "Pub/Sub topic",
            System::PubsubSubscription(_) => "Pub/Sub subscription",
        },
    };
    if page.lines > MOST_LINES {
        page.found.contents.push(say!("and {} more", words::count(page.lines - MOST_LINES)));
    }
    Inspection { title: scenario.label(node).into(), kind: kind.into(), ..page.found }
}

/// Each method that fills in the page gives the node's kind.
impl Page<'_> {
    fn set(&mut self, name: &str, value: Sentence) {
        self.found.settings.push((name.into(), value.plain(self.scenario)));
    }

    fn set_chance(&mut self, name: &str, chance: Rate) {
        if chance.0 > 0 {
            self.set(name, words::rate(chance).into());
        }
    }

    fn set_list(&mut self, name: &str, mut items: Vec<Sentence>) {
        if items.len() > 6 {
            let rest = say!("{} more", items.len() as u64 - 5);
            items.truncate(5);
            items.push(rest);
        }
        if !items.is_empty() {
            self.set(name, Sentence::list(items));
        }
    }

    fn set_targets(&mut self, name: &str, brokers: &[BrokerId]) {
        self.set_list(name, brokers.iter().map(|id| self.label(*id)).collect());
    }

    fn head(&mut self, verb: &str, count: u64, one: &str, many: &str) {
        self.found.heading = format!("{verb} {}", counted(count, one, many));
    }

    /// Counts a line, and says whether there is room for it.
    fn has_room(&mut self) -> bool {
        self.lines += 1;
        self.lines <= MOST_LINES
    }

    fn line(&mut self, line: Sentence) {
        if self.has_room() {
            self.found.contents.push(line);
        }
    }

    fn label(&self, broker: BrokerId) -> Sentence {
        self.scenario.broker(broker).label.as_str().into()
    }

    /// "o1 (key: a, item: phone)".
    fn message(&self, message: MessageId) -> Sentence {
        let mut details = Vec::new();
        if self.scenario.producer(self.scenario.origin(message).0).keys != Keys::MessageId {
            details.push(format!("key: {}", self.scenario.key(message)));
        }
        if let Some(Value::Table(attributes)) = self.scenario.attributes(message) {
            attributes.iter().for_each(|(key, value)| details.push(format!("{key}: {}", filter::spell(value))));
        }
        if details.is_empty() { message.into() } else { say!("{} ({})", message, details.join(", ")) }
    }

    fn producer(&mut self, id: ProducerId, facts: &[(Time, Fact)]) -> &'static str {
        let producer = self.scenario.producer(id);
        self.set_targets("Sends to", &producer.to);
        self.set("Messages", words::count(producer.total().into()).into());
        if producer.count > 1 {
            self.set_list("Time between them", producer.phases.iter().map(|phase| phase.every.into()).collect());
        }
        if producer.weight > 1 {
            self.set("Each stands for", say!("{} records", u64::from(producer.weight)));
        }
        self.set("Size of each", words::size(producer.size).into());
        self.head("Has sent", self.world.producers[id.index()].sent, "message", "messages");
        for (at, fact) in facts.iter().rev() {
            if let Fact::Sent { producer, message, resend } = *fact
                && producer == id
                && self.has_room()
            {
                let again = if resend { " again" } else { "" };
                self.found.contents.push(say!("{}, sent{} at {}", self.message(message), again, at.since_start()));
            }
        }
        "Producer"
    }

    fn queue(&mut self, id: BrokerId, queue: &Sqs, facts: &[(Time, Fact)]) -> &'static str {
        if !queue.internal {
            self.set("Visibility timeout", self.in_force.visibility_timeout(id, queue).into());
        }
        self.set("Retention", queue.retention.into());
        if queue.delay.0 > 0 {
            self.set("Delay", queue.delay.into());
        }
        if let Some(policy) = queue.dead_letter {
            let receives = counted(policy.max_receives.into(), "receive", "receives");
            self.set("Dead letters", say!("to {} after {}", self.label(policy.queue), receives));
        }
        self.set_chance("Duplicates", queue.duplicate_rate);
        self.set_chance("Out of turn", queue.reorder_rate);
        self.latest_body(id, facts);
        let inbox = &self.world.store(id).inbox;
        self.head("Holds", inbox.len() as u64, "message", "messages");
        for letter in inbox {
            if !self.has_room() {
                continue;
            }
            let state = match (letter.hidden.map(|hidden| hidden.until - self.now), letter.holder) {
                (Some(left), Some(holder)) => {
                    say!("was received by {}, and is hidden for another {}", who(self.scenario, holder), left)
                }
                (Some(left), None) => say!("is delayed for another {}", left),
                (None, _) => say!("is visible, and arrived {} ago", self.now - letter.since),
            };
            self.found.contents.push(say!("{} {}", self.message(letter.parcel.message), state));
        }
        match queue {
            Sqs { internal: true, .. } => "Events waiting for an invocation",
            Sqs { fifo: true, .. } => "SQS FIFO queue",
            _ => "SQS queue",
        }
    }

    /// SNS-4: what the last message from a topic looked like on arrival.
    fn latest_body(&mut self, id: BrokerId, facts: &[(Time, Fact)]) {
        for (_, fact) in facts.iter().rev() {
            if let Fact::Accepted { broker, parcel, from: Source::Topic(topic, _), .. } = *fact
                && let System::Sns(topic) = &self.scenario.broker(topic).system
                && let Some(entry) = topic.subscriptions.iter().find(|entry| broker == id && entry.queue == id)
            {
                self.set("Delivery", if entry.raw { "raw" } else { "in an SNS envelope" }.into());
                let name = format!("Body of {}", self.scenario.message_name(parcel.message));
                return self.set(&name, filter::as_delivered(self.scenario, parcel.message, entry.raw).into());
            }
        }
    }

    fn topic(&mut self, id: BrokerId, topic: &Sns) -> &'static str {
        self.set("Retention", "none: it copies and forgets".into());
        self.head("Has", topic.subscriptions.len() as u64, "subscription", "subscriptions");
        for entry in &topic.subscriptions {
            let what = self
                .in_force
                .filter(id, entry)
                .map(|filter| say!(" whose {}", filter::wants(filter)))
                .unwrap_or_default();
            let mut line = say!("{} gets every message{}", self.label(entry.queue), what);
            if entry.created_at > Time::START {
                line.append(say!(", from {} on", entry.created_at.since_start()));
            }
            self.line(line);
        }
        if topic.fifo { "SNS FIFO topic" } else { "SNS topic" }
    }

    fn log(&mut self, id: BrokerId, log: &Kafka) -> &'static str {
        let partitions = self.in_force.partitions(id, log.partitions);
        self.set("Partitions", u64::from(partitions).into());
        self.set("Retention", log.retention.map_or("for ever".into(), Sentence::from));
        if let Some(bytes) = log.retention_bytes {
            self.set("Retention by size", say!("{} a partition", words::size(bytes)));
        }
        self.rows(id, "Partition", partitions as usize);
        "Kafka topic"
    }

    fn stream(&mut self, id: BrokerId, stream: &Kinesis) -> &'static str {
        let store = self.world.store(id);
        let open = if store.open.is_empty() { 0..stream.shards as usize } else { store.open.clone() };
        self.set("Open shards", (open.len() as u64).into());
        self.set("Each takes", "1,000 records and 1 MiB a second".into());
        self.set("Retention", stream.retention.into());
        self.set("Records throttled", words::count(store.throttled).into());
        self.rows(id, "Shard", open.end);
        "Kinesis stream"
    }

    fn rows(&mut self, id: BrokerId, noun: &str, count: usize) {
        let (store, groups) = (self.world.store(id), groups_on(self.scenario, id));
        self.head("Holds", store.stored() as u64, "record", "records");
        for index in 0..count {
            let (start, records) = store.partitions.get(index).map_or((0, &[][..]), |part| (part.start, &part.records));
            let name = |offset: usize| Sentence::from(records[offset].0.message);
            let held = match records.len() - start {
                0 => "nothing".into(),
                1..=6 => Sentence::list((start..records.len()).map(name).collect()),
                count => say!("{} records, from {} to {}", count as u64, name(start), name(records.len() - 1)),
            };
            self.line(say!(
                "{} {} {} {}",
                noun,
                index as u64,
                if index < store.open.start { "is closed, and holds" } else { "holds" },
                held
            ));
            for group in &groups {
                let cursor = self.world.cursor(*group, index);
                let place = match cursor.offset {
                    None => "has no cursor yet".into(),
                    Some(offset) if offset < start => "has its cursor at a record that is gone".into(),
                    Some(offset) if offset >= records.len() => "is up to date".into(),
                    Some(offset) => {
                        say!("has its cursor at {}, {} behind", name(offset), (records.len() - offset) as u64)
                    }
                };
                let owner = match (cursor.owner, &members(self.scenario, *group)[..]) {
                    (Some(worker), _) => who(self.scenario, worker),
                    (None, [job]) => (*job).into(),
                    _ => "with no reader".into(),
                };
                self.line(say!("Group “{}” ({}) {}", self.scenario.groups[group.index()].name.as_str(), owner, place));
            }
        }
    }

    fn job(&mut self, id: JobId) -> &'static str {
        let (job, host) = (self.scenario.job(id), self.scenario.host(id));
        match job.input {
            Input::Inside(host) => self.set("Runs inside", host.into()),
            _ => self.set("Reads", self.label(self.scenario.source(id))),
        }
        self.set_targets("Forwards to", &job.to);
        let work = match job.work {
            Work::Fixed(length) => length.into(),
            Work::LogNormal { p50, p99 } => say!("about {}, and over {} for 1 in 100", p50, p99),
        };
        self.set("Work", work);
        self.set_list(
            "Except",
            job.work_on.iter().map(|(message, length)| say!("{} on {}", *length, *message)).collect(),
        );
        if host == id {
            self.intake(id);
        }
        let idempotent = match job.idempotency {
            Idempotency::None => "no",
            Idempotency::Atomic => "yes",
            Idempotency::CheckFirst => "checks first, records after",
        };
        self.set("Idempotent", idempotent.into());
        for (name, messages) in [("Fails on", self.in_force.fail_on(id, &job.fail_on)), ("Crashes on", &job.crash_on)] {
            self.set_list(name, messages.iter().map(|message| (*message).into()).collect());
        }
        self.set_chance("Fails", job.fail_rate);
        self.set_chance("Crashes", job.crash_rate);
        for seat in 0..self.world.jobs[host.index()].seats.len() as u16 {
            self.worker(WorkerId { job: host, seat });
        }
        self.head(if host == id { "Has" } else { "Shares" }, self.lines, "worker", "workers");
        if job.lambda.is_some() { "Lambda function" } else { "Job" }
    }

    /// How a job with workers of its own receives and acknowledges.
    fn intake(&mut self, id: JobId) {
        let job = self.scenario.job(id);
        if job.batch > 1 {
            self.set(
                "Batch",
                say!("up to {}{}", u64::from(job.batch), if job.parallel { ", in parallel" } else { "" }),
            );
        }
        let mut verb = "Deletes";
        if let Input::Log(consumer) = &job.input {
            verb = "Commits";
            let on_kafka = matches!(self.scenario.broker(self.scenario.source(id)).system, System::Kafka(_));
            if on_kafka {
                self.set("Group id", self.scenario.groups[consumer.group.index()].name.as_str().into());
            }
            self.set(
                "Without a cursor, starts from",
                if consumer.from_earliest { "earliest" } else { "latest" }.into(),
            );
            if on_kafka {
                self.set("Session timeout", self.in_force.session_timeout(id, consumer).into());
                self.set("Longest between polls", self.in_force.max_poll_interval(id, consumer).into());
            } else {
                self.set(
                    "Reads by",
                    job.poll_every.map_or("enhanced fan-out".into(), |every| say!("polling every {}", every)),
                );
            }
        }
        let when = match job.ack {
            Ack::After => "after the work",
            Ack::AfterBatch => "after the whole batch",
            Ack::Before => "before the work",
            Ack::Never => "never",
            Ack::Auto => "automatically, at a poll",
            Ack::Background => "automatically, on a timer",
        };
        self.set(verb, when.into());
        if let Some(every) = job.heartbeat {
            self.set("Heartbeat", say!("every {}", every));
        }
        if job.skip_errors {
            self.set("After an error", "skips the message".into());
        }
        if let Some(lambda) = &job.lambda {
            self.function(id, lambda);
        }
    }

    fn function(&mut self, id: JobId, lambda: &Lambda) {
        let count = |count: Option<u32>| count.map(|count| Sentence::from(u64::from(count)));
        let settings = [
            ("Timeout", Some(self.in_force.timeout(id, lambda).into())),
            ("Batch window", (lambda.window.0 > 0).then(|| lambda.window.into())),
            ("Batches for each shard", count(Some(lambda.parallelization).filter(|lanes| *lanes > 1))),
            ("Failures are reported", lambda.partial_batch.then(|| "one by one".into())),
            ("A failed batch is", lambda.bisect.then(|| "halved".into())),
            ("Most retries", count(lambda.max_retries)),
            ("Oldest record", lambda.max_age.map(Sentence::from)),
            ("Reports failures to", lambda.on_failure.map(|to| self.label(to))),
            ("Reserved concurrency", count(lambda.reserved_concurrency)),
            ("Maximum concurrency", count(lambda.max_concurrency)),
        ];
        for (name, value) in settings {
            value.into_iter().for_each(|value| self.set(name, value));
        }
    }

    fn worker(&mut self, worker: WorkerId) {
        let Some(seat) = self.world.seat(worker) else { return };
        let mut state = match (seat.away, seat.task) {
            (Some((Absence::Retired, _)), _) => return,
            (Some((Absence::NotStarted, Some(at))), _) => say!("starts in {}", at - self.now),
            (Some((_, Some(at))), _) => say!("is down, and due back in {}", at - self.now),
            (Some(_), _) => "is down".into(),
            (None, Some(task)) => {
                let guest = if task.job == worker.job { Sentence::default() } else { say!(" for {}", task.job) };
                say!("is working on {}{}, with {} to go", task.parcel.message, guest, task.until - self.now)
            }
            (None, None) if seat.hands.is_empty() => "is idle".into(),
            (None, None) => "is busy".into(),
        };
        if seat.hands.len() > 1 {
            state.append(say!(", and holds {} messages", seat.hands.len() as u64));
        }
        self.line(say!("{} {}", who(self.scenario, worker), state));
    }
}
