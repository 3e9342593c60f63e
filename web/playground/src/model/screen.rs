//! What the stage plays, and the run that is pinned beside it.

use std::rc::Rc;

use queuescope_core::Time;
use queuescope_format::Error;
use serde::{Deserialize, Serialize};

use super::draft::{Draft, Version};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    /// The scenario that Compare holds the draft against.
    pub pinned: Option<Rc<str>>,
    pub preview: Option<Preview>,
    pub stage_start: StageStart,
    followed: Option<Version>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScreenAction {
    Pin,
    Unpin,
    /// Puts another scenario on the stage, or with `None` the draft again.
    Preview(Option<Preview>),
}

/// A scenario that has the stage for a while, and leaves the draft alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Preview {
    Witness(Rc<str>),
    Pinned(Rc<str>),
}

/// Where the stage is to start. While this stays the same, the stage keeps its playhead from one text to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageStart {
    /// Tells two starts from the same time apart.
    generation: u32,
    pub at: Option<Time>,
}

/// What of the screen survives a reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedScreen {
    pinned: Option<String>,
}

impl Screen {
    pub fn restore(saved: SavedScreen) -> Self {
        Self { pinned: saved.pinned.map(Rc::from), ..Self::default() }
    }

    pub fn saved(&self) -> SavedScreen {
        SavedScreen { pinned: self.pinned.as_deref().map(String::from) }
    }

    pub fn apply(&mut self, action: ScreenAction, draft: &mut Draft) -> Result<(), Error> {
        match action {
            ScreenAction::Pin => self.pinned.clone_from(&draft.last_valid),
            ScreenAction::Unpin => {
                self.pinned = None;
                self.preview = None;
            }
            ScreenAction::Preview(preview) => self.set_preview(preview),
        }
        Ok(())
    }

    /// The text that the stage plays.
    pub fn on_stage<'a>(&'a self, draft: &'a Draft) -> Option<&'a Rc<str>> {
        match &self.preview {
            Some(Preview::Witness(text) | Preview::Pinned(text)) => Some(text),
            None => draft.last_valid.as_ref(),
        }
    }

    /// Call it after every action.
    pub fn follow(&mut self, draft: &Draft) {
        if self.followed.replace(draft.version()).is_some_and(|before| before != draft.version()) {
            self.set_preview(None);
        }
    }

    /// Another draft has taken the place of the last.
    pub fn open(&mut self, playhead: Option<Time>) {
        self.preview = None;
        self.restart_stage(playhead);
    }

    /// A witness has nothing in common with the draft's run, so going to or from one starts the stage afresh. A pinned
    /// run is best seen at the same moment as the draft's.
    fn set_preview(&mut self, preview: Option<Preview>) {
        let is_witness = |preview: &Option<Preview>| matches!(preview, Some(Preview::Witness(_)));
        if is_witness(&self.preview) || is_witness(&preview) {
            self.restart_stage(None);
        }
        self.preview = preview;
    }

    fn restart_stage(&mut self, at: Option<Time>) {
        self.stage_start = StageStart { generation: self.stage_start.generation + 1, at };
    }
}
