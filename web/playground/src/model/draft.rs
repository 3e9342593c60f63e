//! The text being edited, what it says, and its history. The text is the only truth: forms change it too.

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::{Document, Error, limits, looks_like_json, to_toml};

use super::diagram::Diagram;
use super::rewrite::rewrite;
use super::tree::table;

const MAX_UNDOS: usize = 200;
/// Typing that pauses for less is one step to undo.
const PAUSE_MS: f64 = 1_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub text: Rc<str>,
    /// The last text that was a whole scenario, as TOML.
    pub last_valid: Option<Rc<str>>,
    /// Of the last text that could be parsed.
    pub tree: Rc<Value>,
    pub diagram: Rc<Diagram>,
    pub state: State,
    /// The text that the shelf has for this draft. What was only opened has none.
    pub saved_text: Option<Rc<str>>,
    pub edited: bool,
    past: Vec<Rc<str>>,
    future: Vec<Rc<str>>,
    typed_at: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Runs,
    /// Nothing is wrong but that a part is missing, or not connected yet.
    Unfinished,
    Invalid(Error),
    /// The forms cannot edit it.
    Unreadable(Error),
}

impl State {
    pub fn error(&self) -> Option<&Error> {
        if let State::Invalid(error) | State::Unreadable(error) = self { Some(error) } else { None }
    }
}

impl Draft {
    pub fn new(text: &str) -> Self {
        let mut draft = Self {
            text: "".into(),
            last_valid: None,
            tree: Rc::new(table([])),
            diagram: Rc::default(),
            state: State::Unfinished,
            saved_text: None,
            edited: false,
            past: Vec::new(),
            future: Vec::new(),
            typed_at: None,
        };
        draft.read(text.into());
        draft
    }

    pub fn typed(&mut self, text: &str, now_ms: f64) {
        let goes_on = self.typed_at.is_some_and(|last| now_ms - last < PAUSE_MS) && self.can_undo();
        if goes_on {
            self.read(text.into())
        } else {
            self.replace(text)
        }
        self.typed_at = Some(now_ms);
    }

    /// One step to undo. If `change` fails, nothing changes.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Value, &Diagram) -> Result<T, Error>) -> Result<T, Error> {
        if matches!(self.state, State::Unreadable(_)) {
            return Err(Error::new("the text cannot be read", Some("Mend its marked line first, or undo.".into())));
        }
        let mut tree = Value::clone(&self.tree);
        let outcome = change(&mut tree, &self.diagram)?;
        if tree != *self.tree {
            let text =
                if looks_like_json(&self.text) { to_toml(&tree) } else { rewrite(&self.text, &self.tree, &tree)? };
            self.replace(&text);
        }
        Ok(outcome)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.past.pop() {
            self.future.push(self.text.clone());
            self.read(text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.future.pop() {
            self.past.push(self.text.clone());
            self.read(text);
        }
    }

    fn replace(&mut self, text: &str) {
        if *self.text != *text {
            self.past.push(self.text.clone());
            self.past.drain(..self.past.len().saturating_sub(MAX_UNDOS));
            self.future.clear();
            self.edited = true;
            self.read(text.into());
        }
    }

    fn read(&mut self, text: Rc<str>) {
        self.state = match Document::parse("", &text) {
            Err(error) => State::Unreadable(error),
            Ok(document) => self.judge(document, &text),
        };
        (self.text, self.typed_at) = (text, None);
    }

    fn judge(&mut self, document: Document, text: &Rc<str>) -> State {
        let outcome = document.figure(&[]);
        let diagram = Diagram::new(&document.tree);
        // A board far past what may run would only slow the typing.
        self.diagram = Rc::new(if diagram.parts.len() > 2 * limits::NODES { Diagram::default() } else { diagram });
        self.tree = Rc::new(document.tree);
        let Err(error) = outcome else {
            self.last_valid = Some(if looks_like_json(text) { to_toml(&self.tree).into() } else { text.clone() });
            return State::Runs;
        };
        let is_loose = |part: usize| self.diagram.parts[part].path == error.path;
        if error.path.is_empty() && self.diagram.parts.is_empty() && matches!(*self.tree, Value::Table(_)) {
            self.last_valid = None;
            State::Unfinished
        } else if self.diagram.missing_connections().iter().any(|end| is_loose(end.part))
            && error.cause.contains("has no `")
        {
            State::Unfinished
        } else {
            State::Invalid(error)
        }
    }
}
