//! What each message carries. Nothing is stored per message: it all follows from the producer and the number.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::collections::Map;
use crate::rng::{KeyedRng, Purpose};
use crate::{FilterScope, Keys, MessageId, Producer, ProducerId, Rate, Scenario, Value};

/// Keys, deduplication ids and operation ids as numbers, equal where the texts are.
#[derive(Clone)]
pub(crate) struct Catalog {
    series: Arc<[Series]>,
}

/// One producer's messages.
struct Series {
    first: u32,
    rng: KeyedRng,
    random_keys: Option<(u32, Rate)>,
    keys: Vec<u32>,
    dedup_ids: Vec<u32>,
    operation_ids: Vec<u32>,
    /// The number of its first set of attributes or body, and how many of each it has.
    first_variant: usize,
    attributes: usize,
    bodies: usize,
}

/// Key `kN` is this plus N. Message ids and listed texts stay below it.
const RANDOM_KEYS: u32 = 1 << 31;

impl Catalog {
    pub fn new(scenario: &Scenario) -> Self {
        let (mut listed, messages) = (Map::default(), scenario.message_count());
        let mut identify = |text: &String| {
            let drawn = text.strip_prefix('k').filter(|digits| !digits.starts_with(['0', '+']));
            let drawn = drawn.and_then(|digits| digits.parse::<u32>().ok()?.checked_add(RANDOM_KEYS));
            scenario.message_named(text).map(|message| message.0).or(drawn).unwrap_or_else(|| {
                let next = u64::from(messages) + listed.len() as u64;
                *listed.entry(KeyedRng(0).with_text(text).0).or_insert(next) as u32
            })
        };
        let mut identify_all = |texts: &[String]| texts.iter().map(&mut identify).collect();
        let (mut series, mut first, mut first_variant) = (Vec::new(), 0, 0);
        for producer in &scenario.producers {
            let (keys, random_keys) = match &producer.keys {
                Keys::MessageId => (&[][..], None),
                Keys::InTurn(keys) => (&keys[..], None),
                Keys::Random { count, hot_rate } => (&[][..], Some((*count, *hot_rate))),
            };
            let (attributes, bodies) = (producer.attributes.len().max(1), producer.bodies.len().max(1));
            series.push(Series {
                first,
                rng: series_rng(scenario.seed, &producer.prefix),
                random_keys,
                keys: identify_all(keys),
                dedup_ids: identify_all(&producer.dedup_ids),
                operation_ids: identify_all(&producer.operation_ids),
                first_variant,
                attributes,
                bodies,
            });
            first_variant += attributes.max(bodies);
            first += producer.total();
        }
        Self { series: series.into() }
    }

    pub fn producer(&self, message: MessageId) -> ProducerId {
        match *self.series {
            [_] => ProducerId(0),
            _ => ProducerId(self.series.partition_point(|series| series.first <= message.0) as u16 - 1),
        }
    }

    pub fn message(&self, producer: ProducerId, number: u32) -> MessageId {
        MessageId(self.series[producer.index()].first + number - 1)
    }

    /// Keyed by the seed and the message's name.
    pub fn rng(&self, message: MessageId) -> KeyedRng {
        let (series, number) = self.locate(message);
        series.rng.with(number.into())
    }

    /// `None` when the message is its own key.
    #[cfg_attr(for_speed, inline(always))]
    pub fn shared_key(&self, message: MessageId) -> Option<u32> {
        let (series, number) = self.locate(message);
        match series.random_keys {
            Some((count, hot_rate)) => Some(RANDOM_KEYS | draw_key(self.rng(message), count, hot_rate)),
            None => in_turn(&series.keys, number).copied(),
        }
    }

    pub fn key(&self, message: MessageId) -> u32 {
        self.shared_key(message).unwrap_or(message.0)
    }

    /// Overwrites `text` with [`Scenario::key`].
    pub fn write_key(&self, scenario: &Scenario, message: MessageId, text: &mut String) {
        let (series, number) = self.locate(message);
        text.clear();
        write_key(scenario.producer(self.producer(message)), number, series.rng, text);
    }

    pub fn dedup_id(&self, message: MessageId) -> u32 {
        let (series, number) = self.locate(message);
        *in_turn(&series.dedup_ids, number).unwrap_or(&message.0)
    }

    pub fn operation_id(&self, message: MessageId) -> u32 {
        let (series, number) = self.locate(message);
        *in_turn(&series.operation_ids, number).unwrap_or(&message.0)
    }

    /// A small number that is equal only for messages that look alike in this scope.
    pub fn variant(&self, message: MessageId, scope: FilterScope) -> usize {
        let (series, number) = self.locate(message);
        let variants = if scope == FilterScope::Body { series.bodies } else { series.attributes };
        series.first_variant + (number as usize - 1) % variants
    }

    #[cfg_attr(for_speed, inline(always))]
    fn locate(&self, message: MessageId) -> (&Series, u32) {
        let series = &self.series[self.producer(message).index()];
        (series, message.0 - series.first + 1)
    }
}

impl Scenario {
    /// The message's partition key and FIFO group.
    pub fn key(&self, message: MessageId) -> String {
        let (producer, number) = self.origin(message);
        let (producer, mut text) = (self.producer(producer), String::new());
        write_key(producer, number, series_rng(self.seed, &producer.prefix), &mut text);
        text
    }

    pub fn attributes(&self, message: MessageId) -> Option<&Value> {
        let (producer, number) = self.origin(message);
        in_turn(&self.producer(producer).attributes, number)
    }

    pub fn body(&self, message: MessageId) -> Option<&Value> {
        let (producer, number) = self.origin(message);
        in_turn(&self.producer(producer).bodies, number)
    }
}

fn write_key(producer: &Producer, number: u32, rng: KeyedRng, text: &mut String) {
    let (prefix, number) = match &producer.keys {
        Keys::InTurn(keys) if !keys.is_empty() => return text.push_str(&keys[(number as usize - 1) % keys.len()]),
        Keys::Random { count, hot_rate } => ("k", draw_key(rng.with(number.into()), *count, *hot_rate)),
        _ => (producer.prefix.as_str(), number),
    };
    text.push_str(prefix);
    push_digits(number, text);
}

/// Several times as fast as `write!`.
fn push_digits(number: u32, text: &mut String) {
    if number >= 10 {
        push_digits(number / 10, text);
    }
    text.push(char::from(b'0' + (number % 10) as u8));
}

fn series_rng(seed: u64, prefix: &str) -> KeyedRng {
    KeyedRng(seed).with_text(prefix)
}

fn draw_key(rng: KeyedRng, count: u32, hot_rate: Rate) -> u32 {
    if rng.about(Purpose::HotKey).hits(hot_rate) { 1 } else { 1 + rng.about(Purpose::Key).below(count) }
}

fn in_turn<T>(list: &[T], number: u32) -> Option<&T> {
    list.get((number as usize - 1).checked_rem(list.len())?)
}
