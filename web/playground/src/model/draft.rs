//! The text being edited, what it says, and its history. The text is the only truth: forms change it too.

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::{Document, Error, ErrorKind, limits, looks_like_json, to_toml};

use super::diagram::{Diagram, MissingConnection};
use super::rewrite::rewrite;
use super::tree::table;

const MAX_UNDOS: usize = 200;
/// Typing that pauses for less is one step to undo.
const PAUSE_MS: f64 = 1_000.0;

/// Stays the same through every edit of a draft, and differs between two drafts that have the same text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DraftId(pub(super) u64);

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
    /// The text that the store has for this draft. What was only opened has none.
    pub saved_text: Option<Rc<str>>,
    /// Whether it was changed since it was opened.
    pub edited: bool,
    undo_stack: Vec<Rc<str>>,
    redo_stack: Vec<Rc<str>>,
    last_typed_ms: Option<f64>,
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
        let mut draft = Self {
            id: DraftId::default(),
            text: "".into(),
            last_valid: None,
            tree: Rc::new(table([])),
            diagram: Rc::default(),
            state: State::Unfinished,
            saved_text: None,
            edited: false,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            last_typed_ms: None,
        };
        draft.read(text.into());
        draft
    }

    pub fn version(&self) -> Version {
        Version { draft: self.id, text: self.text.clone() }
    }

    pub fn typed(&mut self, text: &str, now_ms: f64) {
        let same_burst = self.last_typed_ms.is_some_and(|last| now_ms - last < PAUSE_MS) && self.can_undo();
        if same_burst {
            self.read(text.into());
        } else {
            self.replace(text);
        }
        self.last_typed_ms = Some(now_ms);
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

    pub fn mark_saved(&mut self) {
        self.saved_text = Some(self.text.clone());
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.undo_stack.pop() {
            self.redo_stack.push(self.text.clone());
            self.read(text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.redo_stack.pop() {
            self.undo_stack.push(self.text.clone());
            self.read(text);
        }
    }

    fn replace(&mut self, text: &str) {
        if *self.text != *text {
            self.undo_stack.push(self.text.clone());
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDOS));
            self.redo_stack.clear();
            self.edited = true;
            self.read(text.into());
        }
    }

    fn read(&mut self, text: Rc<str>) {
        self.state = match Document::parse("", &text) {
            Err(error) => State::Unreadable(error),
            Ok(document) => self.validate(document, &text),
        };
        self.text = text;
        self.last_typed_ms = None;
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
