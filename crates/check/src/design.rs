//! A scenario's tree without its presentation, and the changes that a search makes to it.

use queuescope_core::{Arrivals, Duration, Job, Keys, Partitioner, Scenario, System, Time, Value, Work};
use queuescope_format::fields::Unit;
use queuescope_format::{Document, Error, Setting, apply, lookup};

const PRESENTATION: [&str; 7] = ["title", "caption", "control", "lane", "note", "chart", "expect"];

#[derive(Clone)]
pub(crate) struct Design(pub Value);

pub(crate) fn set(path: impl Into<String>, value: impl Into<Value>) -> Setting {
    Setting { path: path.into(), value: value.into() }
}

pub(crate) fn unset(path: impl Into<String>) -> Setting {
    set(path, "")
}

pub(crate) fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

pub(crate) fn length(duration: Duration) -> Value {
    Unit::Duration.write(duration.0)
}

pub(crate) fn instant(time: Time) -> Value {
    length(time.since_start())
}

impl Design {
    /// Fails as the document would, with its lines.
    pub fn new(document: &Document, settings: &[Setting]) -> Result<(Self, Scenario), Error> {
        let scenario = document.figure(settings)?.scenario;
        let mut design = Self(document.tree.clone()).with(settings).with(&PRESENTATION.map(unset));
        // An event may be aimed at something that only a control would bring about.
        while let Err(error) = design.document().figure(&[]) {
            let nth = error.path.strip_prefix("event.").and_then(|rest| rest.split('.').next()).map(String::from);
            design = design.with(&[unset(format!("event.{}", nth.ok_or(error)?))]);
        }
        Ok((design, scenario))
    }

    /// A setting that does not fit the tree is left out, and so changes nothing.
    pub fn with(&self, settings: &[Setting]) -> Self {
        let mut tree = self.0.clone();
        settings.iter().for_each(|setting| _ = apply(&mut tree, setting));
        Self(tree)
    }

    pub fn document(&self) -> Document {
        Document::from_tree("", self.0.clone())
    }

    pub fn scenario(&self) -> Option<Scenario> {
        self.document().figure(&[]).ok().map(|figure| figure.scenario)
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        lookup(&self.0, path)
    }

    pub fn count(&self, list: &str) -> usize {
        self.get(list).map_or(0, |list| list.items().len())
    }

    pub fn add_event(&self, event: Value) -> Setting {
        set(format!("event.{}", self.count("event")), event)
    }

    /// With each producer's timetable cut to its first messages, and without the resends of those that go.
    pub fn with_first(&self, scenario: &Scenario, most: u32) -> Self {
        let mut settings = Vec::new();
        for producer in scenario.producers.iter().filter(|producer| producer.count > most) {
            let path = format!("producer.{}", producer.name);
            let (mut phases, mut sent, mut at) = (Vec::new(), 0, producer.phases[0].start);
            for phase in producer.phases.iter().take_while(|phase| std::mem::replace(&mut sent, phase.through) < most) {
                let before = producer.phases.iter().map(|it| it.through).filter(|it| *it < phase.through).max();
                let span = phase.every.times((phase.through.min(most) - before.unwrap_or(0)).into());
                phases.extend((phase.start > at).then(|| table([("for", length(phase.start - at))])));
                phases.push(table([("for", length(span)), ("every", length(phase.every))]));
                at = phase.start + span;
            }
            if self.get(&format!("{path}.phases")).is_some() {
                settings.push(set(format!("{path}.start"), instant(producer.phases[0].start)));
                settings.push(set(format!("{path}.phases"), Value::List(phases)));
            } else {
                settings.push(set(format!("{path}.count"), u64::from(most)));
            }
        }
        for nth in (0..self.count("event")).rev() {
            let resent = self.get(&format!("event.{nth}.resend")).and_then(|id| scenario.message_named(id.as_text()));
            if resent.is_some_and(|message| scenario.origin(message).1 > most) {
                settings.push(unset(format!("event.{nth}")));
            }
        }
        self.with(&settings)
    }
}

/// Whether another seed could give another history.
fn has_chance(scenario: &Scenario) -> bool {
    let producers = scenario.producers.iter().any(|producer| {
        producer.keyless || matches!(producer.keys, Keys::Random { .. }) || producer.arrivals == Arrivals::Poisson
    });
    let brokers = scenario.brokers.iter().any(|broker| match &broker.system {
        System::Sqs(queue) => queue.duplicate_rate.0 + queue.reorder_rate.0 > 0,
        System::PubsubSubscription(it) => it.duplicate_rate.0 + it.reorder_rate.0 > 0,
        // librdkafka takes an empty key for none.
        System::Kafka(log) => log.lost_ack_rate.0 + log.lost_write_rate.0 > 0 || log.partitioner != Partitioner::Java,
        _ => false,
    });
    let jobs = |job: &Job| job.fail_rate.0 + job.crash_rate.0 > 0 || !matches!(job.work, Work::Fixed(_));
    producers || brokers || scenario.jobs.iter().any(jobs)
}

/// The scenario's own seed and those after it, or that one alone if nothing is left to chance.
pub(crate) fn seeds(scenario: &Scenario, count: u32) -> Vec<u64> {
    let count = if has_chance(scenario) { count.max(1) } else { 1 };
    (0..count).map(|nth| scenario.seed.wrapping_add(nth.into())).collect()
}
