//! The parts and wires that a tree declares. Unlike a scenario, it may be half built.

use queuescope_core::Value;

use super::kind::PartKind;
use super::tree::{named, plain, texts};

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    pub path: String,
    pub table: Value,
    pub enabled: bool,
}

/// The ends are positions among the parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    pub from: usize,
    pub to: usize,
    pub kind: WireKind,
}

/// What declares a wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireKind {
    To,
    From,
    Inside,
    SnsSubscription,
    PubsubSubscription,
    DeadLetter,
    OnFailure,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub parts: Vec<Part>,
    pub wires: Vec<Wire>,
}

/// A part that still lacks a connection.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingConnection {
    pub part: usize,
    pub advice: String,
}

impl Part {
    fn new(kind: PartKind, parent: &str, name: &str, table: &Value) -> Self {
        let enabled = table.get("enabled").is_none_or(|flag| plain(flag) != "false");
        Self { kind, name: name.into(), path: format!("{parent}.{name}"), table: table.clone(), enabled }
    }

    pub fn text(&self, key: &str) -> &str {
        texts(&self.table, key).first().copied().unwrap_or_default()
    }

    pub fn role(&self) -> &str {
        Some(self.text("role")).filter(|role| !role.is_empty()).unwrap_or(&self.name)
    }
}

impl WireKind {
    /// How the wire reads from its start, and from its end.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            WireKind::To => ("Sends to", "Gets messages from"),
            WireKind::From => ("Is read by", "Reads"),
            WireKind::Inside => ("Also runs", "Runs inside"),
            WireKind::SnsSubscription | WireKind::PubsubSubscription => ("Copies to", "Subscribes to"),
            WireKind::DeadLetter | WireKind::OnFailure => ("Sends dead letters to", "Takes dead letters from"),
        }
    }
}

impl Diagram {
    pub fn new(tree: &Value) -> Self {
        let mut diagram = Self::default();
        for kind in PartKind::PALETTE {
            for (name, table) in named(tree, kind.key()) {
                let (from, parent) = (diagram.parts.len(), format!("pubsub.{name}.subscriptions"));
                diagram.parts.push(Part::new(kind, kind.key(), name, table));
                for (name, table) in named(table, "subscriptions").filter(|_| kind == PartKind::Pubsub) {
                    diagram.wires.push(Wire { from, to: diagram.parts.len(), kind: WireKind::PubsubSubscription });
                    diagram.parts.push(Part::new(PartKind::Subscription, &parent, name, table));
                }
            }
        }
        let declared: Vec<_> = (0..diagram.parts.len()).flat_map(|part| diagram.declared_by(part)).collect();
        diagram.wires.extend(declared);
        diagram
    }

    fn declared_by(&self, own: usize) -> Vec<Wire> {
        let Part { kind, table, .. } = &self.parts[own];
        let subscribers = named(table, "subscriptions").filter(|_| *kind == PartKind::Sns).map(|(name, _)| name);
        let references = [
            (WireKind::To, texts(table, "to")),
            (WireKind::From, texts(table, "from")),
            (WireKind::Inside, texts(table, "inside")),
            (WireKind::SnsSubscription, subscribers.collect()),
            (WireKind::DeadLetter, texts(table, "dead_letter")),
            (WireKind::OnFailure, texts(table, "on_failure")),
        ];
        let wire = |kind, other| match kind {
            WireKind::From | WireKind::Inside => Wire { from: other, to: own, kind },
            _ => Wire { from: own, to: other, kind },
        };
        let ends = references.into_iter().flat_map(|(kind, names)| names.into_iter().map(move |name| (kind, name)));
        ends.filter_map(|(kind, name)| Some(wire(kind, self.called(name)?))).collect()
    }

    /// Disabled parts may share a name with an enabled one, which then has it.
    pub fn called(&self, name: &str) -> Option<usize> {
        (0..self.parts.len()).filter(|at| self.parts[*at].name == name).min_by_key(|at| !self.parts[*at].enabled)
    }

    pub fn at(&self, path: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.path == path)
    }

    pub fn of_kind(&self, kind: PartKind) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.kind == kind && part.enabled)
    }

    pub fn input(&self, part: usize) -> Option<&Wire> {
        self.wires.iter().find(|wire| wire.to == part)
    }

    pub fn reaches(&self, start: usize, goal: usize) -> bool {
        let (mut seen, mut next) = (vec![start], 0);
        while let Some(&here) = seen.get(next) {
            for wire in self.wires.iter().filter(|wire| wire.from == here) {
                if !seen.contains(&wire.to) {
                    seen.push(wire.to);
                }
            }
            next += 1;
        }
        seen.contains(&goal)
    }

    /// Which of the six colours a job has on the stage, counted from 0.
    pub fn colour(&self, job: &Part) -> usize {
        let mut roles: Vec<_> = Vec::new();
        for role in self.of_kind(PartKind::Job).map(Part::role).take_while(|role| *role != job.role()) {
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        roles.len() % 6
    }

    /// In the order in which messages would meet them.
    pub fn missing_connections(&self) -> Vec<MissingConnection> {
        let has_broker = self.parts.iter().any(|part| part.kind.takes_writes());
        let has_job = self.of_kind(PartKind::Job).next().is_some();
        let advice = |at: usize, part: &Part| {
            let (input, output) = (self.input(at), self.wires.iter().any(|wire| wire.from == at));
            let holds_dead_letters =
                input.is_some_and(|wire| matches!(wire.kind, WireKind::DeadLetter | WireKind::OnFailure));
            let (lack, cure) = match part.kind {
                PartKind::Producer if output => return None,
                PartKind::Job if input.is_some() => return None,
                PartKind::Producer if has_broker => ("has nowhere to send", "Connect it to a broker"),
                PartKind::Producer => ("has nowhere to send", "Add a queue, a topic or a stream"),
                PartKind::Job if has_broker => ("has nothing to read", "Connect a broker to it"),
                PartKind::Job => ("has nothing to read", "Add a queue, a topic or a stream"),
                _ if input.is_none() => ("gets no messages", "Connect a producer or a topic to it"),
                _ if output || holds_dead_letters => return None,
                PartKind::Sns => ("has no subscriber", "Connect it to a queue"),
                _ if has_job => ("has no reader", "Connect it to a job"),
                _ => ("has no reader", "Add a job"),
            };
            Some(MissingConnection { part: at, advice: format!("`{}` {lack} yet. {cure}.", part.name) })
        };
        self.parts.iter().enumerate().filter(|(_, part)| part.enabled).filter_map(|(at, it)| advice(at, it)).collect()
    }

    /// `wish`, or `wish-2` and so on if that is taken.
    pub fn free_name(&self, wish: &str) -> String {
        let candidates = std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{wish}-{number}")));
        let mut free = candidates.filter(|name| self.parts.iter().all(|it| it.name != *name && it.role() != name));
        free.next().unwrap_or_default()
    }
}
