//! Infrastructure files on their way to the importer, which runs in the worker.
//!
//! They may hold secrets, so they stay here in memory: never in a draft, which is saved and can be shared.

use std::rc::Rc;

pub use queuescope_import::File;
use queuescope_import::{Note, NoteKind};
use serde::{Deserialize, Serialize};

use super::open::Opened;

/// The file name of text that was pasted.
const PASTED: &str = "pasted text";

pub fn pasted(text: &str) -> Rc<[File]> {
    Rc::new([File { name: PASTED.into(), text: text.into() }])
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    pub files: Rc<[File]>,
    /// A `NAME=VALUE` on each line.
    pub variables: String,
    /// Counts the requests, so that a late answer to an earlier one is dropped.
    pub attempt: u32,
    pub dialog_open: bool,
    /// Why the last request failed.
    pub error: Option<String>,
}

/// The importer's answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportedScenario {
    pub toml: String,
    pub caveats: Caveats,
}

/// What an import rests on, apart from the values that it read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caveats {
    pub summary: String,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub heading: String,
    pub text: String,
}

impl Caveats {
    pub fn of(notes: &[Note]) -> Self {
        let of_kind = |kind: NoteKind| notes.iter().filter(move |note| note.kind == kind);
        let [read, default, assumed] =
            [NoteKind::Read, NoteKind::Default, NoteKind::Assumed].map(|kind| of_kind(kind).count());
        let unresolved = of_kind(NoteKind::Unresolved).map(|note| {
            // The importer words its advice for the command line.
            let reason = note.text.replace("with --var ", "under Set variables, as ");
            Warning { heading: "Unresolved".into(), text: format!("`{}`: {reason}", note.path) }
        });
        let not_understood = of_kind(NoteKind::NotUnderstood)
            .map(|note| Warning { heading: "Not understood".into(), text: note.text.clone() });
        Self {
            summary: format!("Values read: {read}. The vendor's defaults: {default}. Assumed: {assumed}."),
            warnings: unresolved.chain(not_understood).collect(),
        }
    }
}

impl Import {
    /// The text to import, if it was pasted and is not from files.
    pub fn pasted_text(&self) -> Option<&str> {
        match &*self.files {
            [only] if only.name == PASTED => Some(&only.text),
            _ => None,
        }
    }

    /// Each name with its value.
    pub fn parse_variables(&self) -> Result<Vec<(String, String)>, String> {
        let lines = (1..).zip(self.variables.lines()).filter(|(_, line)| !line.trim().is_empty());
        let parse = |(number, line): (usize, &str)| match line.split_once('=') {
            Some((name, value)) => Ok((name.trim().into(), value.trim().into())),
            None => Err(format!("Line {number} of the variables has no `=`.\nWrite it as NAME=VALUE.")),
        };
        lines.map(parse).collect()
    }

    pub fn opened(&self, ImportedScenario { toml, caveats }: ImportedScenario) -> Opened {
        let source = match &*self.files {
            _ if self.pasted_text().is_some() => "what you pasted".into(),
            [only] => format!("`{}`", only.name),
            files => format!("{} files", files.len()),
        };
        Opened { source, text: toml, caveats: Some(caveats), ..Opened::default() }
    }
}
