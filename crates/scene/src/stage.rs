//! A show, laid out for one width, from which any moment can be drawn.

use std::rc::Rc;

use queuescope_core::{JobId, MessageId, Verdict};

use crate::draw::Frame;
use crate::layout::Layout;
use crate::reel::Reel;
use crate::shape::Scene;
use crate::show::Show;
use crate::timeline::{Moment, Position};

/// A narrower stage is laid out at this width and scaled.
pub const NARROWEST: f32 = 240.0;

pub struct Stage {
    show: Rc<Show>,
    layout: Layout,
    /// The worlds on either side of the beat in progress.
    before: Reel,
    after: Reel,
}

impl Stage {
    pub fn new(show: Rc<Show>, width: f32) -> Self {
        let layout = Layout::new(&show, width.max(NARROWEST));
        Self { before: Reel::new(&show), after: Reel::new(&show), layout, show }
    }

    pub fn height(&self) -> f32 {
        self.layout.height
    }

    /// `moment` is the timeline's `moment` or `still` for this position.
    pub fn scene(&mut self, position: Position, moment: Moment) -> Scene {
        let show = &*self.show;
        let moving = moment.progress.map(|_| moment.done);
        self.before.wind(show, moment.done);
        if let Some(beat) = moving {
            self.after.wind(show, beat + 1);
        }
        Frame {
            show,
            scenario: &show.figure.scenario,
            layout: &self.layout,
            before: &self.before,
            after: if moving.is_some() { &self.after } else { &self.before },
            facts: moving.map_or(&[], |beat| show.facts_of(beat)),
            errand: moving.and_then(|beat| show.timeline.beats[beat].errand),
            progress: moment.progress.unwrap_or(1.0),
            time: moment.time,
            position,
        }
        .draw()
    }

    /// The first `most` messages that a job is owed at this moment, with their fates.
    pub fn verdicts(&mut self, moment: Moment, job: JobId, most: usize) -> Vec<(MessageId, Verdict)> {
        self.before.wind(&self.show, moment.done);
        let world = &self.before.world;
        let owed = world.jobs[job.index()].owed.iter().take(most);
        owed.filter_map(|message| Some((*message, world.ledger.verdict(job, *message)?))).collect()
    }
}
