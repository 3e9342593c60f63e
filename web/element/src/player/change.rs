//! Runs the figure again after a change. A small run is over at once, and a large one is moved on by `work`.

use std::rc::Rc;

use queuescope_format::{Edits, Error};
use queuescope_scene::{Gesture, Playhead, RunLoader};

use super::Player;

pub struct Change {
    pub edits: Edits,
    pub loader: RunLoader,
    /// Where the new run opens.
    pub playhead: Playhead,
    effect: HistoryEffect,
}

/// What a change does to the undo history.
#[derive(Clone, Copy, PartialEq)]
pub enum HistoryEffect {
    /// It is a new step to undo.
    Add,
    /// It is a new step too, and leaves no trace of earlier runs in the charts.
    Reset,
    /// It belongs to the step before, as a drag's later moves do.
    Extend,
    /// It is an undo.
    Remove,
}

impl Player {
    /// Whether a change is waiting for its run.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Does a little of the pending change. Gives its progress from 0 to 1, or `None` once nothing is pending.
    pub fn work(&mut self) -> Option<f32> {
        let loader = &mut self.pending.as_mut()?.loader;
        let Some(mut run) = loader.advance() else { return Some(loader.progress()) };
        let Change { playhead, edits, effect, .. } = self.pending.take()?;
        match effect {
            HistoryEffect::Add | HistoryEffect::Remove => run.compare_charts_with(&self.run, Gesture::New),
            HistoryEffect::Extend => run.compare_charts_with(&self.run, Gesture::Continues),
            HistoryEffect::Reset => {}
        }
        self.run = Rc::new(run);
        self.revision += 1;
        self.playback.carry_over(self.run.timeline.position(playhead));
        self.panel.forget_run();
        let replaced = std::mem::replace(&mut self.edits, edits);
        match effect {
            HistoryEffect::Add | HistoryEffect::Reset => self.history.push(replaced),
            HistoryEffect::Extend => {}
            HistoryEffect::Remove => {
                self.history.pop();
            }
        }
        None
    }

    /// Gives up the pending change, and keeps the run on show.
    pub fn cancel(&mut self) {
        self.pending = None;
        self.drag = None;
    }

    pub(super) fn open_pending_change_at(&mut self, playhead: Playhead) {
        if let Some(change) = &mut self.pending {
            change.playhead = playhead;
        }
    }

    /// The change takes the place of any that is pending.
    pub(super) fn begin_change(
        &mut self,
        edits: Edits,
        playhead: Playhead,
        effect: HistoryEffect,
    ) -> Result<(), Error> {
        let is_undo = effect == HistoryEffect::Remove;
        if !is_undo && edits == *self.latest_edits() {
            return Ok(());
        }
        if !is_undo && edits == self.edits {
            // The reader has come back to the run on show.
            self.pending = None;
            return Ok(());
        }
        let document = &self.original.document;
        let loader = RunLoader::after(&self.run, document, &edits.flatten(&document.tree))?;
        // The step that a drag began may still be pending, and so not in the history.
        let effect = match &self.pending {
            Some(overtaken) if effect == HistoryEffect::Extend => overtaken.effect,
            _ => effect,
        };
        self.pending = Some(Change { edits, loader, playhead, effect });
        self.work();
        Ok(())
    }
}
