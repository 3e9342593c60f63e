//! Reads the curves of a run's charts, in one pass over its facts or its snapshots.

use queuescope_core::{Duration, Fact, Stopped, Time};
use queuescope_explain::run_state::RunState;
use queuescope_format::{Measure, Series};

use super::curve::{Curve, busy_periods_of};
use super::measure;
use crate::axis::Step;
use crate::run::{PreparedRun, Record};
use crate::score::Score;

/// A run with more instants than this is read at about this many, which is about one for each pixel.
const RESOLUTION: usize = 600;

/// A curve for each series. For a rate, it is the total so far.
pub fn curves(run: &PreparedRun, series: &[Series]) -> Vec<Curve> {
    if series.is_empty() {
        return Vec::new();
    }
    let mut reader = Reader { run, series, curves: vec![Curve::default(); series.len()] };
    match &run.record {
        Record::Facts(facts) => reader.read_facts(facts),
        Record::Sampled { snapshots, .. } => {
            for (index, snapshot) in snapshots.iter().enumerate() {
                if let Some(previous) = snapshots[..index].last().filter(|_| snapshot.follows_directly) {
                    reader.read(&previous.state, &previous.scores, snapshot.at);
                }
                reader.read(&snapshot.state, &snapshot.scores, snapshot.at);
            }
            if let Some(last) = snapshots.last() {
                reader.read(&last.state, &last.scores, end_of(run).max(last.at));
            }
        }
    }
    reader.curves
}

fn end_of(run: &PreparedRun) -> Time {
    run.timeline.moment(run.timeline.length()).time
}

struct Reader<'a> {
    run: &'a PreparedRun,
    series: &'a [Series],
    curves: Vec<Curve>,
}

impl Reader<'_> {
    fn read(&mut self, state: &RunState, scores: &[Score], now: Time) {
        for (series, curve) in self.series.iter().zip(&mut self.curves) {
            curve.push(now, measure::read(self.run.scenario(), state, scores, now, *series) as f64);
        }
    }

    /// These are cheap to read, and a rate would wobble if one were read a message early or late.
    fn read_totals(&mut self, state: &RunState, now: Time) {
        for (series, curve) in self.series.iter().zip(&mut self.curves) {
            if measure::is_rate(series.measure) {
                curve.push(now, measure::read(self.run.scenario(), state, &[], now, *series) as f64);
            }
        }
    }

    fn read_facts(&mut self, facts: &[(Time, Fact)]) {
        let (scenario, end) = (self.run.scenario(), end_of(self.run));
        let needs_ledger = self.series.iter().any(|series| series.measure == Measure::Unhandled);
        let scores_of = |state: &RunState| -> Vec<Score> {
            scenario.job_ids().filter(|_| needs_ledger).map(|job| Score::from(&state.ledger.tally(job))).collect()
        };
        let instants: Vec<_> = facts.chunk_by(|(one, _), (next, _)| one == next).collect();
        let stride = instants.len().div_ceil(RESOLUTION);
        let visible_wait = Duration(end.0 / RESOLUTION as u64);

        let mut state = RunState::new(scenario);
        // They are known only just after a reading.
        let mut scores = Some(scores_of(&state));
        self.read(&state, &scores_of(&state), Time::START);
        for (index, instant) in instants.iter().enumerate() {
            let (now, _) = instant[0];
            // An age or a cost has grown since the last instant, and a count has stayed level.
            if let Some(scores) = scores.take() {
                self.read(&state, &scores, now);
            }
            self.read_totals(&state, now);
            for (at, fact) in *instant {
                if needs_ledger { state.apply(scenario, *at, fact) } else { state.apply_unjudged(scenario, *at, fact) }
            }
            self.read_totals(&state, now);
            let precedes_wait = instants.get(index + 1).is_none_or(|next| next[0].0 - now > visible_wait);
            if index.is_multiple_of(stride) || precedes_wait {
                self.read(&state, scores.insert(scores_of(&state)), now);
            }
        }
        if let Some(scores) = scores {
            self.read(&state, &scores, facts.last().map_or(end, |(last, _)| end.max(*last)));
        }
    }
}

/// Messages per microsecond, from running totals, in equal windows of a round length.
///
/// A window holds a few messages, so that a steady flow is a level line and a spike still shows.
pub fn rates(run: &PreparedRun, totals: &[Curve]) -> Vec<Curve> {
    let busy = busy_periods_of(totals);
    let end = busy[busy.len() - 1].end;
    let busy_length = busy.iter().fold(Duration::ZERO, |sum, period| sum + (period.end - period.start));
    let window = window(busy_length, run.scenario().message_count());

    // A window that the run's end cuts short would understate a flow that was still going on.
    let is_whole =
        |start: &Time| run.report.stopped == Stopped::Idle || *start + window <= end || *start == Time::START;
    let mut starts: Vec<Time> = busy
        .iter()
        .flat_map(|period| period.start.0 / window.0..=period.end.0 / window.0)
        .map(|index| Time::START + window.times(index))
        .filter(is_whole)
        .collect();
    starts.dedup();
    let rate_of = |total: &Curve| {
        let mut curve = Curve::default();
        for &start in &starts {
            if curve.last().at < start {
                curve.push(curve.last().at, 0.0);
                curve.push(start, 0.0);
            }
            let rate = (total.before(start + window) - total.before(start)) / window.0 as f64;
            curve.push(start, rate);
            curve.push(start + window, rate);
        }
        curve
    };
    totals.iter().map(rate_of).collect()
}

fn window(busy_length: Duration, messages: u32) -> Duration {
    const MESSAGES_PER_WINDOW: u64 = 2;
    const WINDOWS_PER_RUN: std::ops::RangeInclusive<u64> = 4..=48;
    const SHORTEST: Duration = Duration::seconds(1);
    let windows = (u64::from(messages) / MESSAGES_PER_WINDOW).clamp(*WINDOWS_PER_RUN.start(), *WINDOWS_PER_RUN.end());
    // The round length is the nearest, which may be a little shorter.
    let least = Duration(busy_length.0 / windows / 3 * 2).max(SHORTEST);
    Step::ascending().map(|step| step.length).find(|length| *length >= least).unwrap_or(least)
}
