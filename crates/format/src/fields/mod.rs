//! The one description of a scenario's fields: their types, ranges, defaults and help.

mod sections;

pub use sections::*;

pub use crate::quantity::Unit;

/// One kind of table.
#[derive(Debug)]
pub struct Section {
    /// As the manual heads it, such as `[sqs.NAME]`.
    pub heading: &'static str,
    pub fields: &'static [Field],
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    /// As one would write it; empty if there is none, or if it depends on other values.
    pub default: &'static str,
    pub only: Only,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    Text,
    /// One name; a list of one will do.
    Name,
    /// A list of texts; one bare text will do.
    Texts,
    /// With its least and its most.
    Amount(Unit, u64, u64),
    /// An amount, or this word in place of one.
    AmountOr(Unit, u64, u64, &'static str),
    /// The words that are accepted, separated by spaces.
    OneOf(&'static str),
    /// A duration, or a table of percentiles.
    Work,
    /// Texts, or how many keys to draw from.
    Keys,
    /// The user's own tables, in a list; one bare table will do.
    Data,
    /// A number, or a comparison such as ">= 1".
    Bound,
    /// A table or its JSON text.
    Policy,
    /// A table from paths to values.
    Settings,
    /// A value whose kind is that of another field.
    Any,
    Table(&'static Section),
    /// Tables under names of the user's choosing, and the most there may be.
    Named(&'static Section, usize),
    /// A list of tables, and the most there may be.
    Listed(&'static Section, usize),
    /// A table whose keys are free and whose values are of one kind.
    Map(&'static Kind),
    List(&'static Kind),
}

/// The jobs to which a field applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only {
    All,
    /// Those with workers of their own, as opposed to those inside another.
    Hosts,
    /// Hosts other than Lambda.
    Workers,
    /// Such workers on a queue, a subscription or in a share group.
    Leases,
    Subscriptions,
    /// Kafka and Kinesis.
    Logs,
    /// The same, but for share groups.
    Cursors,
    Kafka,
    /// Of a Kafka group that deals out partitions.
    Members,
    Shares,
    Streams,
    Lambda,
    /// Lambda on a queue or a stream.
    Mappings,
    QueueMappings,
    StreamMappings,
    /// Lambda on a stream, or invoked by SNS.
    Retriers,
    /// Those, and share groups.
    HasFailureDestination,
}

/// Every table but the top one may be left out with `enabled = false`.
pub static ENABLED: Field = Field { name: "enabled", kind: Kind::Flag, default: "true", only: Only::All };

impl Section {
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        let switch = (name == ENABLED.name && self.can_be_disabled()).then_some(&ENABLED);
        self.fields.iter().find(|field| field.name == name).or(switch)
    }

    pub(crate) fn can_be_disabled(&self) -> bool {
        !std::ptr::eq(self, &TOP) && !std::ptr::eq(self, &PERCENTILES)
    }

    /// A line of help for each field, in order. A program that never asks for it does not carry the text.
    pub fn help(&self) -> &'static [&'static str] {
        SECTIONS.iter().position(|section| std::ptr::eq(*section, self)).map_or(&[], |at| HELP[at])
    }
}

impl Kind {
    /// Whether its value is never a table, nor a list of things that a path could number.
    pub(crate) fn is_single(self) -> bool {
        matches!(self, Kind::Flag | Kind::Text | Kind::Name | Kind::Amount(..) | Kind::AmountOr(..) | Kind::OneOf(_))
    }

    /// The unit and range of a field that a slider can move.
    pub fn range(self) -> Option<(Unit, u64, u64)> {
        match self {
            Kind::Amount(unit, least, most) | Kind::AmountOr(unit, least, most, _) => Some((unit, least, most)),
            Kind::Work => ANY_TIME.range(),
            Kind::Keys => KEY_COUNT.range(),
            _ => None,
        }
    }
}

/// The words of a list such as [`Kind::OneOf`] holds.
pub fn spaced(words: &'static str) -> impl Iterator<Item = &'static str> {
    words.split(' ').filter(|word| !word.is_empty())
}
