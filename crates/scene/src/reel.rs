//! Winds a world to any beat of a show: forwards by applying facts, backwards from a checkpoint.
//! A sampled show has a still ready for each beat.

use crate::show::Show;
use crate::timeline::Score;
use crate::world::World;

const CHECKPOINTS: usize = 8;
/// Fewer beats than this replay faster than a checkpoint is copied.
const CLOSEST_CHECKPOINTS: usize = 2_000;

pub(crate) struct Reel {
    pub world: World,
    /// For each job.
    pub scores: Vec<Score>,
    done: usize,
    checkpoints: Vec<World>,
}

impl Reel {
    pub fn new(show: &Show) -> Self {
        let world = World::new(&show.figure.scenario);
        Self { checkpoints: vec![world.clone()], world, scores: Vec::new(), done: 0 }
    }

    /// Leaves the world as it is when `done` beats are over.
    pub fn wind(&mut self, show: &Show, done: usize) {
        if done == self.done {
            return;
        }
        if let Some(still) = show.still(done) {
            (self.world, self.scores, self.done) = (still.world.clone(), still.scores.clone(), done);
            return;
        }
        let scenario = &show.figure.scenario;
        let spacing = (show.timeline.beats.len() / CHECKPOINTS).max(CLOSEST_CHECKPOINTS);
        let nearest = (done / spacing).min(self.checkpoints.len() - 1);
        if done < self.done || nearest * spacing > self.done {
            self.world = self.checkpoints[nearest].clone();
            self.done = nearest * spacing;
        }
        for beat in self.done..done {
            if beat == self.checkpoints.len() * spacing {
                self.checkpoints.push(self.world.clone());
            }
            if let Some(errand) = show.timeline.beats[beat].errand {
                self.world.run_errand(errand);
            }
            for (at, fact) in show.facts_of(beat) {
                self.world.apply(scenario, *at, fact);
            }
        }
        self.done = done;
        self.scores = scenario.job_ids().map(|job| Score::of(&self.world, job)).collect();
    }
}
