//! A template's values once its functions and variables have been worked out as far as they can be.

use queuescope_core::Value;
use queuescope_format::from_json;

use crate::model::Place;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub place: Place,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// Null, or `AWS::NoValue`.
    Nothing,
    /// An unquoted scalar, which may be a number or a flag.
    Plain(String),
    Text(Vec<Piece>),
    List(Vec<Term>),
    Map(Vec<(String, Term)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Literal(String),
    /// The name, ARN or other attribute of the resource with this logical id.
    Resource(String),
    /// `name` is that of the parameter, variable or export, if there is one.
    Unknown {
        name: String,
        reason: String,
    },
}

impl Form {
    pub fn literal(text: &str) -> Self {
        Self::Text(vec![Piece::Literal(text.into())])
    }

    pub fn unknown(name: &str, reason: impl Into<String>) -> Self {
        Self::Text(vec![Piece::Unknown { name: name.into(), reason: reason.into() }])
    }

    /// The parts as one text, with neighbouring literals run together.
    pub fn joined(parts: impl IntoIterator<Item = Form>) -> Self {
        let mut pieces = Vec::new();
        for piece in parts.into_iter().flat_map(Form::into_pieces) {
            match (pieces.last_mut(), piece) {
                (_, Piece::Literal(more)) if more.is_empty() => {}
                (Some(Piece::Literal(text)), Piece::Literal(more)) => text.push_str(&more),
                (_, piece) => pieces.push(piece),
            }
        }
        Self::Text(pieces)
    }

    pub fn into_pieces(self) -> Vec<Piece> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Plain(text) => vec![Piece::Literal(text)],
            Self::Text(pieces) => pieces,
            Self::List(_) | Self::Map(_) => Self::unknown("", "a list or map is used as text").into_pieces(),
        }
    }

    /// If it is a scalar and wholly known.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Plain(text) => Some(text),
            Self::Text(pieces) => match &pieces[..] {
                [] => Some(""),
                [Piece::Literal(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// Why this scalar is not wholly known.
    pub fn doubt(&self) -> Option<String> {
        let Self::Text(pieces) = self else { return None };
        pieces.iter().find_map(|piece| match piece {
            Piece::Literal(_) => None,
            Piece::Resource(id) => Some(format!("it comes from `{id}`, once that is deployed")),
            Piece::Unknown { reason, .. } => Some(reason.clone()),
        })
    }

    /// Roughly its bytes in memory.
    pub fn weight(&self) -> usize {
        let piece = |piece: &Piece| match piece {
            Piece::Literal(text) | Piece::Resource(text) => 48 + text.len(),
            Piece::Unknown { name, reason } => 48 + name.len() + reason.len(),
        };
        64 + match self {
            Self::Nothing => 0,
            Self::Plain(text) => text.len(),
            Self::Text(pieces) => pieces.iter().map(piece).sum(),
            Self::List(items) => items.iter().map(|item| item.form.weight()).sum(),
            Self::Map(entries) => entries.iter().map(|(key, term)| key.len() + term.form.weight()).sum(),
        }
    }
}

impl Term {
    /// Whatever is asked of an unknown value is unknown too, so that it never passes for absent.
    pub fn get(&self, key: &str) -> Option<&Term> {
        if self.form.doubt().is_some() {
            return Some(self);
        }
        let find = |key: &str| self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, term)| term);
        find(key).or_else(|| find("Fn::Transform")).filter(|term| term.form != Form::Nothing)
    }

    /// `path` is keys joined by dots.
    pub fn at(&self, path: &str) -> Option<&Term> {
        path.split('.').try_fold(self, Term::get)
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.form.text()
    }

    pub fn entries(&self) -> &[(String, Term)] {
        if let Form::Map(entries) = &self.form { entries } else { &[] }
    }

    /// A lone value counts as a list of one.
    pub fn items(&self) -> &[Term] {
        if let Form::List(items) = &self.form { items } else { std::slice::from_ref(self) }
    }

    /// As plain data, or the reason why it is not known.
    pub fn value(&self) -> Result<Value, String> {
        Ok(match &self.form {
            Form::Nothing => Value::Null,
            Form::Plain(text) => scalar(text).unwrap_or_else(|| text.as_str().into()),
            Form::Text(_) => self.form.text().ok_or_else(|| self.form.doubt().unwrap_or_default())?.into(),
            Form::List(items) => Value::List(items.iter().map(Term::value).collect::<Result<_, _>>()?),
            Form::Map(entries) => {
                let entries = entries.iter().map(|(key, term)| Ok((key.clone(), term.value()?)));
                Value::Table(entries.collect::<Result<_, String>>()?)
            }
        })
    }

    /// The same, or if it is JSON text, what that holds. Parts of the text may be unknown.
    pub fn unpacked(&self) -> Option<Term> {
        let Form::Text(pieces) = &self.form else { return Some(self.clone()) };
        // Each unknown piece goes through the parser as a word, which may stand inside quotes or not.
        let word = |(at, piece): (usize, &Piece)| match piece {
            Piece::Literal(text) => text.replace(HOLE, ""),
            _ => format!("{HOLE}{at}{HOLE}"),
        };
        let text: String = pieces.iter().enumerate().map(word).collect();
        if !text.trim_start().starts_with('{') {
            return self.form.doubt().map(|_| self.clone());
        }
        let documents = crate::tree::read("", &text).ok()?;
        let fill = |text: &str| {
            let piece = |(nth, part): (usize, &str)| match part.parse().ok().and_then(|at: usize| pieces.get(at)) {
                Some(piece) if nth % 2 == 1 => Form::Text(vec![piece.clone()]),
                _ => Form::literal(part),
            };
            Term { place: self.place.clone(), form: Form::joined(text.split(HOLE).enumerate().map(piece)) }
        };
        let entries = documents.first()?.entries().iter();
        let entries = entries.filter_map(|(key, node)| Some((key.clone(), fill(node.text()?))));
        Some(Term { place: self.place.clone(), form: Form::Map(entries.collect()) })
    }
}

/// A private-use character, which marks both ends of an unknown piece in JSON text.
const HOLE: char = '\u{E000}';

/// The number or flag that a text spells.
pub fn scalar(text: &str) -> Option<Value> {
    match text.trim() {
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        text => from_json(text).ok().filter(|value| matches!(value, Value::Number(_))),
    }
}
