//! Infrastructure files on their way to the importer, which runs in the worker.
//!
//! They may hold secrets, so they stay here in memory: never in a draft, which is saved and can be shared.

mod merge;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use queuescope_import::File;
use queuescope_import::{Note, NoteKind};
use serde::{Deserialize, Serialize};

use self::merge::merge;
use super::draft::{Draft, DraftId};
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
    /// The draft whose variables are being set. Without one, an import makes a new draft.
    pub updating: Option<DraftId>,
    sources: BTreeMap<DraftId, Rc<Source>>,
}

/// What a draft was imported from.
#[derive(Debug, PartialEq)]
struct Source {
    files: Rc<[File]>,
    variables: String,
    /// What the importer made of them, before any edit.
    toml: String,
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
    /// Whether the files that the draft came from are still at hand. A reload forgets them.
    pub fn has_source(&self, draft: DraftId) -> bool {
        self.sources.contains_key(&draft)
    }

    /// A new import that failed is still in the form, to be corrected.
    pub(super) fn open_dialog(&mut self) {
        if self.updating.is_some() {
            self.clear_form();
        }
        self.dialog_open = true;
    }

    pub(super) fn open_dialog_for(&mut self, draft: DraftId) {
        self.clear_form();
        if let Some(source) = self.sources.get(&draft) {
            (self.files, self.variables) = (source.files.clone(), source.variables.clone());
            self.updating = Some(draft);
        }
        self.dialog_open = true;
    }

    pub(super) fn request(&mut self, files: Rc<[File]>) {
        if !self.dialog_open {
            self.clear_form();
        } else if files != self.files {
            self.updating = None;
            if !self.files.is_empty() {
                self.drop_variables_of_other_files(&files);
            }
        }
        self.files = files;
        self.error = None;
        self.attempt += 1;
    }

    /// The importer refuses a variable that its files do not have.
    fn drop_variables_of_other_files(&mut self, files: &[File]) {
        let mention = |files: &[File], name: &str| files.iter().any(|file| file.text.contains(name));
        let is_kept = |line: &&str| {
            let name = line.split('=').next().unwrap_or_default().trim();
            mention(files, name) || !mention(&self.files, name)
        };
        self.variables = self.variables.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
    }

    /// The draft's text with the new values, if it is the draft whose variables were set.
    pub(super) fn updated_text(&self, draft: &Draft, toml: &str) -> Option<String> {
        let source = self.sources.get(&draft.id).filter(|_| self.updating == Some(draft.id))?;
        Some(merge(&source.toml, &draft.text, toml))
    }

    /// Remembers that the form's files, of which the importer made `toml`, are this draft's.
    pub(super) fn finish(&mut self, draft: DraftId, toml: String) {
        let source = Source { files: self.files.clone(), variables: self.variables.clone(), toml };
        self.sources.insert(draft, Rc::new(source));
        self.clear_form();
    }

    fn clear_form(&mut self) {
        *self = Self { attempt: self.attempt, sources: std::mem::take(&mut self.sources), ..Self::default() };
    }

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
