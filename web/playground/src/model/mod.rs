//! Everything that a person can do in the playground, with no browser in sight.

pub mod compare;
pub mod diagram;
pub mod draft;
mod entry;
pub mod events;
pub mod form;
pub mod gallery;
pub mod highlight;
pub mod import;
pub mod kind;
pub mod layout;
pub mod open;
mod references;
mod rewrite;
pub mod store;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod wiring;

use std::rc::Rc;

use queuescope_core::Time;
use queuescope_format::{Error, Setting, apply, looks_like_infrastructure};

use diagram::{Part, Wire};
use draft::Draft;
use import::{File, Import};
use kind::PartKind;
use open::Opened;
use store::{DraftStore, SavedDraft};

const STARTER: &str = include_str!("starter.toml");

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The whole text, and the time in milliseconds.
    Type(String, f64),
    /// All of them as one step to undo.
    Set(Vec<Setting>),
    Add(PartKind),
    /// A click on the part at this path. It selects, unless a connection is being made.
    ClickPart(String),
    /// Starts one connection from the part at this path.
    ConnectFrom(String),
    /// Turns on or off the mode in which any two clicks connect.
    ToggleConnecting,
    /// Ends any connecting, or else the selection.
    Escape,
    Deselect,
    Disconnect(Wire),
    Rename(String, String),
    Remove(String),
    AddEvent(&'static str),
    RemoveEvent(usize),
    Undo,
    Redo,
    Open(Result<Opened, Error>),
    /// Asks for these files to be imported, with the variables last given.
    Import(Rc<[File]>),
    /// The importer's answer to the attempt with this number.
    Imported(u32, Result<String, String>),
    /// Shows or hides the form for importing.
    AskImport(bool),
    ImportVariables(String),
    Resume(SavedDraft),
    /// Returns to the draft that opening something put aside.
    Back,
    Pin,
    Unpin,
    /// Puts another scenario on the stage, or with `None` the draft again.
    Preview(Option<Preview>),
    Dismiss,
}

/// A scenario that has the stage for a while, and leaves the draft alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Preview {
    Witness(Rc<str>),
    Pinned(Rc<str>),
}

/// Where the stage is to start. While it stays the same, the stage keeps its playhead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageStart {
    pub number: u32,
    pub at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub draft: Draft,
    /// The person's own draft, while they look at something else.
    pub own_draft: Option<Draft>,
    /// What was opened last, until that notice is dismissed.
    pub opened: Option<Opened>,
    /// The selected part's path.
    pub selected: Option<String>,
    pub connecting: bool,
    /// The path of the first part of a connection.
    pub source: Option<String>,
    pub pinned: Option<Rc<str>>,
    pub preview: Option<Preview>,
    pub stage_start: StageStart,
    pub import: Import,
    /// Why the last action was not carried out.
    pub refusal: Option<Error>,
}

impl Model {
    pub fn new(store: &DraftStore) -> Self {
        Self {
            draft: store.drafts.first().map_or_else(|| Draft::new(STARTER), SavedDraft::open),
            own_draft: None,
            opened: None,
            selected: None,
            connecting: false,
            source: None,
            pinned: None,
            preview: None,
            stage_start: StageStart::default(),
            import: Import::default(),
            refusal: None,
        }
    }

    pub fn reduce(&mut self, action: Action) {
        let before = self.draft.text.clone();
        self.refusal = self.apply_action(action).err();
        if self.draft.text != before {
            self.show(None);
        }
        self.source.take_if(|path| self.draft.diagram.at(path).is_none());
    }

    /// The selected part's position.
    pub fn chosen(&self) -> Option<usize> {
        self.draft.diagram.at(self.selected.as_deref()?)
    }

    /// What the stage plays.
    pub fn on_stage(&self) -> Option<&Rc<str>> {
        match &self.preview {
            Some(Preview::Witness(text) | Preview::Pinned(text)) => Some(text),
            None => self.draft.last_valid.as_ref(),
        }
    }

    /// What was only opened and never changed is not worth keeping.
    pub fn needs_saving(&self) -> bool {
        self.draft.edited && self.draft.saved_text.as_ref() != Some(&self.draft.text)
    }

    fn apply_action(&mut self, action: Action) -> Result<(), Error> {
        match action {
            Action::Type(text, _) if self.is_pasted_infrastructure(&text) => {
                self.apply_action(Action::Import([File::pasted(&text)].into()))?;
            }
            Action::Type(text, now_ms) => self.draft.typed(&text, now_ms),
            Action::Set(settings) => self.draft.edit(|tree, _| settings.iter().try_for_each(|it| apply(tree, it)))?,
            Action::Add(kind) => {
                self.selected = Some(self.draft.edit(|tree, diagram| wiring::add(tree, diagram, kind))?);
            }
            Action::ClickPart(path) => self.click_part(path)?,
            Action::ConnectFrom(path) => self.source = Some(path).filter(|path| self.source.as_ref() != Some(path)),
            Action::ToggleConnecting => (self.connecting, self.source) = (!self.connecting, None),
            Action::Escape if self.source.is_some() => self.source = None,
            Action::Escape if self.connecting => self.connecting = false,
            Action::Escape | Action::Deselect => self.selected = None,
            Action::Disconnect(wire) if self.draft.diagram.wires.contains(&wire) => {
                self.draft.edit(|tree, diagram| wiring::disconnect(tree, diagram, wire))?;
            }
            Action::Disconnect(_) => {}
            Action::Rename(path, name) => {
                let part = self.part(&path)?.1.clone();
                let renamed = self.draft.edit(|tree, diagram| references::rename(tree, diagram, &part, name.trim()))?;
                self.selected = Some(renamed);
            }
            Action::Remove(path) => {
                let (part, _) = self.part(&path)?;
                self.draft.edit(|tree, diagram| references::remove(tree, diagram, part))?;
            }
            Action::AddEvent(verb) => {
                let chosen = self.chosen().map(|part| self.draft.diagram.parts[part].name.clone());
                self.draft.edit(|tree, diagram| events::add(tree, diagram, verb, chosen.as_deref()))?;
            }
            Action::RemoveEvent(index) => self.draft.edit(|tree, _| references::remove_event(tree, index))?,
            Action::Undo => self.draft.undo(),
            Action::Redo => self.draft.redo(),
            Action::Open(opened) => {
                let opened = opened?;
                self.switch_to(Draft::new(&opened.text), opened.playhead);
                (self.opened, self.import.asking) = (Some(opened), false);
            }
            Action::Import(files) => {
                (self.import.files, self.import.refusal) = (files, None);
                self.import.attempt += 1;
            }
            Action::Imported(attempt, _) if attempt != self.import.attempt => {}
            Action::Imported(_, answer) => {
                let opened = answer.and_then(|answer| self.import.opened(&answer));
                (self.import.asking, self.import.refusal) = (opened.is_err(), opened.as_ref().err().cloned());
                opened.map_or(Ok(()), |opened| self.apply_action(Action::Open(Ok(opened))))?;
            }
            Action::AskImport(asking) => self.import.asking = asking,
            Action::ImportVariables(text) => self.import.variables = text,
            Action::Resume(saved) if *saved.text == *self.draft.text => {}
            Action::Resume(saved) => self.switch_to(saved.open(), None),
            Action::Back => self.own_draft.take().into_iter().for_each(|own| self.switch_to(own, None)),
            Action::Pin => self.pinned.clone_from(&self.draft.last_valid),
            Action::Unpin => (self.pinned, self.preview) = (None, None),
            Action::Preview(preview) => self.show(preview),
            Action::Dismiss if self.refusal.is_some() => {}
            Action::Dismiss => self.opened = None,
        }
        Ok(())
    }

    /// Text can get into the box without a paste, as by dragging it there. A keystroke changes one character.
    fn is_pasted_infrastructure(&self, text: &str) -> bool {
        let is_keystroke = text.chars().count().abs_diff(self.draft.text.chars().count()) == 1;
        !is_keystroke && looks_like_infrastructure(text) && !looks_like_infrastructure(&self.draft.text)
    }

    fn part(&self, path: &str) -> Result<(usize, &Part), Error> {
        let at = self.draft.diagram.at(path).ok_or_else(|| Error::new(format!("there is no `{path}` now"), None))?;
        Ok((at, &self.draft.diagram.parts[at]))
    }

    fn click_part(&mut self, path: String) -> Result<(), Error> {
        match self.source.clone() {
            Some(source) if source == path => self.source = None,
            Some(source) => {
                let wire = wiring::plan(&self.draft.diagram, self.part(&source)?.0, self.part(&path)?.0)?;
                self.draft.edit(|tree, diagram| wiring::connect(tree, diagram, wire))?;
                self.source = None;
            }
            None if self.connecting => self.source = Some(path),
            None => self.selected = Some(path),
        }
        Ok(())
    }

    fn switch_to(&mut self, draft: Draft, at: Option<Time>) {
        let left = std::mem::replace(&mut self.draft, draft);
        if left.edited || left.saved_text.is_some() {
            self.own_draft = Some(left);
        }
        (self.opened, self.selected, self.source, self.preview, self.connecting) = (None, None, None, None, false);
        self.stage_start = StageStart { number: self.stage_start.number + 1, at };
    }

    /// A witness is another story, told from its start. A pinned run is best seen at the same moment.
    fn show(&mut self, preview: Option<Preview>) {
        if [&self.preview, &preview].iter().any(|preview| matches!(preview, Some(Preview::Witness(_)))) {
            self.stage_start = StageStart { number: self.stage_start.number + 1, at: None };
        }
        self.preview = preview;
    }
}
