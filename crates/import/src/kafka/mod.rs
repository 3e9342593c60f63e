//! A Kafka consumer's settings, from the client's own `.properties` or from Spring Boot's configuration.

mod assignment;
mod consumer;
mod placeholders;
mod profiles;
mod properties;
mod spring;

use self::consumer::Client;
use self::placeholders::Placeholders;
use crate::model::{FileLine, Model};
use crate::yaml::{self, Data, Node};
use crate::{Error, File, Vars};

/// Spring's keys are far shorter. Flattening longer ones would copy them once for each value below.
const LONGEST_KEY: usize = 256;

/// One key, with nested keys joined by dots.
#[derive(Clone)]
struct Property {
    key: String,
    value: String,
    place: FileLine,
}

type Properties = Vec<Property>;

pub fn recognises(file: &File) -> bool {
    is_spring(file) || file.text.lines().any(|line| consumer::is_own_key(leading_key(line.trim_start())))
}

pub fn read(files: &[&File], vars: &Vars, model: &mut Model) -> Result<(), Error> {
    let (spring, plain): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| is_spring(file));
    for file in &plain {
        let entries = properties::read(file).concat();
        let mut placeholders = Placeholders::new(vars, entries.iter());
        let client = Client::from_properties(&entries, &mut placeholders)?;
        let id = if files.len() == 1 { "consumer" } else { stem(&file.name) };
        client.add_to(model, id, FileLine::new(&file.name, 1))?;
        model.variables.extend(placeholders.asked);
    }
    if spring.is_empty() { Ok(()) } else { spring::read(&spring, vars, model) }
}

fn is_spring(file: &File) -> bool {
    file.text
        .lines()
        .map(|line| leading_key(line.trim_start()))
        .any(|key| key == "spring" || key.starts_with("spring."))
}

fn leading_key(line: &str) -> &str {
    line.split(['=', ':', ' ', '\t']).next().unwrap_or_default().trim_matches(['"', '\''])
}

/// A pasted text has no name to go by. Only YAML has a key with nothing after its colon, or `---`.
fn is_yaml(file: &File) -> bool {
    let opens_map =
        |line: &str| line.split('#').next().unwrap_or_default().trim_end().strip_suffix(':') == Some(leading_key(line));
    match file.name.rsplit('.').next() {
        Some("yml" | "yaml") => true,
        Some("properties") => false,
        _ => file.text.lines().any(|line| line.trim_end() == "---" || line.trim() == "spring:" || opens_map(line)),
    }
}

fn stem(name: &str) -> &str {
    let base = crate::base_name(name);
    base.rsplit_once('.').map_or(base, |(stem, _)| stem)
}

fn documents(file: &File) -> Result<Vec<Properties>, Error> {
    if !is_yaml(file) {
        return Ok(properties::read(file));
    }
    let flat = |root: &Node| {
        let mut entries = Vec::new();
        flatten(root, "", &file.name, &mut entries);
        entries
    };
    Ok(yaml::read(&file.name, &file.text)?.iter().map(flat).collect())
}

/// A list becomes its items with commas between, which means the same to Spring and to Kafka.
fn flatten(node: &Node, key: &str, file: &str, entries: &mut Properties) {
    let value = match &node.data {
        Data::Map(children) => {
            for (name, child) in children.iter().filter(|(name, _)| key.len() + name.len() < LONGEST_KEY) {
                flatten(child, &if key.is_empty() { name.clone() } else { format!("{key}.{name}") }, file, entries);
            }
            return;
        }
        Data::List(items) => items.iter().filter_map(Node::text).collect::<Vec<_>>().join(","),
        _ => node.text().unwrap_or_default().into(),
    };
    entries.push(Property { key: key.into(), value, place: FileLine::new(file, node.line) });
}

/// Spring takes `max-poll-records`, `maxPollRecords` and `max_poll_records` as one key, and `a[b.c]` as `a.b.c`.
fn relaxed(key: &str) -> String {
    key.replace(".[", ".").replace('[', ".").replace(['-', '_', ']'], "").to_lowercase()
}
