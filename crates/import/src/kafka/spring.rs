//! Spring Boot's `spring.kafka` keys, as the client's settings and the listener container's.

use std::collections::BTreeMap;

use super::consumer::{CLIENT_KEYS, Client, ClientSetting, Library};
use super::placeholders::Placeholders;
use super::{Property, profiles, relaxed};
use crate::model::Model;
use crate::{Error, File, Vars};

/// The client's keys to which Spring gives names of its own, under `spring.kafka.consumer`.
const NAMED: [(&str, &str); 6] = [
    ("group.id", "group-id"),
    ("auto.offset.reset", "auto-offset-reset"),
    ("enable.auto.commit", "enable-auto-commit"),
    ("auto.commit.interval.ms", "auto-commit-interval"),
    ("max.poll.records", "max-poll-records"),
    ("max.poll.interval.ms", "max-poll-interval"),
];
pub const CONCURRENCY: &str = "spring.kafka.listener.concurrency";
pub const ACK_MODE: &str = "spring.kafka.listener.ack-mode";

pub fn read(files: &[&File], vars: &Vars, model: &mut Model) -> Result<(), Error> {
    let entries = profiles::in_force(files, vars, model)?;
    let by_key: BTreeMap<String, &Property> = entries.iter().map(|entry| (relaxed(&entry.key), entry)).collect();
    let under = |prefix: &str| entries.iter().find(|entry| relaxed(&entry.key).starts_with(prefix));
    if let Some(entry) = under("spring.cloud.stream.") {
        model.warn(entry.place.clone(), "Spring Cloud Stream's bindings are not read");
    }
    let consumes = under("spring.kafka.consumer.").or(under("spring.kafka.listener."));
    let Some(first) = consumes.or(under("spring.kafka.").filter(|_| under("spring.kafka.producer.").is_none())) else {
        return Ok(());
    };

    let mut placeholders = Placeholders::new(vars, entries.iter());
    let mut client = Client::new(Library::Spring);
    for name in CLIENT_KEYS.into_iter().chain([CONCURRENCY, ACK_MODE]) {
        let keys = spellings(name);
        if let Some((key, entry)) = keys.iter().find_map(|key| Some((key, by_key.get(&relaxed(key))?))) {
            let mut given = ClientSetting::new(entry, &mut placeholders)?;
            given.is_duration = key.ends_with("-interval");
            client.give(name, given);
        }
        let misplaced = format!("spring.kafka.consumer.{name}");
        if let Some(entry) = by_key.get(&relaxed(&misplaced)) {
            model.warn(entry.place.clone(), format!("Spring ignores `{misplaced}`: the key is `{}`", usual_key(name)));
        }
    }
    model.variables.extend(placeholders.asked);
    client.add_to(model, "consumer", first.place.clone())
}

/// Where a setting may be written, strongest first.
fn spellings(name: &str) -> Vec<String> {
    if name.starts_with("spring.") {
        return vec![name.into()];
    }
    let mut keys = vec![format!("spring.kafka.consumer.properties.{name}")];
    keys.extend(own_key(name));
    keys.push(format!("spring.kafka.properties.{name}"));
    keys
}

fn own_key(name: &str) -> Option<String> {
    NAMED.iter().find(|(client, _)| *client == name).map(|(_, own)| format!("spring.kafka.consumer.{own}"))
}

/// Where to add a setting that is absent. `max-poll-interval` is too new to rely on.
pub fn usual_key(name: &str) -> String {
    own_key(name).filter(|_| name != "max.poll.interval.ms").unwrap_or_else(|| spellings(name).remove(0))
}

/// In microseconds: `500`, which is milliseconds, `5s`, or ISO 8601's `PT1M30S`.
pub fn duration(text: &str) -> Option<i128> {
    const SECOND: i128 = 1_000_000;
    let text = text.to_lowercase();
    if let Some(iso) = text.strip_prefix('p') {
        let (days, time) = iso.split_once('t').unwrap_or((iso, ""));
        let parts = days
            .split_inclusive('d')
            .map(|part| (part, "d"))
            .chain(time.split_inclusive(['h', 'm', 's']).map(|part| (part, "hms")));
        let amounts = parts.map(|(part, units)| {
            let (amount, unit) = part.split_at_checked(part.len() - 1).filter(|(_, unit)| units.contains(unit))?;
            let amount = amount.parse::<f64>().ok().filter(|amount| amount.abs() < 1e12)?;
            Some((amount * duration(&format!("1{unit}"))? as f64).round() as i128)
        });
        return amounts.sum::<Option<i128>>().filter(|_| !days.is_empty() || !time.is_empty());
    }
    let digits = text.trim_end_matches(char::is_alphabetic);
    let amount = i128::from(digits.parse::<i64>().ok()?);
    Some(match &text[digits.len()..] {
        "ns" => amount / 1_000,
        "us" => amount,
        "" | "ms" => amount * 1_000,
        "s" => amount * SECOND,
        "m" => amount * 60 * SECOND,
        "h" => amount * 3_600 * SECOND,
        "d" => amount * 86_400 * SECOND,
        _ => return None,
    })
}
