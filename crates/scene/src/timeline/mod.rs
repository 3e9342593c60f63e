//! The playback clock: which simulated moment is on screen after so many milliseconds of playing.

mod beats;
mod builder;
mod highlights;
mod marks;
mod narration;
mod summary;
mod wording;

use std::ops::Range;

use queuescope_core::{Duration, Time};

use queuescope_explain::run_state::Errand;
use queuescope_explain::sentence::Sentence;

pub(crate) use beats::prelude;
pub(crate) use builder::{arrange, arrange_stills};
pub(crate) use highlights::{HighlightTracker, Highlights};
pub(crate) use summary::Score;

/// A place on the playback clock, in milliseconds at normal speed.
pub type Position = u32;

pub struct Timeline {
    /// The first sets the stage and the last concludes; neither takes any time.
    pub(crate) beats: Vec<Beat>,
    pub marks: Vec<Mark>,
    /// Plain text at least as long as any line, for keeping room for them.
    #[deprecated(note = "use longest_narration()")]
    pub longest_line: String,
}

/// Things that move together. Simulated time stands still from `start` to `end`.
pub(crate) struct Beat {
    pub at: Time,
    /// How many facts have happened once it is over.
    pub facts: usize,
    /// In a sampled show, the still that shows once it is over.
    pub still: usize,
    /// Things that no still shows happened on the way to it, so the clock waits at the still before.
    pub leaps: bool,
    pub errand: Option<Errand>,
    /// From here to `start`, simulated time runs from the previous beat's to this one's.
    pub approach: Position,
    pub start: Position,
    pub end: Position,
    pub squeezed: bool,
    pub line: Option<Box<Narration>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Narration {
    pub sentence: Sentence,
    /// Whether playing shows it. Stepping shows every line.
    pub(crate) spoken: bool,
    /// It asks the reader to predict, and playback waits.
    pub question: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub position: Position,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Publish,
    Crash,
    Loss,
    Repeat,
}

/// A wait that is too long to play at the run's pace, and is shown for a fixed time with a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SqueezedWait {
    pub span: Range<Position>,
    /// In simulated time.
    pub length: Duration,
}

/// What a position means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub time: Time,
    /// How many beats are over.
    pub(crate) done: usize,
    /// How far the next beat has got, if it has begun.
    pub(crate) progress: Option<f32>,
    /// The length of the wait that is being squeezed.
    pub skipping: Option<Duration>,
}

/// A playhead that means the same in another run of the figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playhead {
    pub time: Time,
    /// Milliseconds of playing since the clock reached `time`. `u32::MAX` is after all that happens then.
    pub into: u32,
}

impl Playhead {
    pub const END: Self = Self::after(Time(u64::MAX));

    pub const fn after(time: Time) -> Self {
        Self { time, into: u32::MAX }
    }
}

impl Timeline {
    pub fn length(&self) -> Position {
        self.beats.last().map_or(0, |beat| beat.end)
    }

    fn done(&self, position: Position) -> usize {
        self.beats.partition_point(|beat| beat.end <= position).max(1)
    }

    pub fn moment(&self, position: Position) -> Moment {
        let moment = self.unrounded(position);
        match self.beats.get(moment.done) {
            Some(next) if next.leaps => Moment { time: self.beats[moment.done - 1].at, ..moment },
            _ => moment,
        }
    }

    fn unrounded(&self, position: Position) -> Moment {
        let done = self.done(position);
        let mut moment = Moment { time: self.beats[done - 1].at, done, progress: None, skipping: None };
        match self.beats.get(done) {
            Some(next) if position >= next.start => {
                moment.time = next.at;
                moment.progress = Some((position - next.start) as f32 / (next.end - next.start) as f32);
            }
            Some(next) if position > next.approach => {
                let wait = next.at - moment.time;
                let passed = mul_div(wait.0, (position - next.approach).into(), (next.start - next.approach).into());
                moment.time = moment.time + Duration(passed);
                moment.skipping = next.squeezed.then_some(wait);
            }
            _ => {}
        }
        moment
    }

    /// The moment for readers who ask for reduced motion: a beat is over as soon as it begins.
    pub fn moment_without_motion(&self, position: Position) -> Moment {
        let moment = self.moment(position);
        let done = moment.done + usize::from(moment.progress.is_some());
        Moment { time: self.beats[done - 1].at, done, progress: None, ..moment }
    }

    pub fn playhead(&self, position: Position) -> Playhead {
        let time = self.unrounded(position).time;
        let reached = self.beats.get(self.beats.partition_point(|beat| beat.at < time));
        match reached.filter(|beat| beat.at == time) {
            Some(beat) if position < self.length() => Playhead { time, into: position.saturating_sub(beat.start) },
            _ => Playhead::after(time),
        }
    }

    pub fn position(&self, playhead: Playhead) -> Position {
        let first = self.beats.partition_point(|beat| beat.at < playhead.time);
        let later = self.beats.partition_point(|beat| beat.at <= playhead.time);
        let Some(next) = self.beats.get(first) else { return self.length() };
        if first < later {
            let last = self.beats.get(later).map_or(self.length(), |beat| beat.approach);
            let over = if playhead.into == u32::MAX { self.beats[later - 1].end } else { last };
            return next.start.saturating_add(playhead.into).min(over);
        }
        let from = self.beats[first - 1].at;
        let (passed, wait) = ((playhead.time - from).0, (next.at - from).0);
        let span = next.start - next.approach;
        // Rounding up undoes the rounding down in `moment`.
        let offset = span - mul_div(span.into(), wait - passed, wait) as u32;
        next.approach + offset.min(span.saturating_sub(1))
    }

    /// The sentence on screen during playback, which leaves out those that there is no time to read.
    pub fn narration_while_playing(&self, position: Position) -> Option<&Narration> {
        self.narration_so_far(position).rfind(|narration| narration.spoken)
    }

    /// The sentence on screen after a step, which leaves out none.
    pub fn narration_while_stepping(&self, position: Position) -> Option<&Narration> {
        self.narration_so_far(position).next_back()
    }

    fn narration_so_far(&self, position: Position) -> impl DoubleEndedIterator<Item = &Narration> {
        let begun = self.beats.partition_point(|beat| beat.start < position || beat.end <= position);
        self.beats[..begun].iter().filter_map(|beat| beat.line.as_deref())
    }

    /// Every sentence that playback shows.
    pub(crate) fn played_sentences(&self) -> impl Iterator<Item = &Sentence> {
        let played = self.narration_so_far(self.length()).filter(|narration| narration.spoken);
        played.map(|narration| &narration.sentence)
    }

    /// Plain text that needs at least as much room as any narration, so that a page can reserve it.
    #[allow(deprecated)]
    pub fn longest_narration(&self) -> &str {
        &self.longest_line
    }

    fn narrated_beats(&self) -> impl DoubleEndedIterator<Item = Range<Position>> {
        self.beats.iter().filter(|beat| beat.line.is_some()).map(|beat| beat.start..beat.end)
    }

    /// The beat that a step forward plays: the next with something to say. It is empty at the end of the run.
    pub fn next_beat(&self, position: Position) -> Range<Position> {
        self.narrated_beats().find(|beat| beat.end > position).unwrap_or(self.length()..self.length())
    }

    /// Where a step back lands: at the end of the previous beat with something to say.
    pub fn previous_step(&self, position: Position) -> Position {
        self.narrated_beats().map(|beat| beat.end).rfind(|end| *end < position).unwrap_or(0)
    }

    /// From where each question is asked to where its answer begins to play.
    pub fn question_pauses(&self) -> impl Iterator<Item = Range<Position>> {
        let asks = |beat: &Beat| beat.line.as_ref().is_some_and(|narration| narration.question);
        self.beats.windows(2).filter(move |pair| asks(&pair[0])).map(|pair| pair[0].end..pair[1].approach)
    }

    pub fn squeezed_waits(&self) -> impl Iterator<Item = SqueezedWait> {
        let squeezed = self.beats.windows(2).filter(|pair| pair[1].squeezed);
        squeezed.map(|pair| SqueezedWait { span: pair[1].approach..pair[1].start, length: pair[1].at - pair[0].at })
    }
}

/// `whole × part ÷ of`, rounded down.
pub(crate) fn mul_div(whole: u64, part: u64, of: u64) -> u64 {
    (u128::from(whole) * u128::from(part) / u128::from(of.max(1))) as u64
}
