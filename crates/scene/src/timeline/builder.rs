//! Gives every beat and every wait its time on screen, and holds playback where a sentence needs reading.

use std::iter::Peekable;

use queuescope_core::{Duration, Fact, Report, Time};
use queuescope_format::{Figure, Note};

use super::beats::{self, Draft};
use super::narration::{self, Remark, Topic};
use super::{Beat, Mark, MarkKind, Narration, Position, Timeline, marks, mul_div, summary};
use crate::run::Snapshot;
use queuescope_explain::run_state::{Errand, Leg, RunState};
use queuescope_explain::sentence::Sentence;
use queuescope_explain::topology::Topology;

/// A run with more facts than this has too many hops to show: it plays as counts and levels.
const MOST_FACTS_TO_ANIMATE: usize = 2_500;
const LONG_RUN_MS: u64 = 30_000;
const SQUEEZED_WAIT_MS: u32 = 2_400;
const THINKING_MS: u32 = 2_500;
/// The stage rests for this long before anything moves.
const OPENING_MS: u32 = 400;

/// How waits map to the screen: `per` of simulated time takes `ms`, up to `longest`.
struct Pace {
    ms: u64,
    per: Duration,
    longest: Duration,
}

impl Pace {
    /// A fixed pace for work of ordinary length, so that a slider on that length is felt.
    fn following_the_work(facts: &[(Time, Fact)]) -> Self {
        let work = facts.iter().find_map(|(at, fact)| match fact {
            Fact::Started { until, .. } if until > at => Some(*until - *at),
            _ => None,
        });
        let per = match work {
            Some(work) if work < Duration::millis(100) => work,
            Some(work) if work > Duration::seconds(30) => Duration(work.0 / 5),
            _ => Duration::seconds(1),
        };
        Self { ms: 420, per, longest: per.times(10) }
    }

    /// `times` are those at which something is shown.
    fn fitting_the_run(times: &mut dyn Iterator<Item = Time>, end: Time) -> Self {
        let (longest, mut per, mut from) = (Duration(end.0 / 10), Duration::ZERO, Time::START);
        for to in times.chain([end]) {
            if to - from <= longest {
                per = per + (to - from);
            }
            from = to;
        }
        Self { ms: LONG_RUN_MS, per, longest }
    }
}

struct TimelineBuilder<'a> {
    figure: &'a Figure,
    topology: &'a Topology,
    pace: Pace,
    /// The facts so far, or the still that has been reached.
    facts: Vec<(Time, Fact)>,
    still: usize,
    timeline: Timeline,
    /// Simulated time that has passed at the ordinary pace. Summing it first keeps rounding from adding up.
    paced: Duration,
    read_by: Position,
    thinking_until: Position,
    told: Vec<Topic>,
    /// With notes the author chooses what to dwell on.
    authored: bool,
}

/// The notes that have a time within the run.
fn timed(notes: &[Note], end: Time) -> Peekable<impl Iterator<Item = (Time, &Note)>> {
    notes.iter().filter_map(move |note| Some((note.at.filter(|at| *at <= end)?, note))).peekable()
}

/// The timeline, the facts in the order that it plays them, and the world after them.
/// `notes` are those that still hold for this run.
pub(crate) fn arrange(
    figure: &Figure,
    topology: &Topology,
    facts: &[(Time, Fact)],
    report: &Report,
    notes: &[Note],
) -> (Timeline, Vec<(Time, Fact)>, RunState) {
    let (scenario, end) = (&figure.scenario, report.ended_at);
    let animated = facts.len() <= MOST_FACTS_TO_ANIMATE;
    let (stage, mut rest) = facts.split_at(beats::prelude(facts));
    let (mut timed, mut state) = (timed(notes, end), RunState::after(scenario, stage));
    let pace = match animated {
        true => Pace::following_the_work(facts),
        false => Pace::fitting_the_run(&mut facts.iter().map(|(at, _)| *at), end),
    };
    let mut builder = TimelineBuilder::new(figure, topology, pace, stage);
    builder.authored = timed.peek().is_some();

    while let Some(at) = rest.first().map(|(at, _)| *at).into_iter().chain(timed.peek().map(|(at, _)| *at)).min() {
        let (now, later) = rest.split_at(rest.partition_point(|(time, _)| *time <= at));
        rest = later;
        let mut drafts =
            if animated { beats::split(scenario, topology, now) } else { all_at_once(figure, now) }.into_iter();
        // Notes at one instant go with its beats, in order; a question comes before what answers it.
        while let Some((_, note)) = timed.next_if(|(time, _)| *time == at) {
            let draft = if note.pause { None } else { drafts.next() };
            builder.play(&mut state, at, draft.unwrap_or_default(), Some(note), animated);
        }
        drafts.for_each(|draft| builder.play(&mut state, at, draft, None, animated));
    }
    builder.conclude(&state, report, notes);
    (builder.timeline, builder.facts, state)
}

/// The timeline of a sampled run. Its beats take no time, as nothing is drawn between two stills.
pub(crate) fn arrange_stills(
    figure: &Figure,
    topology: &Topology,
    stills: &[Snapshot],
    report: &Report,
    notes: &[Note],
) -> Timeline {
    let pace = Pace::fitting_the_run(&mut stills.iter().map(|still| still.at), report.ended_at);
    let (mut builder, mut timed) = (TimelineBuilder::new(figure, topology, pace, &[]), timed(notes, report.ended_at));
    for (index, still) in stills.iter().enumerate().skip(1) {
        let last = index + 1 == stills.len();
        builder.still = index;
        let line =
            still.news.remark.as_ref().map(|(topic, sentence)| (Narration::of(sentence.clone()), topic.is_trouble()));
        let start = builder.add(still.at, 0, None, line);
        builder.timeline.beats.last_mut().into_iter().for_each(|beat| beat.leaps = !still.after_a_lull);
        builder.mark(start, still.news.marks(), false);
        // A note is said over the first still that shows what it tells of, unless nothing happens after the one before.
        let lull = stills.get(index + 1).filter(|next| next.after_a_lull).map_or(still.at, |next| next.at);
        while let Some((at, note)) = timed.next_if(|(at, _)| last || *at <= still.at || *at < lull) {
            builder.add(at.max(still.at), 0, None, Some(builder.quote(note)));
        }
    }
    builder.conclude(&stills[builder.still].state, report, notes);
    builder.timeline
}

fn all_at_once(figure: &Figure, facts: &[(Time, Fact)]) -> Vec<Draft> {
    let facts: Vec<Fact> = facts.iter().map(|(_, fact)| *fact).collect();
    let rows = beats::errands(&figure.scenario, &facts, &[Leg::Write]);
    let rows = rows.into_iter().map(|errand| Draft { facts: Vec::new(), errand: Some(errand) });
    rows.chain([Draft { facts, errand: None }]).collect()
}

impl Narration {
    fn of(sentence: Sentence) -> Self {
        Self { sentence, spoken: true, question: false }
    }
}

impl<'a> TimelineBuilder<'a> {
    /// The facts of `stage` have happened before anything plays.
    fn new(figure: &'a Figure, topology: &'a Topology, pace: Pace, stage: &[(Time, Fact)]) -> Self {
        let opening = Beat {
            at: Time::START,
            facts: stage.len(),
            still: 0,
            leaps: false,
            errand: None,
            approach: 0,
            start: 0,
            end: 0,
            squeezed: false,
            line: Some(Box::new(Narration::of(summary::opening(&figure.scenario)))),
        };
        Self {
            figure,
            topology,
            pace,
            facts: stage.to_vec(),
            still: 0,
            timeline: Timeline { beats: vec![opening], marks: Vec::new(), longest_line: String::new() },
            paced: Duration::ZERO,
            read_by: 0,
            thinking_until: OPENING_MS,
            told: Vec::new(),
            authored: false,
        }
    }

    fn quote(&self, note: &Note) -> (Narration, bool) {
        (
            Narration { question: note.pause, ..Narration::of(Sentence::recognise(&note.text, &self.figure.scenario)) },
            true,
        )
    }

    fn conclude(&mut self, state: &RunState, report: &Report, notes: &[Note]) {
        let scenario = &self.figure.scenario;
        let last_word =
            notes.iter().rfind(|note| note.at.is_none()).map(|note| Sentence::recognise(&note.text, scenario));
        let sentence = last_word.unwrap_or_else(|| summary::conclusion(scenario, self.topology, state, report));
        self.add(report.ended_at, 1, None, Some((Narration::of(sentence), true)));
    }

    fn play(&mut self, state: &mut RunState, at: Time, draft: Draft, note: Option<&Note>, animated: bool) {
        let scenario = &self.figure.scenario;
        let remarks = narration::watch(scenario, self.topology, state, at, &draft, animated);
        self.facts.extend(draft.facts.iter().map(|fact| (at, *fact)));
        let kinds: Vec<MarkKind> = remarks.iter().filter_map(|remark| remark.topic.mark()).collect();

        // In a long run only what has not been told before is worth a line.
        let worth_a_line = |remark: &Remark| animated || !self.told.contains(&remark.topic);
        let line = match (note, narration::chief(self.topology, remarks).filter(worth_a_line)) {
            (Some(note), _) => Some(self.quote(note)),
            (None, Some(remark)) => {
                let news = !self.told.contains(&remark.topic);
                self.told.extend(news.then_some(remark.topic));
                let dwell = remark.topic.is_trouble() || scenario.message_count() <= 2;
                Some((Narration::of(remark.sentence), news && dwell && animated && !self.authored))
            }
            (None, None) => None,
        };
        let length = if animated { beats::length(&draft) } else { 0 };
        let start = self.add(at, length.max(line.is_some().into()), draft.errand, line);
        self.mark(start, kinds, animated);
    }

    fn mark(&mut self, start: Position, kinds: Vec<MarkKind>, animated: bool) {
        for kind in kinds {
            marks::add(&mut self.timeline.marks, Mark { position: start, kind }, !animated);
        }
    }

    /// Appends a beat and returns its start. A line that insists waits until the one before it has been read.
    fn add(&mut self, at: Time, length: u32, errand: Option<Errand>, line: Option<(Narration, bool)>) -> Position {
        let (before, free) = self.timeline.beats.last().map_or((Time::START, 0), |beat| (beat.at, beat.end));
        let squeezed = at - before > self.pace.longest;
        let wait = if squeezed {
            SQUEEZED_WAIT_MS
        } else {
            let on_screen = |paced: Duration| mul_div(paced.0, self.pace.ms, self.pace.per.0);
            let was = on_screen(self.paced);
            self.paced = self.paced + (at - before);
            (on_screen(self.paced) - was) as u32
        };
        let mut approach = free.max(self.thinking_until);
        let line = line.map(|(mut line, insists)| {
            let text = line.sentence.plain(&self.figure.scenario);
            if insists {
                approach = approach.max(self.read_by.saturating_sub(wait));
            }
            line.spoken = approach + wait >= self.read_by;
            if line.spoken {
                self.read_by = approach + wait + reading_time(&text);
            }
            if line.question {
                self.thinking_until = self.read_by + THINKING_MS;
            }
            // Bold names, message chips and a question's button all take more room than plain text.
            let padded = text + &" n".repeat(line.sentence.0.len() / 2 + 8 * usize::from(line.question));
            if padded.len() > self.timeline.longest_line.len() {
                self.timeline.longest_line = padded;
            }
            Box::new(line)
        });
        let start = approach + wait;
        let (facts, still, end) = (self.facts.len(), self.still, start + length);
        self.timeline.beats.push(Beat { at, facts, still, leaps: false, errand, approach, start, end, squeezed, line });
        start
    }
}

/// About 250 words a minute, and a moment to look across.
fn reading_time(text: &str) -> u32 {
    700 + 42 * text.chars().count().min(500) as u32
}
