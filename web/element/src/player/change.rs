//! Runs the figure again after a change. A small run is over at once, and a large one is moved on by `work`.

use std::rc::Rc;

use queuescope_format::{Edits, Error};
use queuescope_scene::{Loading, Playhead, Stage};

use super::Player;

pub struct Change {
    pub loading: Loading,
    /// Where the new run opens.
    pub playhead: Playhead,
    edits: Edits,
    undoing: Undoing,
}

/// What a change does to the history.
#[derive(Clone, Copy, PartialEq)]
pub enum Undoing {
    IsAStep,
    /// It belongs to the step before, as a drag's later moves do.
    Continues,
    Undoes,
}

impl Player {
    pub fn busy(&self) -> bool {
        self.waiting.is_some()
    }

    /// Does a slice of the waiting change. Gives its progress, or `None` once nothing is waiting.
    pub fn work(&mut self) -> Option<f32> {
        let loading = &mut self.waiting.as_mut()?.loading;
        let Some(show) = loading.advance() else { return Some(loading.progress()) };
        let Change { playhead, edits, undoing, .. } = self.waiting.take()?;
        self.show = Rc::new(show);
        self.stage = Stage::new(self.show.clone(), self.width);
        self.playback.carry_over(self.show.timeline.position(playhead));
        self.revision += 1;
        let replaced = std::mem::replace(&mut self.edits, edits);
        match undoing {
            Undoing::IsAStep => self.history.push(replaced),
            Undoing::Continues => {}
            Undoing::Undoes => drop(self.history.pop()),
        }
        None
    }

    /// Gives up the waiting change, and keeps the run on show.
    pub fn cancel(&mut self) {
        (self.waiting, self.gesture) = (None, None);
    }

    /// With the waiting change, so that the next one adds to it.
    pub(super) fn latest_edits(&self) -> &Edits {
        self.waiting.as_ref().map_or(&self.edits, |change| &change.edits)
    }

    /// Has the waiting change open here.
    pub(super) fn hold(&mut self, playhead: Playhead) {
        self.waiting.iter_mut().for_each(|change| change.playhead = playhead);
    }

    /// It takes the place of any change that is waiting. If the edits are refused, all stays as it was.
    pub(super) fn begin(&mut self, edits: Edits, playhead: Playhead, undoing: Undoing) -> Result<(), Error> {
        if edits == *self.latest_edits() && undoing != Undoing::Undoes {
            return Ok(());
        }
        let loading = Loading::after(&self.show, &self.document, &edits.flatten(&self.document.tree))?;
        // The step that a drag began may not have been made yet.
        let undoing = match &self.waiting {
            Some(overtaken) if undoing == Undoing::Continues => overtaken.undoing,
            _ => undoing,
        };
        let needless = edits == self.edits && undoing != Undoing::Undoes;
        self.waiting = (!needless).then_some(Change { loading, playhead, edits, undoing });
        self.work();
        Ok(())
    }
}
