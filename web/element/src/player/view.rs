//! What the player gives out: to the components and to the page's script.

use queuescope_explain::Sentence;
use queuescope_format::report::Report;
use queuescope_format::{Edits, Figure, lookup};
use queuescope_scene::{Focus, Moment, Playhead, Position, PreparedRun, Tab};
use queuescope_snapshot::{Place, Snapshot};

use super::{PanelView, Player};
use crate::same::Same;

/// All that the components draw.
pub struct PlayerView {
    pub run: Same<PreparedRun>,
    /// Counts the changes that have been made to the run.
    pub revision: u32,
    /// The figure whose controls show. It is ahead of `run` while the player is busy.
    pub latest_figure: Same<Figure>,
    /// Whether a change is waiting for its run.
    pub busy: bool,
    pub position: Position,
    pub moment: Moment,
    pub playhead: Playhead,
    /// Whether the playhead is meant to be moving, in view or not.
    pub playing: bool,
    /// Whether it is moving now.
    pub needs_frames: bool,
    pub reduced_motion: bool,
    /// An index into [`SPEEDS`](super::SPEEDS).
    pub speed: usize,
    pub narration: Option<Sentence>,
    /// Whether the narration is a question whose answer has yet to play.
    pub at_question: bool,
    /// What the tour points at, unless the reader has left it.
    pub focus: Option<Focus>,
    /// The tab to open on, if a link names one.
    pub linked_tab: Option<Tab>,
    pub can_undo: bool,
    pub can_reset: bool,
    /// Why the reader's last command failed.
    pub problem: Option<String>,
    pub panel: Option<Same<PanelView>>,
}

impl Player {
    /// It takes `&mut self` only to keep the panel's story for the next view.
    pub fn view(&mut self) -> PlayerView {
        let timeline = &self.run.timeline;
        let moment = self.playback.moment(timeline);
        PlayerView {
            run: Same(self.run.clone()),
            revision: self.revision,
            latest_figure: Same(self.latest_figure().clone()),
            busy: self.is_busy(),
            position: self.playback.position,
            moment,
            playhead: self.playhead(),
            playing: self.playback.is_playing(timeline),
            needs_frames: self.needs_frames(),
            reduced_motion: self.playback.environment.reduced_motion,
            speed: self.playback.speed,
            narration: self.playback.narration(timeline).map(|narration| narration.sentence.clone()),
            at_question: self.playback.start_of_answer(timeline).is_some(),
            focus: self.playback.focus(timeline).cloned(),
            linked_tab: self.linked_tab,
            can_undo: self.is_busy() || !self.history.is_empty(),
            can_reset: *self.latest_edits() != self.original.edits,
            problem: self.problem.clone(),
            panel: self.panel.view(&self.original.document, &self.edits, &self.run, moment),
        }
    }

    /// Those of the run on show.
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// Of the whole run. `None` while a change is waiting for its run.
    pub fn report(&self) -> Option<Report> {
        (!self.is_busy()).then(|| Report::new(&self.run.figure.scenario, &self.run.report))
    }

    pub fn snapshot(&self) -> Snapshot {
        let tree = &self.original.document.tree;
        let mut changes = self.edits.flatten(tree);
        changes.retain(|setting| lookup(tree, &setting.path) != Some(&setting.value));
        let place = if self.playback.position == 0 {
            Place::Start
        } else if self.is_at_end() {
            Place::End
        } else {
            Place::At(self.playhead().time)
        };
        Snapshot { changes, place, playing: self.playback.is_playing(&self.run.timeline) }
    }
}
