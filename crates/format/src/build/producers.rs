//! Producers, and the ids of their messages.

use queuescope_core::{
    Arrivals, Duration, Keys, MessageId, Node, Phase, Producer, ProducerId, Sns, Sqs, System, Value,
};

use super::graph::refuse_if_new;
use super::{Builder, within, within_copies};
use crate::entry::Entry;
use crate::error::{Checked, Error, quoted};
use crate::{limits, words};

impl Builder<'_> {
    pub(super) fn add_producers(&mut self, written: &Value) -> Checked<()> {
        let (events, mut messages) = (self.top.tables("event"), 0);
        for (at, entry) in self.names.producers.clone().iter().enumerate() {
            entry.require("to", "\"orders\"").map_err(|error| refuse_if_new(entry, written).err().unwrap_or(error))?;
            let (phases, waits) = (phases(entry)?, entry.text("on_reject") == "wait");
            let producer = Producer {
                name: entry.name.into(),
                label: entry.label("label"),
                to: self.destinations(entry, Node::Producer(ProducerId(at as u16)))?,
                count: phases.last().map_or(0, |phase| phase.through),
                extra: events.iter().filter(|event| event.text("publish") == entry.name).count() as u32,
                phases,
                weight: entry.amount("weight") as u32,
                batch: entry.amount("batch") as u32,
                retries: if waits && entry.amount("retries") == 0 { u32::MAX } else { entry.amount("retries") as u32 },
                retry_after: entry.duration("retry_after"),
                waits,
                arrivals: if entry.text("arrivals") == "poisson" { Arrivals::Poisson } else { Arrivals::Even },
                prefix: prefix(entry, at),
                keys: keys(entry)?,
                keyless: entry.flag("keyless"),
                attributes: entry.list("attributes").to_vec(),
                bodies: entry.list("body").to_vec(),
                dedup_ids: entry.texts("dedup_ids"),
                operation_ids: entry.texts("operation_ids"),
                size: entry.amount("size"),
                caller: entry.has("caller").then(|| entry.text("caller").into()),
                database: entry.flag("database"),
            };
            messages += u64::from(producer.total());
            within_copies(messages, &self.names, &entry.path_of(if entry.has("phases") { "phases" } else { "count" }))?;
            self.check_calls(entry, &producer)?;
            self.check_prefix(entry, &producer.prefix)?;
            self.prefixes.push(producer.prefix.clone());
            self.scenario.producers.push(producer);
        }
        let declared = self.top.all("producer");
        let disabled = declared.iter().enumerate().filter(|(_, entry)| !entry.enabled());
        self.prefixes.extend(disabled.map(|(at, entry)| prefix(entry, at)));
        Ok(())
    }

    fn check_calls(&self, entry: &Entry<'_>, producer: &Producer) -> Checked<()> {
        for to in &producer.to {
            match &self.scenario.broker(*to).system {
                // FIFO-1, KIN-1
                System::Kinesis(_) | System::Sqs(Sqs { fifo: true, .. }) | System::Sns(Sns { fifo: true, .. })
                    if producer.keyless =>
                {
                    return entry.refuse("keyless", "to Kinesis or FIFO, which need a key");
                }
                // SQS-2, SNS-3
                System::Sqs(_) | System::Sns(_) if producer.batch > 10 => {
                    return Err(entry.error("batch", "must be from 1 to 10 for SQS or SNS").hint("Lower it."));
                }
                // KIN-3
                System::Kinesis(_) if producer.weight > 1 && producer.size * u64::from(producer.weight) > 1 << 20 => {
                    let hint = "A message goes to one shard whole. Lower the weight, and send more messages.";
                    return Err(entry
                        .error("weight", "makes one message more than the 1 MiB that a shard takes in a second")
                        .hint(hint));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_prefix(&self, entry: &Entry<'_>, prefix: &str) -> Checked<()> {
        let fits = |character: char| {
            character.is_ascii_alphanumeric() || matches!(character, '-' | '_') || character > '\u{A0}'
        };
        if prefix.chars().count() > 16 || !prefix.chars().all(|character| fits(character) && !words::steers(character))
        {
            return Err(entry.error("prefix", "cannot start an id").hint("Use up to 16 letters, digits, - or _."));
        }
        let collides = |other: &str| other == prefix || is_id_of(other, prefix) || is_id_of(prefix, other);
        match self.scenario.producers.iter().find(|other| collides(&other.prefix)) {
            Some(other) => {
                let predicate = format!("gives message ids that collide with those of {}", quoted(&other.name));
                Err(entry.error("prefix", &predicate).hint("Give each producer a `prefix` of its own."))
            }
            None => Ok(()),
        }
    }

    /// The message with this id; `None` if its producer does not send that many.
    pub(super) fn message(&self, id: &str, path: &str) -> Checked<Option<MessageId>> {
        if self.prefixes.iter().any(|prefix| is_id_of(prefix, id)) {
            return Ok(self.scenario.message_named(id));
        }
        let hint = match self.prefixes.first() {
            Some(prefix) => format!("An id is a producer's prefix and a number from 1, such as {prefix}1."),
            None => "The scenario has no producer.".into(),
        };
        Err(Error::at(path, &format!("names {}, which is not a message id", quoted(id))).hint(&hint))
    }

    /// Those of the listed messages that are sent.
    pub(super) fn messages(&self, list: Option<&Value>, path: &str) -> Checked<Vec<MessageId>> {
        let mut messages = Vec::new();
        for id in list.map_or(&[][..], Value::items) {
            messages.extend(self.message(id.as_text(), path)?);
        }
        Ok(messages)
    }
}

fn is_id_of(prefix: &str, id: &str) -> bool {
    let is_number = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit());
    id.strip_prefix(prefix).is_some_and(|rest| is_number(rest) && !rest.starts_with('0'))
}

/// `o`, `p` and on round the alphabet, then `oo`, `op` and so forth.
fn prefix(entry: &Entry<'_>, position: usize) -> String {
    let letter = |at: usize| char::from(b'a' + ((at + 14) % 26) as u8);
    match entry.text("prefix") {
        "" => (position / 26).checked_sub(1).into_iter().chain([position]).map(letter).collect(),
        written => written.into(),
    }
}

fn keys(entry: &Entry<'_>) -> Checked<Keys> {
    if entry.flag("keyless") {
        entry.refuse("keys", "with `keyless`")?;
    }
    if let Some(count) = entry.optional("keys") {
        return Ok(Keys::Random { count: count as u32, hot_rate: entry.rate("hot_key_rate") });
    }
    if entry.amount("hot_key_rate") > 0 {
        entry.refuse("hot_key_rate", "unless `keys` is a number")?;
    }
    Ok(if entry.list("keys").is_empty() { Keys::MessageId } else { Keys::InTurn(entry.texts("keys")) })
}

fn phases(entry: &Entry<'_>) -> Checked<Vec<Phase>> {
    let (mut start, mut through, mut phases) = (entry.time("start"), 0, Vec::new());
    if entry.has("phases") {
        ["count", "every"].iter().try_for_each(|key| entry.refuse(key, "with `phases`"))?;
    } else {
        let (every, count) = (entry.duration("every"), entry.amount("count"));
        phases.extend((count > 0).then_some(Phase { start, every, through: count as u32 }));
        start = start + every.times(count.saturating_sub(1));
    }
    for phase in entry.tables("phases") {
        phase.require("for", "\"10m\"")?;
        if let Some(every) = phase.optional("every") {
            through += phase.amount("for").div_ceil(every);
            within(through, limits::MESSAGES, "messages", &phase.path_of("every"))?;
            phases.push(Phase { start, every: Duration(every), through: through as u32 });
        }
        start = start + phase.duration("for");
    }
    if start.since_start() <= limits::TIME {
        return Ok(phases);
    }
    let predicate = format!("puts the last message past the limit of {}", words::duration(limits::TIME));
    let key = if entry.has("phases") { "phases" } else { "every" };
    Err(entry.error(key, &predicate).hint("Send fewer messages, or send them closer together."))
}
