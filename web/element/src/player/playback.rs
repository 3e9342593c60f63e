//! The playhead, and whether and how fast it is moving.

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use queuescope_scene::{Focus, Moment, Narration, Position, Timeline};

/// The speeds that a reader can choose, as multiples of the normal one.
pub const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;

/// A command that moves the playhead and leaves the run alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Play,
    Pause,
    Restart,
    StepBack,
    StepForward,
    Scrub(Position),
    /// Plays the tour's step with this index, and waits at its end.
    TourStep(usize),
    /// An index into [`SPEEDS`].
    Speed(usize),
}

/// What the browser says of a figure and its reader.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Environment {
    /// On screen, in a tab that is showing.
    pub visible: bool,
    /// It has at some time been scrolled far enough into view to start by itself.
    pub reached: bool,
    pub reduced_motion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// Nobody has asked for anything: it plays by itself, if the page allows, and does not stop at questions.
    Unattended,
    /// The reader asked, so it stops at a question until they answer.
    Playing,
    /// The reader is going through a tour with Back and Next, so it also stops at the end of the step.
    Touring,
    Stepping {
        to: Position,
    },
    Paused,
}

pub struct Playback {
    pub position: Position,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub environment: Environment,
    autoplay: bool,
    motion: Motion,
    /// The reader has made something happen, or stepped, and so follows the run itself until they go back to the tour.
    pub has_left_tour: bool,
    /// Where a link from a reader with reduced motion opened. That one position is drawn as they saw it.
    pub without_motion_at: Option<Position>,
    /// The part of a millisecond left over from the last frame.
    remainder: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            position: 0,
            speed: NORMAL_SPEED,
            environment: Environment::default(),
            autoplay: true,
            motion: Motion::Unattended,
            has_left_tour: false,
            without_motion_at: None,
            remainder: 0.0,
        }
    }
}

impl Playback {
    pub fn moment(&self, timeline: &Timeline) -> Moment {
        if self.environment.reduced_motion || self.without_motion_at == Some(self.position) {
            timeline.moment_without_motion(self.position)
        } else {
            timeline.moment(self.position)
        }
    }

    pub fn narration<'a>(&self, timeline: &'a Timeline) -> Option<&'a Narration> {
        match (self.is_playing(timeline), self.has_left_tour) {
            (true, false) => timeline.narration_while_playing(self.position),
            (true, true) => timeline.narration_off_tour(self.position),
            (false, false) => timeline.narration_while_paused(self.position),
            (false, true) => timeline.narration_while_stepping(self.position),
        }
    }

    /// What is in the spotlight.
    pub fn focus<'a>(&self, timeline: &'a Timeline) -> Option<&'a Focus> {
        timeline.focus(self.position).filter(|_| !self.has_left_tour || timeline.tour.is_empty())
    }

    /// Whether the playhead is meant to be moving, in view or not.
    pub fn is_playing(&self, timeline: &Timeline) -> bool {
        let wanted = match self.motion {
            Motion::Unattended => self.autoplay && self.environment.reached,
            Motion::Playing | Motion::Touring => true,
            Motion::Stepping { .. } | Motion::Paused => false,
        };
        wanted && self.position < timeline.length()
    }

    pub fn needs_frames(&self, timeline: &Timeline) -> bool {
        self.environment.visible && (self.is_playing(timeline) || matches!(self.motion, Motion::Stepping { .. }))
    }

    /// Where the answer begins, if the playhead is at a question.
    pub fn start_of_answer(&self, timeline: &Timeline) -> Option<Position> {
        timeline.question_pauses().find(|pause| pause.contains(&self.position)).map(|pause| pause.end)
    }

    pub fn allow_autoplay(&mut self, allowed: bool) {
        let switched_off = self.autoplay && !allowed;
        if switched_off && matches!(self.motion, Motion::Playing | Motion::Touring) {
            self.motion = Motion::Unattended;
        }
        self.autoplay = allowed;
    }

    pub fn jump(&mut self, position: Position) {
        self.carry_over(position);
        self.has_left_tour = false;
    }

    /// Takes up the same place in another run.
    pub fn carry_over(&mut self, position: Position) {
        self.position = position;
        self.without_motion_at = None;
        if matches!(self.motion, Motion::Stepping { .. }) {
            self.motion = Motion::Paused;
        }
    }

    /// Shows what the reader has just made happen. It does not start again if this is the end.
    pub fn play_on(&mut self, timeline: &Timeline) {
        self.resume(timeline);
        self.has_left_tour = true;
    }

    /// Plays from here, without waiting at a question.
    fn resume(&mut self, timeline: &Timeline) {
        self.position = self.start_of_answer(timeline).unwrap_or(self.position);
        self.motion = Motion::Playing;
    }

    pub fn apply(&mut self, timeline: &Timeline, transport: Transport) {
        // A step that is still under way counts as finished.
        let settled = if let Motion::Stepping { to } = self.motion { to } else { self.position };
        match transport {
            Transport::Speed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            Transport::Play if self.position < timeline.length() => self.resume(timeline),
            Transport::Play | Transport::Restart => {
                self.jump(0);
                self.motion = Motion::Playing;
            }
            Transport::Pause => self.pause_at(settled),
            Transport::Scrub(position) => {
                self.pause_at(position.min(timeline.length()));
                self.has_left_tour = false;
            }
            Transport::TourStep(index) => {
                if let Some(step) = timeline.tour.get(index) {
                    self.jump(step.span.start);
                    self.motion = Motion::Touring;
                }
            }
            Transport::StepBack => {
                self.pause_at(timeline.previous_step(settled));
                self.has_left_tour = true;
            }
            Transport::StepForward => self.step_forward(timeline, settled),
        }
    }

    fn pause_at(&mut self, position: Position) {
        self.position = position;
        self.motion = Motion::Paused;
    }

    fn step_forward(&mut self, timeline: &Timeline, from: Position) {
        let beat = timeline.next_beat(from);
        if self.environment.visible && !self.environment.reduced_motion {
            // Just inside the beat, so that its sentence shows at once.
            self.position = (beat.start + 1).max(from).min(beat.end);
            self.motion = Motion::Stepping { to: beat.end };
        } else {
            self.pause_at(beat.end);
        }
        self.has_left_tour = true;
    }

    /// Moves on by this much real time.
    pub fn advance(&mut self, timeline: &Timeline, milliseconds: f64) {
        let travelled = self.remainder + milliseconds * SPEEDS[self.speed];
        self.remainder = travelled.fract();
        let question = || timeline.question_pauses().map(|pause| pause.start).find(|asked| *asked > self.position);
        let end_of_step = || Some(timeline.tour[timeline.step_at(self.position)?].rests_at.max(self.position));
        let stop = match self.motion {
            Motion::Stepping { to } => Some(to),
            Motion::Playing => question(),
            Motion::Touring => question().into_iter().chain(end_of_step()).min(),
            Motion::Unattended | Motion::Paused => None,
        };
        let stop = stop.unwrap_or(timeline.length());
        self.position = self.position.saturating_add(travelled as Position).min(stop);
        if self.position == stop {
            self.motion = Motion::Paused;
        }
    }
}
