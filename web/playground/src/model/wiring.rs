//! Adding parts, and joining and parting them.

use queuescope_core::Value;
use queuescope_format::Error;

use super::kind::PartKind::{self, *};
use super::system::{Bond, System, Wire};
use super::tree::{from_texts, set, table, texts, unset};

/// Gives the new part's path.
pub fn add(tree: &mut Value, system: &System, kind: PartKind) -> Result<String, Error> {
    let path = format!("{}.{}", kind.key(), system.free_name(kind.first_name()));
    // One message, the default, shows too little of what a broker does.
    let fields = if kind == Producer { table([("count", 5.into()), ("every", "2s".into())]) } else { table([]) };
    set(tree, &path, fields)?;
    Ok(path)
}

/// The wire that clicking `first` and then `second` asks for. If only the other way round can work, that is meant.
pub fn plan(system: &System, first: usize, second: usize) -> Result<Wire, Error> {
    let wire = |from: usize, to: usize| {
        let bond = match (system.parts[from].kind, system.parts[to].kind) {
            (Producer | Job, broker) if broker.takes_writes() => Bond::To,
            (Sqs | Kafka | Kinesis | Subscription, Job) => Bond::From,
            (Sns, Sqs | Job) => Bond::SnsSubscription,
            (Pubsub, Job) => Bond::PubsubSubscription,
            (Sqs, Sqs) | (Subscription, Pubsub) => Bond::DeadLetter,
            (Job, Job) => Bond::Inside,
            _ => return None,
        };
        Some(Wire { from, to, bond })
    };
    // A job must read before it can forward.
    let idle = system.parts[first].kind == Job && system.input(first).is_none();
    let (ahead, back) = (wire(first, second), wire(second, first));
    let [one, other] = [first, second].map(|at| &system.parts[at]);
    let refuse = |why: &str, hint: Option<&str>| {
        Err(Error::new(format!("`{}` and `{}` {why}", one.name, other.name), hint.map(String::from)))
    };
    match if idle { back.or(ahead) } else { ahead.or(back) } {
        None if [one.kind, other.kind].contains(&Producer) => {
            refuse("cannot be connected", Some("A producer sends to a queue, a topic or a stream."))
        }
        None => refuse("cannot be connected", Some("Put a job between them, to read one and send to the other.")),
        Some(wire) if system.wires.contains(&wire) => refuse("are connected already", None),
        Some(wire) if system.reaches(wire.to, wire.from) => {
            refuse("would form a loop", Some("A message cannot return to where it has been."))
        }
        Some(wire) => Ok(wire),
    }
}

pub fn connect(tree: &mut Value, system: &System, wire: Wire) -> Result<(), Error> {
    let (from, to) = (&system.parts[wire.from], &system.parts[wire.to]);
    if to.kind == Job {
        // A job has one input, though several topics may invoke one function.
        let replaced = |old: &&Wire| old.to == wire.to && old.bond != wire.bond;
        system.wires.iter().filter(replaced).try_for_each(|old| disconnect(tree, system, *old))?;
    }
    match wire.bond {
        Bond::To => {
            set(tree, format!("{}.to", from.path), from_texts(&[texts(&from.table, "to"), vec![&to.name]].concat()))
        }
        Bond::From => set(tree, format!("{}.from", to.path), &*from.name),
        Bond::Inside => set(tree, format!("{}.inside", to.path), &*from.name),
        Bond::DeadLetter => set(tree, format!("{}.dead_letter", from.path), &*to.name),
        Bond::OnFailure => set(tree, format!("{}.on_failure", from.path), &*to.name),
        Bond::SnsSubscription => {
            if to.kind == Job {
                set(tree, format!("{}.runtime", to.path), "lambda")?;
            }
            set(tree, format!("{}.subscriptions.{}", from.path, to.name), table([]))
        }
        Bond::PubsubSubscription => {
            let name = system.free_name(&format!("{}-sub", to.name));
            set(tree, format!("{}.subscriptions.{name}", from.path), table([]))?;
            set(tree, format!("{}.from", to.path), name)
        }
    }
}

pub fn disconnect(tree: &mut Value, system: &System, wire: Wire) -> Result<(), Error> {
    let (from, to) = (&system.parts[wire.from], &system.parts[wire.to]);
    match wire.bond {
        Bond::To => {
            let others: Vec<_> = texts(&from.table, "to").into_iter().filter(|name| *name != to.name).collect();
            set(tree, format!("{}.to", from.path), from_texts(&others))
        }
        Bond::From => unset(tree, format!("{}.from", to.path)),
        Bond::Inside => unset(tree, format!("{}.inside", to.path)),
        Bond::OnFailure => unset(tree, format!("{}.on_failure", from.path)),
        Bond::DeadLetter => ["dead_letter", "max_receives", "max_attempts"]
            .iter()
            .try_for_each(|key| unset(tree, format!("{}.{key}", from.path))),
        Bond::SnsSubscription | Bond::PubsubSubscription => {
            unset(tree, format!("{}.subscriptions.{}", from.path, to.name))
        }
    }
}
