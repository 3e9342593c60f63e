//! Everything that a reader can do to a figure, with no browser in sight.

mod change;
mod panel;
mod playback;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use queuescope_core::{Duration, Time, Value, WorkerId};
use queuescope_format::{ControlKind, Document, Edits, Error, Figure, Setting};
use queuescope_scene::{Action, Moment, Playhead, PreparedRun, Stage};

use change::{Change, Undoing};
pub use panel::{Explain, Panel, Part};
pub use playback::{Playback, SPEEDS, Transport};

/// How long a run with a fixed length goes on after a click near its end.
const ROOM_AFTER_A_CLICK: Duration = Duration::seconds(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Transport(Transport),
    Act(Action),
    /// A slider's stop or an option. Consecutive moves of one slider are one step to undo.
    Choose {
        control: usize,
        choice: usize,
    },
    Fix(usize),
    Close,
    Undo,
    Reset,
}

pub struct Player {
    pub document: Document,
    pub edits: Edits,
    pub show: Rc<PreparedRun>,
    pub stage: Stage,
    pub playback: Playback,
    pub panel: Option<Panel>,
    /// Why the last change was not made.
    pub problem: Option<String>,
    /// How many changes have been made.
    pub revision: u32,
    /// The change whose run is too large to finish at once. Until it is over, the run before stays on show.
    waiting: Option<Change>,
    explain: Explain,
    /// What the page asked for, which a reset returns to.
    given: Edits,
    history: Vec<Edits>,
    /// The slider being moved, and the playhead to hold on to even if a run on the way ends before it.
    gesture: Option<(usize, Playhead)>,
    width: f32,
}

impl Player {
    /// `show` is what the document comes to with the `given` edits.
    pub fn new(document: Document, given: Edits, show: PreparedRun, width: f32) -> Self {
        let show = Rc::new(show);
        Self {
            stage: Stage::new(show.clone(), width),
            show,
            document,
            edits: given.clone(),
            given,
            playback: Playback::default(),
            panel: None,
            problem: None,
            revision: 0,
            waiting: None,
            explain: Box::new(|_| Err("Loading…".into())),
            history: Vec::new(),
            gesture: None,
            width,
        }
    }

    /// The figure whose controls show: the one that was asked for last.
    pub fn figure(&self) -> &Rc<Figure> {
        self.waiting.as_ref().map_or(&self.show.figure, |change| &change.loading.figure)
    }

    /// Whether frames are needed. While a run is worked out, it has the processor to itself.
    pub fn running(&self) -> bool {
        !self.busy() && self.playback.running(&self.show.timeline)
    }

    pub fn resize(&mut self, width: f32) {
        if std::mem::replace(&mut self.width, width) != width {
            self.stage = Stage::new(self.show.clone(), width);
        }
    }

    pub fn moment(&self) -> Moment {
        self.playback.moment(&self.show.timeline)
    }

    pub fn playhead(&self) -> Playhead {
        self.show.timeline.playhead(self.playback.position)
    }

    pub fn can_undo(&self) -> bool {
        self.busy() || !self.history.is_empty()
    }

    pub fn can_reset(&self) -> bool {
        *self.latest_edits() != self.given
    }

    pub fn seek(&mut self, playhead: Playhead) {
        self.gesture = None;
        self.playback.jump(self.show.timeline.position(playhead));
        self.hold(playhead);
    }

    pub fn advance(&mut self, milliseconds: f64) {
        self.gesture = self.gesture.map(|(control, _)| (control, self.place_to_keep()));
        self.playback.advance(&self.show.timeline, milliseconds);
    }

    pub fn set(&mut self, settings: &[Setting]) -> Result<(), Error> {
        self.gesture = None;
        self.edit(self.with(settings), self.place_to_keep(), true)
    }

    pub fn restore(&mut self, edits: Edits) -> Result<(), Error> {
        self.edit(edits, self.place_to_keep(), true)
    }

    pub fn obey(&mut self, command: Command) {
        let gesture = self.gesture.take();
        let outcome = match command {
            Command::Transport(order) => {
                let before = self.playback.position;
                self.playback.obey(&self.show.timeline, order);
                if self.playback.position != before {
                    self.hold(self.place_on_show());
                }
                Ok(())
            }
            Command::Act(action) => self.act(action),
            Command::Choose { control, choice } => self.choose(control, choice, gesture),
            Command::Fix(index) => {
                let fix = self.panel.as_ref().and_then(|panel| panel.fix(index)).unwrap_or_default();
                // A fix is judged by how the run ends, so that is what it shows.
                self.edit(self.with(&fix), Playhead::END, true)
            }
            Command::Close => {
                self.panel = None;
                Ok(())
            }
            Command::Undo if self.busy() => {
                self.cancel();
                Ok(())
            }
            Command::Undo => match self.history.last().cloned() {
                Some(edits) => self.begin(edits, self.place_to_keep(), Undoing::Undoes),
                None => Ok(()),
            },
            Command::Reset => self.edit(self.given.clone(), self.place_to_keep(), true),
        };
        self.problem = outcome.err().map(|error| error.to_string());
    }

    fn place_to_keep(&self) -> Playhead {
        self.waiting.as_ref().map_or_else(|| self.place_on_show(), |change| change.playhead)
    }

    /// A reader who is looking at how the run ends goes on looking at that.
    fn place_on_show(&self) -> Playhead {
        if self.playback.position >= self.show.timeline.length() { Playhead::END } else { self.playhead() }
    }

    fn with(&self, settings: &[Setting]) -> Edits {
        let mut edits = self.latest_edits().clone();
        settings.iter().for_each(|setting| edits.set(setting.clone()));
        edits
    }

    fn edit(&mut self, edits: Edits, playhead: Playhead, undoable: bool) -> Result<(), Error> {
        self.begin(edits, playhead, if undoable { Undoing::IsAStep } else { Undoing::Continues })
    }

    fn choose(&mut self, control: usize, choice: usize, gesture: Option<(usize, Playhead)>) -> Result<(), Error> {
        let (choices, dragged) = match self.figure().controls.get(control).map(|control| &control.kind) {
            Some(ControlKind::Slider { stops, .. }) => (stops, true),
            Some(ControlKind::Options { options, .. }) => (options, false),
            _ => return Ok(()),
        };
        let Some(choice) = choices.get(choice) else { return Ok(()) };
        let held = gesture.filter(|(moved, _)| *moved == control).map(|(_, playhead)| playhead);
        let playhead = held.unwrap_or_else(|| self.place_to_keep());
        self.edit(self.with(&choice.settings), playhead, held.is_none())?;
        self.gesture = dragged.then_some((control, playhead));
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        let scenario = &self.show.figure.scenario;
        let aim = |verb: &str, worker: WorkerId| {
            vec![(verb.into(), format!("{}/{}", scenario.job(worker.job).name, worker.seat + 1).into())]
        };
        let event = match action {
            Action::Crash(worker) => {
                let down_for = format!("{}us", scenario.job(worker.job).restart_after.0);
                Value::Table([aim("crash", worker), vec![("for".into(), down_for.into())]].concat())
            }
            Action::Restart(worker) => Value::Table(aim("restart", worker)),
            Action::Press(index) => match self.show.figure.controls.get(index).map(|control| &control.kind) {
                Some(ControlKind::Button { event }) => event.clone(),
                _ => return Ok(()),
            },
            Action::Ask(job, message) => return self.open(Panel::ask(scenario, job, message)),
            Action::Inspect(node) => return self.open(Panel::inspect(scenario, node)),
        };
        self.click(event)
    }

    fn open(&mut self, panel: Panel) -> Result<(), Error> {
        self.playback.obey(&self.show.timeline, Transport::Pause);
        self.panel = Some(panel);
        Ok(())
    }

    fn click(&mut self, event: Value) -> Result<(), Error> {
        let playhead = self.playhead();
        let mut edits = self.latest_edits().clone();
        edits.click(playhead.time, event);
        let needed = playhead.time + ROOM_AFTER_A_CLICK;
        if self.show.figure.scenario.run_for.is_some_and(|length| Time::START + length < needed) {
            edits.set(Setting { path: "run_for".into(), value: format!("{}us", needed.0).into() });
        }
        self.edit(edits, playhead, true)?;
        self.playback.show_a_click(&self.show.timeline);
        Ok(())
    }

    pub fn explain_with(&mut self, explain: Explain) {
        self.explain = explain;
        self.panel.iter_mut().for_each(Panel::forget_answer);
    }

    /// What the open panel shows, brought up to the playhead.
    pub fn answer(&mut self) -> Option<Rc<Value>> {
        let moment = self.moment();
        Some(self.panel.as_mut()?.answer(&mut self.explain, &self.document, &self.edits, &self.show, moment))
    }
}
