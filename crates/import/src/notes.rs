//! What the scenario's comments say, as data.

use queuescope_format::ProvenanceKind;
use serde::{Deserialize, Serialize};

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
