//! The text being edited, what it says, and its history. The text is the only truth: forms change it too.

mod history;
mod journal;
mod splice;
mod typing;

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::{Document, Error, ErrorKind, limits, looks_like_json, to_toml};
use serde::{Deserialize, Serialize};

pub use self::history::{DatedVersion, History, Place};
pub use self::journal::{Journal, JournalId, VersionId};
pub use self::splice::{Splice, follow_caret};
use self::typing::Keystroke;
use super::diagram::{Diagram, MissingConnection};
use super::rewrite::rewrite;
use super::tree::table;

/// Stays the same through every edit of a draft, and differs between two drafts that have the same text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DraftId(pub(super) u64);

impl DraftId {
    pub(super) fn first_journal(self) -> JournalId {
        JournalId(self.0)
    }
}

/// One draft with one text. An undo leads back to an equal one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub draft: DraftId,
    pub text: Rc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub id: DraftId,
    pub text: Rc<str>,
    /// The last text that was a whole scenario, as TOML.
    pub last_valid: Option<Rc<str>>,
    /// Of the last text that could be parsed.
    pub tree: Rc<Value>,
    pub diagram: Rc<Diagram>,
    pub state: State,
    history: History,
    saving: Saving,
    /// The keystroke that made the text, if one did.
    last_keystroke: Option<Keystroke>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Saving {
    /// It was opened and never changed, and can be opened again.
    Needless,
    Due,
    Done,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Runs,
    /// Nothing is wrong but that a part is missing, or not connected yet.
    Unfinished,
    Invalid(Error),
    /// It is not even TOML or JSON, so the forms cannot edit it.
    Unreadable(Error),
}

impl State {
    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Runs | Self::Unfinished => None,
            Self::Invalid(error) | Self::Unreadable(error) => Some(error),
        }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Unreadable(_))
    }
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self::with_id(DraftId::default(), text)
    }

    pub(super) fn with_id(id: DraftId, text: &str) -> Self {
        Self::at(id, History::new(id.first_journal(), text), Saving::Needless)
    }

    /// A saved draft. If its text does not run, the board and the stage get what earlier versions left them.
    pub(super) fn resume(id: DraftId, history: History) -> Self {
        let mut draft = Self::at(id, history.clone(), Saving::Done);
        let mut has_tree = !draft.state.is_unreadable();
        for text in history.recent_texts().skip(1) {
            if draft.last_valid.is_some() || (has_tree && draft.tree.entries().is_empty()) {
                break;
            }
            let earlier = Self::new(&text);
            if !has_tree && !earlier.state.is_unreadable() {
                (draft.tree, draft.diagram, has_tree) = (earlier.tree, earlier.diagram, true);
            }
            draft.last_valid = earlier.last_valid;
        }
        draft
    }

    fn at(id: DraftId, history: History, saving: Saving) -> Self {
        let text = history.current_text();
        let mut draft = Self {
            id,
            text: "".into(),
            last_valid: None,
            tree: Rc::new(table([])),
            diagram: Rc::default(),
            state: State::Unfinished,
            history,
            saving,
            last_keystroke: None,
        };
        draft.read(text.into());
        draft
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn version(&self) -> Version {
        Version { draft: self.id, text: self.text.clone() }
    }

    pub fn typed(&mut self, text: &str, now_ms: f64) {
        let keystroke = Keystroke::between(&self.text, text, now_ms);
        if keystroke.zip(self.last_keystroke).is_some_and(|(this, last)| this.continues(last)) {
            self.history.amend(text);
            self.change_to(text);
        } else {
            self.replace(text);
        }
        self.last_keystroke = keystroke;
    }

    /// One step to undo. If `change` fails, nothing changes.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Value, &Diagram) -> Result<T, Error>) -> Result<T, Error> {
        self.require_readable()?;
        let mut tree = Value::clone(&self.tree);
        let outcome = change(&mut tree, &self.diagram)?;
        if tree != *self.tree {
            let text =
                if looks_like_json(&self.text) { to_toml(&tree) } else { rewrite(&self.text, &self.tree, &tree)? };
            self.replace(&text);
        }
        Ok(outcome)
    }

    /// As [`edit`](Self::edit), for a change that the tree cannot hold, such as a comment.
    pub fn edit_text(&mut self, text: &str) -> Result<(), Error> {
        self.require_readable()?;
        self.replace(text);
        Ok(())
    }

    fn require_readable(&self) -> Result<(), Error> {
        if self.state.is_unreadable() {
            return Err(Error::new("the text cannot be read", Some("Mend its marked line first, or undo.".into())));
        }
        Ok(())
    }

    /// Whether it belongs in the store.
    pub(super) fn is_kept(&self) -> bool {
        self.saving != Saving::Needless
    }

    pub(super) fn needs_saving(&self) -> bool {
        self.saving == Saving::Due
    }

    /// Has it saved although its text has not changed.
    pub(super) fn keep(&mut self) {
        self.saving = Saving::Due;
    }

    /// Its new versions get this time.
    pub(super) fn mark_saved(&mut self, now_ms: u64) {
        self.history.date(now_ms);
        self.saving = Saving::Done;
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.history.undo() {
            self.change_to(&text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.history.redo() {
            self.change_to(&text);
        }
    }

    /// One step to undo, whatever state the text is in.
    pub(super) fn replace(&mut self, text: &str) {
        if *self.text != *text {
            self.history.add(text);
            self.change_to(text);
        }
    }

    fn change_to(&mut self, text: &str) {
        self.saving = Saving::Due;
        self.last_keystroke = None;
        self.read(text.into());
    }

    fn read(&mut self, text: Rc<str>) {
        self.state = match Document::parse("", &text) {
            Err(error) => State::Unreadable(error),
            Ok(document) => self.validate(document, &text),
        };
        self.text = text;
    }

    fn validate(&mut self, document: Document, text: &Rc<str>) -> State {
        let outcome = document.figure(&[]);
        let diagram = Diagram::new(&document.tree);
        // A board far past what may run would only slow the typing.
        self.diagram = Rc::new(if diagram.parts.len() > 2 * limits::NODES { Diagram::default() } else { diagram });
        self.tree = Rc::new(document.tree);
        let Err(error) = outcome else {
            self.last_valid = Some(if looks_like_json(text) { to_toml(&self.tree).into() } else { text.clone() });
            return State::Runs;
        };
        let is_empty = error.path.is_empty() && self.diagram.parts.is_empty() && matches!(*self.tree, Value::Table(_));
        let is_unconnected = |missing: &MissingConnection| self.diagram.parts[missing.part].path == error.path;
        // An unconnected part can have other errors too, such as a name that is taken.
        let lacks_a_field = error.kind == ErrorKind::MissingField;
        if is_empty {
            self.last_valid = None;
            State::Unfinished
        } else if lacks_a_field && self.diagram.missing_connections().iter().any(is_unconnected) {
            State::Unfinished
        } else {
            State::Invalid(error)
        }
    }
}
