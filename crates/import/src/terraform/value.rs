//! What a Terraform expression evaluates to, and the ways in which evaluating stops.

use std::collections::BTreeMap;
use std::rc::Rc;

/// Unicode reserves these two for a program's own use. Between them, a text holds the number of a [`Hole`], so that
/// `"{\"maxReceiveCount\": ${var.n}}"` keeps what is known of it.
pub const HOLE_START: char = '\u{FDD0}';
pub const HOLE_END: char = '\u{FDD1}';

/// A value that the files do not give. Holes with one number have one value.
pub struct Hole {
    pub why: Rc<str>,
    /// The resource whose ARN, URL or name this is.
    pub names: Option<Named>,
}

#[derive(Clone)]
pub enum Named {
    Instance(usize),
    /// A data source, or a resource in a file that was not given.
    Elsewhere {
        kind: Rc<str>,
        name: Rc<str>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    /// Sorted, with no repeats.
    Set(Rc<[Value]>),
    Map(Rc<BTreeMap<Rc<str>, Value>>),
    Instance(usize),
    /// A resource whose `count` or `for_each` is unknown: this one instance stands for them all.
    Uncounted(usize),
    Unknown(usize),
}

/// No reason quotes a value, which could be a secret.
#[derive(Clone, Debug)]
pub enum Stop {
    /// It depends on this hole.
    Unknown(usize),
    /// Terraform would fail too, so `try` and `can` catch it.
    Invalid(String),
    /// The whole import is refused.
    Refused(String),
}

pub type Outcome<T = Value> = Result<T, Stop>;

pub fn invalid<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Stop::Invalid(why.into()))
}

pub fn first_hole(text: &str) -> Option<usize> {
    holes(text).next()
}

pub fn holes(text: &str) -> impl Iterator<Item = usize> {
    text.split(HOLE_START).skip(1).filter_map(|rest| rest.split_once(HOLE_END)?.0.parse().ok())
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        let whole = text.strip_prefix(HOLE_START).and_then(|rest| rest.strip_suffix(HOLE_END)?.parse().ok());
        whole.map_or_else(|| Self::Text(text.into()), Self::Unknown)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl Value {
    pub fn map(entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().collect()))
    }

    pub fn set(items: &[Value]) -> Self {
        let mut items = items.to_vec();
        items.sort_by_cached_key(|item| match item {
            Self::Text(text) => (0, text.to_string()),
            Self::Number(number) => (*number as i64, number.to_string()),
            other => (0, format!("{other:?}")),
        });
        items.dedup();
        Self::Set(items.into())
    }

    pub fn finite(number: f64) -> Outcome {
        if number.is_finite() { Ok(Self::Number(number)) } else { invalid("the result is not a finite number") }
    }

    pub fn hole(&self) -> Option<usize> {
        match self {
            Self::Unknown(hole) => Some(*hole),
            Self::Text(text) => first_hole(text),
            Self::List(items) | Self::Set(items) => items.iter().find_map(Self::hole),
            Self::Map(entries) => entries.values().find_map(Self::hole),
            _ => None,
        }
    }

    /// Itself, if all of it is known.
    pub fn known(&self) -> Outcome<&Self> {
        self.hole().map_or(Ok(self), |hole| Err(Stop::Unknown(hole)))
    }

    pub fn not_a<T>(&self, wanted: &str) -> Outcome<T> {
        let found = match self {
            Self::Unknown(hole) => return Err(Stop::Unknown(*hole)),
            Self::Null => "null",
            Self::Bool(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Instance(_) | Self::Uncounted(_) => "a resource",
        };
        invalid(format!("it has {found} where {wanted} is needed"))
    }

    pub fn number(&self) -> Outcome<f64> {
        match self.known()? {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(number),
                _ => self.not_a("a number"),
            },
            _ => self.not_a("a number"),
        }
    }

    pub fn whole(&self) -> Outcome<i64> {
        let number = self.number()?;
        if number.fract() == 0.0 {
            Ok(number as i64)
        } else {
            invalid("it has a fraction where a whole number is needed")
        }
    }

    pub fn flag(&self) -> Outcome<bool> {
        match self.known()? {
            Self::Bool(flag) => Ok(*flag),
            Self::Text(text) if matches!(&**text, "true" | "false") => Ok(&**text == "true"),
            _ => self.not_a("true or false"),
        }
    }

    /// As text, with its holes marked.
    pub fn marked_text(&self) -> Outcome<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string().into()),
            Self::Bool(flag) => Ok(flag.to_string().into()),
            Self::Unknown(hole) => Ok(format!("{HOLE_START}{hole}{HOLE_END}").into()),
            _ => self.not_a("a text"),
        }
    }

    pub fn text(&self) -> Outcome<Rc<str>> {
        self.known()?.marked_text()
    }

    pub fn items(&self) -> Outcome<&[Value]> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(items),
            _ => self.not_a("a list"),
        }
    }

    pub fn fields(&self) -> Outcome<&BTreeMap<Rc<str>, Value>> {
        match self {
            Self::Map(entries) => Ok(entries),
            _ => self.not_a("a map"),
        }
    }

    /// The keys and values that `for` goes through.
    pub fn entries(&self) -> Outcome<Vec<(Value, Value)>> {
        match self {
            Self::List(items) => Ok(items.iter().enumerate().map(|(at, item)| (at.into(), item.clone())).collect()),
            Self::Set(items) => Ok(items.iter().map(|item| (item.clone(), item.clone())).collect()),
            Self::Map(entries) => {
                Ok(entries.iter().map(|(key, item)| (Self::Text(key.clone()), item.clone())).collect())
            }
            _ => self.not_a("a collection"),
        }
    }

    /// Whether the two are equal. Something unknown can be told from null, or from an empty text, only if it is
    /// partly known.
    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        for (one, another) in [(self, other), (other, self)] {
            let blank = matches!(another, Self::Null) || matches!(another, Self::Text(text) if text.is_empty());
            let starts_known = matches!(one, Self::Text(text) if !text.is_empty() && !text.starts_with(HOLE_START));
            if (blank && starts_known) || (*another == Self::Null && !matches!(one, Self::Null | Self::Unknown(_))) {
                return Ok(false);
            }
        }
        Ok(self.known()? == other.known()?)
    }
}
