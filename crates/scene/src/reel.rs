//! Winds a world to any beat of a show: forwards by applying facts, and backwards by starting again, as a show keeps
//! few enough of them. A sampled show has a still ready for each beat.

use std::rc::Rc;

use crate::show::PreparedRun;
use crate::timeline::Score;
use queuescope_explain::run_state::RunState;

pub(crate) struct Replayer {
    pub world: Rc<RunState>,
    /// For each job.
    pub scores: Vec<Score>,
    done: usize,
}

impl Replayer {
    pub fn new(show: &PreparedRun) -> Self {
        Self { world: Rc::new(RunState::new(&show.figure.scenario)), scores: Vec::new(), done: 0 }
    }

    /// Leaves the world as it is when `done` beats are over.
    pub fn wind(&mut self, show: &PreparedRun, done: usize) {
        if done == self.done {
            return;
        }
        if let Some(still) = show.still(done) {
            *self = Self { world: still.world.clone(), scores: still.scores.clone(), done };
            return;
        }
        if done < self.done {
            *self = Self::new(show);
        }
        let scenario = &show.figure.scenario;
        let world = Rc::get_mut(&mut self.world).expect("only a still's world is shared");
        for beat in self.done..done {
            if let Some(errand) = show.timeline.beats[beat].errand {
                world.run_errand(errand);
            }
            for (at, fact) in show.facts_of(beat) {
                world.apply(scenario, *at, fact);
            }
        }
        self.done = done;
        self.scores = scenario.job_ids().map(|job| Score::of(world, job)).collect();
    }
}
