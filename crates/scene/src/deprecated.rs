//! Earlier names, kept until their last callers have moved.

use queuescope_core::Duration;

use crate::{Moment, Narration, Position, PreparedRun, RunLoader, Stage, Timeline};

#[deprecated(note = "use Narration")]
pub type Line = Narration;
#[deprecated(note = "use RunLoader")]
pub type Loading = RunLoader;

impl Stage {
    #[deprecated(note = "use run")]
    pub fn show(&self) -> &PreparedRun {
        self.run()
    }
}

impl Timeline {
    #[deprecated(note = "use moment_without_motion")]
    pub fn still(&self, position: Position) -> Moment {
        self.moment_without_motion(position)
    }

    #[deprecated(note = "use narration_while_playing or narration_while_stepping")]
    pub fn line(&self, position: Position, every: bool) -> Option<&Narration> {
        if every { self.narration_while_stepping(position) } else { self.narration_while_playing(position) }
    }

    #[deprecated(note = "use next_beat")]
    pub fn next_step(&self, position: Position) -> (Position, Position) {
        let beat = self.next_beat(position);
        (beat.start, beat.end)
    }

    #[deprecated(note = "use question_pauses")]
    pub fn questions(&self) -> impl Iterator<Item = (Position, Position)> {
        self.question_pauses().map(|pause| (pause.start, pause.end))
    }

    #[deprecated(note = "use squeezed_waits")]
    pub fn squeezes(&self) -> impl Iterator<Item = (Position, Position, Duration)> {
        self.squeezed_waits().map(|wait| (wait.span.start, wait.span.end, wait.length))
    }
}
