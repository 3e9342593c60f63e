//! The playhead, and whether and how fast it is moving.

use queuescope_scene::{Line, Moment, Position, Timeline};

pub const SPEEDS: [(f64, &str); 6] =
    [(0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×")];
const NORMAL_SPEED: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Play,
    Pause,
    Restart,
    Back,
    Forward,
    Scrub(Position),
    Speed(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// Nobody has asked for anything: it plays by itself, if the page allows, and waits out its questions.
    Unattended,
    /// The reader asked, so it stops at a question until they answer.
    Playing,
    Stepping {
        to: Position,
    },
    Paused,
}

pub struct Playback {
    pub position: Position,
    pub speed: usize,
    /// On screen, in a tab that is showing.
    pub visible: bool,
    /// Scrolled far enough into view to start by itself.
    pub reached: bool,
    /// The reader prefers reduced motion.
    pub calm: bool,
    autoplay: bool,
    motion: Motion,
    /// Whether the playhead got here by a step.
    stepped: bool,
    /// The part of a millisecond left over from the last frame.
    remainder: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            position: 0,
            speed: NORMAL_SPEED,
            visible: false,
            reached: false,
            calm: false,
            autoplay: true,
            motion: Motion::Unattended,
            stepped: false,
            remainder: 0.0,
        }
    }
}

impl Playback {
    pub fn moment(&self, timeline: &Timeline) -> Moment {
        if self.calm { timeline.still(self.position) } else { timeline.moment(self.position) }
    }

    pub fn line<'a>(&self, timeline: &'a Timeline) -> Option<&'a Line> {
        timeline.line(self.position, self.stepped)
    }

    /// Whether the playhead is meant to be moving, in view or not.
    pub fn playing(&self, timeline: &Timeline) -> bool {
        let wanted = match self.motion {
            Motion::Unattended => self.autoplay && self.reached,
            Motion::Playing => true,
            Motion::Stepping { .. } | Motion::Paused => false,
        };
        wanted && self.position < timeline.length()
    }

    /// Whether frames are needed.
    pub fn running(&self, timeline: &Timeline) -> bool {
        self.visible && (self.playing(timeline) || matches!(self.motion, Motion::Stepping { .. }))
    }

    /// Where the answer begins, while a question is waiting for one.
    pub fn answer(&self, timeline: &Timeline) -> Option<Position> {
        timeline.questions().find(|(asked, answered)| (*asked..*answered).contains(&self.position)).map(|(_, at)| at)
    }

    /// Turning it off also stops a figure that the reader started, so that one switch can pause a whole page.
    pub fn allow_autoplay(&mut self, allowed: bool) {
        if std::mem::replace(&mut self.autoplay, allowed) && !allowed && self.motion == Motion::Playing {
            self.motion = Motion::Unattended;
        }
    }

    pub fn jump(&mut self, position: Position) {
        self.carry_over(position);
        self.stepped = false;
    }

    /// Takes up the same place in another run.
    pub fn carry_over(&mut self, position: Position) {
        self.position = position;
        if matches!(self.motion, Motion::Stepping { .. }) {
            self.motion = Motion::Paused;
        }
    }

    /// Plays on, so that the reader sees what their click did.
    pub fn show_a_click(&mut self, timeline: &Timeline) {
        self.jump(self.answer(timeline).unwrap_or(self.position));
        self.motion = Motion::Playing;
    }

    pub fn obey(&mut self, timeline: &Timeline, order: Transport) {
        // A step that is pressed again before it lands counts as landed.
        let settled = if let Motion::Stepping { to } = self.motion { to } else { self.position };
        let (position, motion) = match order {
            Transport::Speed(speed) => return self.speed = speed.min(SPEEDS.len() - 1),
            Transport::Play if self.position >= timeline.length() => (0, Motion::Playing),
            Transport::Play => (self.answer(timeline).unwrap_or(self.position), Motion::Playing),
            Transport::Pause => return (self.position, self.motion) = (settled, Motion::Paused),
            Transport::Restart => (0, Motion::Playing),
            Transport::Scrub(position) => (position.min(timeline.length()), Motion::Paused),
            Transport::Back => (timeline.previous_step(settled), Motion::Paused),
            Transport::Forward => match timeline.next_step(settled) {
                (_, to) if self.calm || !self.visible => (to, Motion::Paused),
                (from, to) => ((from + 1).max(settled).min(to), Motion::Stepping { to }),
            },
        };
        self.stepped = matches!(order, Transport::Back | Transport::Forward);
        (self.position, self.motion) = (position, motion);
    }

    pub fn advance(&mut self, timeline: &Timeline, milliseconds: f64) {
        let travelled = self.remainder + milliseconds * SPEEDS[self.speed].0;
        self.remainder = travelled - f64::from(travelled as Position);
        let stop = match self.motion {
            Motion::Stepping { to } => Some(to),
            Motion::Playing => timeline.questions().map(|(asked, _)| asked).find(|asked| *asked > self.position),
            _ => None,
        };
        let stop = stop.unwrap_or(timeline.length());
        self.position = self.position.saturating_add(travelled as Position).min(stop);
        if self.position == stop {
            self.motion = Motion::Paused;
        }
    }
}
