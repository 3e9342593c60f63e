//! Adding parts, and joining and parting them.

use queuescope_core::Value;
use queuescope_format::Error;

use super::diagram::{Diagram, Wire, WireKind};
use super::kind::PartKind::{self, *};
use super::tree::{from_texts, set, table, texts, unset};

/// Gives the new part's path.
pub fn add(tree: &mut Value, diagram: &Diagram, kind: PartKind) -> Result<String, Error> {
    let path = format!("{}.{}", kind.key(), diagram.free_name(kind.first_name()));
    // One message, the default, shows too little of what a broker does.
    let fields = if kind == Producer { table([("count", 5.into()), ("every", "2s".into())]) } else { table([]) };
    set(tree, &path, fields)?;
    Ok(path)
}

/// The wire that clicking `first` and then `second` asks for. If only the other way round can work, that is meant.
pub fn plan(diagram: &Diagram, first: usize, second: usize) -> Result<Wire, Error> {
    let wire = |from: usize, to: usize| {
        let kind = match (diagram.parts[from].kind, diagram.parts[to].kind) {
            (Producer | Job, broker) if broker.takes_writes() => WireKind::To,
            (Sqs | Kafka | Kinesis | Subscription, Job) => WireKind::From,
            (Sns, Sqs | Job) => WireKind::SnsSubscription,
            (Pubsub, Job) => WireKind::PubsubSubscription,
            (Sqs, Sqs) | (Subscription, Pubsub) => WireKind::DeadLetter,
            (Job, Job) => WireKind::Inside,
            _ => return None,
        };
        Some(Wire { from, to, kind })
    };
    // A job must read before it can forward.
    let idle = diagram.parts[first].kind == Job && diagram.input(first).is_none();
    let (ahead, back) = (wire(first, second), wire(second, first));
    let [one, other] = [first, second].map(|at| &diagram.parts[at]);
    let refuse = |why: &str, hint: Option<&str>| {
        Err(Error::new(format!("`{}` and `{}` {why}", one.name, other.name), hint.map(String::from)))
    };
    match if idle { back.or(ahead) } else { ahead.or(back) } {
        None if [one.kind, other.kind].contains(&Producer) => {
            refuse("cannot be connected", Some("A producer sends to a queue, a topic or a stream."))
        }
        None => refuse("cannot be connected", Some("Put a job between them, to read one and send to the other.")),
        Some(wire) if diagram.wires.contains(&wire) => refuse("are connected already", None),
        Some(wire) if diagram.reaches(wire.to, wire.from) => {
            refuse("would form a loop", Some("A message cannot return to where it has been."))
        }
        Some(wire) => Ok(wire),
    }
}

pub fn connect(tree: &mut Value, diagram: &Diagram, wire: Wire) -> Result<(), Error> {
    let (from, to) = (&diagram.parts[wire.from], &diagram.parts[wire.to]);
    if to.kind == Job {
        // A job has one input, though several topics may invoke one function.
        let replaced = |old: &&Wire| old.to == wire.to && old.kind != wire.kind;
        diagram.wires.iter().filter(replaced).try_for_each(|old| disconnect(tree, diagram, *old))?;
    }
    match wire.kind {
        WireKind::To => {
            set(tree, format!("{}.to", from.path), from_texts(&[texts(&from.table, "to"), vec![&to.name]].concat()))
        }
        WireKind::From => set(tree, format!("{}.from", to.path), &*from.name),
        WireKind::Inside => set(tree, format!("{}.inside", to.path), &*from.name),
        WireKind::DeadLetter => set(tree, format!("{}.dead_letter", from.path), &*to.name),
        WireKind::OnFailure => set(tree, format!("{}.on_failure", from.path), &*to.name),
        WireKind::SnsSubscription => {
            if to.kind == Job {
                set(tree, format!("{}.runtime", to.path), "lambda")?;
            }
            set(tree, format!("{}.subscriptions.{}", from.path, to.name), table([]))
        }
        WireKind::PubsubSubscription => {
            let name = diagram.free_name(&format!("{}-sub", to.name));
            set(tree, format!("{}.subscriptions.{name}", from.path), table([]))?;
            set(tree, format!("{}.from", to.path), name)
        }
    }
}

pub fn disconnect(tree: &mut Value, diagram: &Diagram, wire: Wire) -> Result<(), Error> {
    let (from, to) = (&diagram.parts[wire.from], &diagram.parts[wire.to]);
    match wire.kind {
        WireKind::To => {
            let others: Vec<_> = texts(&from.table, "to").into_iter().filter(|name| *name != to.name).collect();
            set(tree, format!("{}.to", from.path), from_texts(&others))
        }
        WireKind::From => unset(tree, format!("{}.from", to.path)),
        WireKind::Inside => unset(tree, format!("{}.inside", to.path)),
        WireKind::OnFailure => unset(tree, format!("{}.on_failure", from.path)),
        WireKind::DeadLetter => ["dead_letter", "max_receives", "max_attempts"]
            .iter()
            .try_for_each(|key| unset(tree, format!("{}.{key}", from.path))),
        WireKind::SnsSubscription | WireKind::PubsubSubscription => {
            unset(tree, format!("{}.subscriptions.{}", from.path, to.name))
        }
    }
}
