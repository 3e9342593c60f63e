//! The few words in which a lane says how it is doing.

use crate::palette::Paint;
use crate::run::{PreparedRun, Replayer};
use crate::timeline::Position;

/// How a lane is doing at one moment. Both wordings are empty until something has happened in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LaneVerdict {
    /// "2 missed · 1 repeated".
    pub words: String,
    /// For where there is little room: "2 missed & more".
    pub brief: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Nothing has gone wrong yet.
    #[default]
    Neutral,
    /// The run came to rest, and every job handled all that it was owed, once and in order.
    Good,
    /// Messages are held up, are left waiting, or will be delivered again.
    Unsettled,
    Bad,
}

impl Tone {
    pub fn paint(self) -> Paint {
        match self {
            Tone::Neutral => Paint::Dim,
            Tone::Good => Paint::Good,
            Tone::Unsettled => Paint::Ink,
            Tone::Bad => Paint::Bad,
        }
    }
}

impl LaneVerdict {
    /// `lane` is an index into the topology's lanes, and `replayer` stands at `position`.
    pub(crate) fn of(run: &PreparedRun, lane: usize, replayer: &Replayer, position: Position) -> Self {
        let score = replayer.lane_scores[lane];
        let is_over = position >= run.timeline.length();
        let is_cut_short = run.lanes_cut_short[lane];
        let troubles = score.troubles();
        let verdict = |words: &str, brief: &str, tone| Self { words: words.into(), brief: brief.into(), tone };
        match &troubles[..] {
            [only] => verdict(only, only, Tone::Bad),
            [first, ..] => verdict(&troubles.join(" · "), &format!("{first} & more"), Tone::Bad),
            [] if score.returning > 0 => {
                let count = score.returning;
                verdict(&format!("{count} will come back"), &format!("{count} to return"), Tone::Unsettled)
            }
            [] if is_over && score.pending.messages > 0 => {
                let count = score.pending;
                verdict(&format!("{count} still waiting"), &format!("{count} waiting"), Tone::Unsettled)
            }
            [] if score.paused_partitions > 0 => {
                let (paused, all) = (score.paused_partitions, score.partitions);
                verdict(
                    &format!("{paused} of {all} partitions paused"),
                    &format!("{paused} of {all} paused"),
                    Tone::Unsettled,
                )
            }
            [] if is_over && is_cut_short => verdict("stopped before the end", "cut short", Tone::Unsettled),
            [] if !score.has_effects => Self::default(),
            [] if is_cut_short => verdict("none missed so far", "fine so far", Tone::Neutral),
            [] => verdict("nothing missed", "none missed", if is_over { Tone::Good } else { Tone::Neutral }),
        }
    }
}
