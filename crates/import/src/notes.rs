//! What the scenario's comments say, as data.

use queuescope_core::Value;
use queuescope_format::ProvenanceKind;
use serde::{Deserialize, Serialize};

use crate::Imported;
use crate::model::FileLine;

/// In the order of how much they need the user's attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    NotUnderstood,
    Unresolved,
    Assumed,
    Read,
    Default,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    /// Of the value in the scenario; empty for what was not understood.
    pub path: String,
    pub place: Option<FileLine>,
    /// One printable line, which includes the place.
    pub text: String,
}

impl From<ProvenanceKind> for NoteKind {
    fn from(kind: ProvenanceKind) -> Self {
        match kind {
            ProvenanceKind::Read => Self::Read,
            ProvenanceKind::Default => Self::Default,
            ProvenanceKind::Assumed => Self::Assumed,
            ProvenanceKind::Unresolved => Self::Unresolved,
        }
    }
}

impl Note {
    fn to_value(&self) -> Value {
        let kind = match self.kind {
            NoteKind::NotUnderstood => "not-understood",
            NoteKind::Unresolved => "unresolved",
            NoteKind::Assumed => "assumed",
            NoteKind::Read => "read",
            NoteKind::Default => "default",
        };
        let mut entries = vec![("kind", kind.into()), ("text", self.text.as_str().into())];
        entries.extend((!self.path.is_empty()).then(|| ("path", self.path.as_str().into())));
        if let Some(FileLine { file, line }) = &self.place {
            entries.extend([("file", file.as_str().into()), ("line", Value::from(*line as u64))]);
        }
        Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl Imported {
    #[deprecated(note = "Note is Serialize")]
    pub fn notes_value(&self) -> Value {
        Value::List(self.notes.iter().map(Note::to_value).collect())
    }
}
