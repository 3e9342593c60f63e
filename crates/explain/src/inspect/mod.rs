//! One producer, broker or job, opened up: the settings in force, and what it holds at the playhead.

mod aws;
mod bill;
mod job;
mod log;
mod producer;
mod pubsub;

use queuescope_core::{BrokerId, Fact, Keys, MessageId, Node, Rate, Scenario, System, Time, Value};
use queuescope_format::words;

use crate::run_state::RunState;
use crate::sentence::{Sentence, counted, say};
use crate::story::{filter, in_force::InForce, standing::Standing};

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
    standing: Standing,
    world: &'a RunState,
    now: Time,
    found: Inspection,
    lines: u64,
}

/// `facts` is the run up to `now`.
pub fn inspect(scenario: &Scenario, facts: &[(Time, Fact)], now: Time, node: Node) -> Inspection {
    let (mut in_force, mut standing) = (InForce::default(), Standing::default());
    for (at, fact) in facts {
        in_force.update(scenario, fact);
        standing.update(scenario, *at, fact);
    }
    let world = &RunState::after(scenario, facts);
    let mut page = Page { scenario, in_force, standing, world, now, found: Inspection::default(), lines: 0 };
    let kind = match node {
        Node::Producer(id) => page.producer(id, facts),
        Node::Job(id) => page.job(id),
        Node::Broker(id) => match &scenario.broker(id).system {
            System::Sqs(queue) => page.queue(id, queue, facts),
            System::Kinesis(stream) => page.stream(id, stream),
            System::Sns(topic) => page.topic(id, topic),
            System::Kafka(log) => page.log(id, log),
            System::Pubsub(topic) => page.pubsub_topic(topic),
            System::PubsubSubscription(subscription) => page.subscription(id, subscription),
        },
    };
    page.bill(node, facts);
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
}
