//! Everything that a reader can do to a figure, with no browser in sight.

mod change;
mod panel;
mod playback;
mod sharing;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod view;

use std::rc::Rc;

use queuescope_core::{Duration, Time, Value, WorkerId};
use queuescope_format::{ControlKind, Document, Edits, Error, Figure, Setting};
use queuescope_scene::{Action, Playhead, PreparedRun, Tab};

use change::{Change, HistoryEffect};
use panel::PanelState;
pub use panel::{PanelBody, PanelView, StoryView};
use playback::Playback;
pub use playback::{Environment, SPEEDS, Transport};
pub use view::PlayerView;

/// How long a run with a fixed length goes on after a click near its end.
const ROOM_AFTER_A_CLICK: Duration = Duration::seconds(10);

/// Something that the reader does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Transport(Transport),
    /// Presses a part of the diagram, or one of the author's buttons.
    Act(Action),
    /// Picks a slider's stop or an option, by index. Consecutive moves of one slider are one step to undo.
    Choose {
        control: usize,
        choice: usize,
    },
    /// Takes the open story's fix with this index.
    Fix(usize),
    ClosePanel,
    Undo,
    Reset,
}

/// The figure as the page gave it, which a reset returns to.
#[derive(Clone)]
pub struct Original {
    pub document: Document,
    /// Whether the document's name is that of a built-in figure, and so all that a link needs.
    pub built_in: bool,
    /// From a link and from the `set` attribute.
    pub edits: Edits,
}

/// A figure's run, playhead, undo history and panel.
///
/// It has no clock of its own. Its owner gives it the reader's commands ([`apply`](Self::apply)) and draws its
/// [`view`](Self::view) after each. While that view `needs_frames`, the owner reports the time that passes
/// ([`advance`](Self::advance)); while it is `busy`, the owner calls [`work`](Self::work).
///
/// Each change runs the figure again. One that the scenario refuses leaves everything as it was.
pub struct Player {
    original: Original,
    /// What `run` was made with.
    edits: Edits,
    run: Rc<PreparedRun>,
    /// How many times `run` has been replaced.
    revision: u32,
    /// A change whose run is too large to finish at once. Until it is over, `run` stays on show.
    pending: Option<Change>,
    /// The edits that each undo returns to, latest last.
    history: Vec<Edits>,
    playback: Playback,
    drag: Option<Drag>,
    panel: PanelState,
    /// The tab that a link asks to open on.
    linked_tab: Option<Tab>,
    /// Why the reader's last command failed.
    problem: Option<String>,
}

/// Consecutive moves of one slider.
#[derive(Clone, Copy)]
struct Drag {
    control: usize,
    /// Held on to, even if a run on the way ends before it.
    playhead: Playhead,
}

impl Player {
    /// `run` is what the original comes to.
    pub fn new(original: Original, run: PreparedRun) -> Self {
        Self {
            edits: original.edits.clone(),
            original,
            run: Rc::new(run),
            revision: 0,
            pending: None,
            history: Vec::new(),
            playback: Playback::default(),
            drag: None,
            panel: PanelState::default(),
            linked_tab: None,
            problem: None,
        }
    }

    pub fn set_environment(&mut self, environment: Environment) {
        self.playback.environment = environment;
    }

    /// Turning it off also stops a figure that the reader started, so that one switch can pause a whole page.
    pub fn allow_autoplay(&mut self, allowed: bool) {
        self.playback.allow_autoplay(allowed);
    }

    /// Plays on for this much real time, if the figure is playing and in sight.
    pub fn advance(&mut self, milliseconds: f64) {
        if !self.needs_frames() {
            return;
        }
        self.drag = self.drag.map(|drag| Drag { playhead: self.playhead_to_keep(), ..drag });
        self.playback.advance(&self.run.timeline, milliseconds);
    }

    pub fn seek(&mut self, playhead: Playhead) {
        self.drag = None;
        self.playback.jump(self.run.timeline.position(playhead));
        self.open_pending_change_at(playhead);
    }

    /// Changes these values, as one step to undo.
    pub fn set(&mut self, settings: &[Setting]) -> Result<(), Error> {
        self.drag = None;
        self.restore(self.edits_with(settings))
    }

    /// Replaces all the edits, as one step to undo.
    pub fn restore(&mut self, edits: Edits) -> Result<(), Error> {
        self.begin_change(edits, self.playhead_to_keep(), HistoryEffect::Add)
    }

    /// If the scenario refuses the command, the view's `problem` says why.
    pub fn apply(&mut self, command: Command) {
        self.problem = self.try_apply(command).err().map(|error| error.to_string());
    }

    /// Shows an error that arose outside the player, until the next command.
    pub fn show_problem(&mut self, error: &Error) {
        self.problem = Some(error.to_string());
    }

    fn try_apply(&mut self, command: Command) -> Result<(), Error> {
        let drag = self.drag.take();
        match command {
            Command::Transport(transport) => self.transport(transport),
            Command::Act(action) => self.act(action)?,
            Command::Choose { control, choice } => self.choose(control, choice, drag)?,
            Command::Fix(index) => {
                // A fix is judged by how the run ends, so that is what it shows.
                let edits = self.edits_with(self.panel.fix(index));
                self.begin_change(edits, Playhead::END, HistoryEffect::Add)?;
            }
            Command::ClosePanel => self.panel.close(),
            Command::Undo => self.undo()?,
            Command::Reset => {
                self.begin_change(self.original.edits.clone(), self.playhead_to_keep(), HistoryEffect::Reset)?;
            }
        }
        Ok(())
    }

    fn transport(&mut self, transport: Transport) {
        let before = self.playback.position;
        self.playback.apply(&self.run.timeline, transport);
        if self.playback.position != before {
            self.open_pending_change_at(self.playhead_or_end());
        }
    }

    fn undo(&mut self) -> Result<(), Error> {
        if self.is_busy() {
            self.cancel();
        } else if let Some(edits) = self.history.last().cloned() {
            self.begin_change(edits, self.playhead_to_keep(), HistoryEffect::Remove)?;
        }
        Ok(())
    }

    fn choose(&mut self, control: usize, choice: usize, drag: Option<Drag>) -> Result<(), Error> {
        let Some(kind) = self.latest_figure().controls.get(control).map(|control| &control.kind) else { return Ok(()) };
        let is_slider = matches!(kind, ControlKind::Slider { .. });
        let choice = match kind {
            ControlKind::Slider { stops, .. } => stops.get(choice),
            ControlKind::Options { options, .. } => options.get(choice),
            ControlKind::Button { .. } => None,
        };
        let Some(choice) = choice else { return Ok(()) };
        let (playhead, effect) = match drag.filter(|drag| drag.control == control) {
            Some(drag) => (drag.playhead, HistoryEffect::Extend),
            None => (self.playhead_to_keep(), HistoryEffect::Add),
        };
        self.begin_change(self.edits_with(&choice.settings), playhead, effect)?;
        self.drag = is_slider.then_some(Drag { control, playhead });
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        let figure = self.run.figure.clone();
        let scenario = &figure.scenario;
        let name_of =
            |worker: WorkerId| Value::from(format!("{}/{}", scenario.job(worker.job).name, worker.ordinal + 1));
        match action {
            Action::Crash(worker) => {
                let down_for = microseconds(scenario.job(worker.job).restart_after);
                self.add_event(Value::Table(vec![("crash".into(), name_of(worker)), ("for".into(), down_for)]))?;
            }
            Action::Restart(worker) => self.add_event(Value::Table(vec![("restart".into(), name_of(worker))]))?,
            Action::Press(control) => {
                if let Some(ControlKind::Button { event }) = figure.controls.get(control).map(|control| &control.kind) {
                    self.add_event(event.clone())?;
                }
            }
            Action::Ask(job, message) => {
                self.playback.apply(&self.run.timeline, Transport::Pause);
                self.panel.ask(scenario, job, message);
            }
            Action::Inspect(node) => {
                self.playback.apply(&self.run.timeline, Transport::Pause);
                self.panel.inspect(scenario, node);
            }
        }
        Ok(())
    }

    /// Adds an event at the playhead, and plays on so that the reader sees what it does.
    fn add_event(&mut self, event: Value) -> Result<(), Error> {
        let playhead = self.playhead();
        let mut edits = self.latest_edits().clone();
        edits.click(playhead.time, event);
        let needed = playhead.time + ROOM_AFTER_A_CLICK;
        if self.run.figure.scenario.run_for.is_some_and(|length| Time::START + length < needed) {
            edits.set(Setting { path: "run_for".into(), value: microseconds(needed.since_start()) });
        }
        self.begin_change(edits, playhead, HistoryEffect::Add)?;
        self.playback.play_on(&self.run.timeline);
        Ok(())
    }

    /// While a run is worked out, it has the processor to itself.
    fn needs_frames(&self) -> bool {
        !self.is_busy() && self.playback.needs_frames(&self.run.timeline)
    }

    fn playhead(&self) -> Playhead {
        self.run.timeline.playhead(self.playback.position)
    }

    fn is_at_end(&self) -> bool {
        self.playback.position >= self.run.timeline.length()
    }

    /// Where a changed run should open.
    fn playhead_to_keep(&self) -> Playhead {
        self.pending.as_ref().map_or_else(|| self.playhead_or_end(), |change| change.playhead)
    }

    /// A reader who is looking at how the run ends goes on looking at that, however long the next run is.
    fn playhead_or_end(&self) -> Playhead {
        if self.is_at_end() { Playhead::END } else { self.playhead() }
    }

    /// That of the pending change if there is one, so that a control stays where the reader put it.
    fn latest_figure(&self) -> &Rc<Figure> {
        self.pending.as_ref().map_or(&self.run.figure, |change| &change.loader.figure)
    }

    /// Those of the pending change if there is one, so that the next change adds to it.
    fn latest_edits(&self) -> &Edits {
        self.pending.as_ref().map_or(&self.edits, |change| &change.edits)
    }

    fn edits_with(&self, settings: &[Setting]) -> Edits {
        let mut edits = self.latest_edits().clone();
        for setting in settings {
            edits.set(setting.clone());
        }
        edits
    }
}

fn microseconds(duration: Duration) -> Value {
    format!("{}us", duration.0).into()
}
