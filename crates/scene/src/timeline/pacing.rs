//! Gives every beat and every wait its time on screen, and holds playback where a sentence needs reading.

use queuescope_core::{Duration, Fact, Time};
use queuescope_format::{Figure, Note};

use super::beats::{self, Draft};
use super::narration::{self, Remark, Topic};
use super::{Beat, Line, Mark, MarkKind, Position, Timeline, scale, summary};
use crate::cast::Cast;
use crate::sentence::Sentence;
use crate::world::{Errand, Leg, World};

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

    fn fitting_the_run(facts: &[(Time, Fact)], end: Time) -> Self {
        let longest = Duration(end.0 / 10);
        let times = || facts.iter().map(|(at, _)| *at).chain([end]);
        let waits = times().zip(times().skip(1)).map(|(from, to)| to - from);
        let per = waits.filter(|wait| *wait <= longest).fold(Duration::ZERO, |sum, wait| sum + wait);
        Self { ms: LONG_RUN_MS, per, longest }
    }
}

struct Director<'a> {
    figure: &'a Figure,
    cast: &'a Cast,
    pace: Pace,
    world: World,
    facts: Vec<(Time, Fact)>,
    timeline: Timeline,
    /// Simulated time that has passed at the ordinary pace. Summing it first keeps rounding from adding up.
    paced: Duration,
    read_by: Position,
    thinking_until: Position,
    told: Vec<Topic>,
    /// With notes the author chooses what to dwell on.
    authored: bool,
}

/// The timeline, and the facts in the order that it plays them. `notes` are those that still hold for this run.
pub(crate) fn arrange(
    figure: &Figure,
    cast: &Cast,
    facts: &[(Time, Fact)],
    end: Time,
    notes: &[Note],
) -> (Timeline, Vec<(Time, Fact)>) {
    let scenario = &figure.scenario;
    let animated = facts.len() <= MOST_FACTS_TO_ANIMATE;
    let (stage, mut rest) = facts.split_at(beats::prelude(facts));
    let mut timed = notes.iter().filter_map(|note| Some((note.at.filter(|at| *at <= end)?, note))).peekable();
    let mut director = Director {
        figure,
        cast,
        pace: if animated { Pace::following_the_work(facts) } else { Pace::fitting_the_run(facts, end) },
        world: World::after(scenario, stage),
        facts: stage.to_vec(),
        timeline: Timeline { beats: Vec::new(), marks: Vec::new(), longest_line: String::new() },
        paced: Duration::ZERO,
        read_by: 0,
        thinking_until: OPENING_MS,
        told: Vec::new(),
        authored: timed.peek().is_some(),
    };
    let opening = Line { sentence: summary::opening(scenario), spoken: true, question: false };
    director.timeline.beats.push(Beat {
        at: Time::START,
        facts: stage.len(),
        errand: None,
        approach: 0,
        start: 0,
        end: 0,
        squeezed: false,
        line: Some(Box::new(opening)),
    });

    while let Some(at) = rest.first().map(|(at, _)| *at).into_iter().chain(timed.peek().map(|(at, _)| *at)).min() {
        let (now, later) = rest.split_at(rest.partition_point(|(time, _)| *time <= at));
        rest = later;
        let mut drafts =
            if animated { beats::split(scenario, cast, now) } else { all_at_once(figure, now) }.into_iter();
        // Notes at one instant go with its beats, in order; a question comes before what answers it.
        while let Some((_, note)) = timed.next_if(|(time, _)| *time == at) {
            let draft = if note.pause { None } else { drafts.next() };
            director.play(at, draft.unwrap_or_default(), Some(note), animated);
        }
        drafts.for_each(|draft| director.play(at, draft, None, animated));
    }

    let last_word = notes.iter().rfind(|note| note.at.is_none()).map(|note| Sentence::recognise(&note.text, scenario));
    let sentence = last_word.unwrap_or_else(|| summary::conclusion(scenario, cast, &director.world));
    director.add(end, 1, None, Some((Line { sentence, spoken: true, question: false }, true)));
    (director.timeline, director.facts)
}

fn all_at_once(figure: &Figure, facts: &[(Time, Fact)]) -> Vec<Draft> {
    let facts: Vec<Fact> = facts.iter().map(|(_, fact)| *fact).collect();
    let rows = beats::errands(&figure.scenario, &facts, &[Leg::Write]);
    let rows = rows.into_iter().map(|errand| Draft { facts: Vec::new(), errand: Some(errand) });
    rows.chain([Draft { facts, errand: None }]).collect()
}

impl Director<'_> {
    fn play(&mut self, at: Time, draft: Draft, note: Option<&Note>, animated: bool) {
        let scenario = &self.figure.scenario;
        let remarks = narration::watch(scenario, self.cast, &mut self.world, at, &draft, animated);
        self.facts.extend(draft.facts.iter().map(|fact| (at, *fact)));
        let marks: Vec<MarkKind> = remarks.iter().filter_map(|remark| remark.topic.mark()).collect();

        // In a long run only what has not been told before is worth a line.
        let worth_a_line = |remark: &Remark| animated || !self.told.contains(&remark.topic);
        let line = match (note, narration::chief(self.cast, remarks).filter(worth_a_line)) {
            (Some(note), _) => {
                let sentence = Sentence::recognise(&note.text, scenario);
                Some((Line { sentence, spoken: true, question: note.pause }, true))
            }
            (None, Some(remark)) => {
                let news = !self.told.contains(&remark.topic);
                self.told.extend(news.then_some(remark.topic));
                let dwell = remark.topic.is_trouble() || scenario.message_count() <= 2;
                let line = Line { sentence: remark.sentence, spoken: false, question: false };
                Some((line, news && dwell && animated && !self.authored))
            }
            (None, None) => None,
        };
        let length = if animated { beats::length(&draft) } else { 0 };
        let start = self.add(at, length.max(line.is_some().into()), draft.errand, line);

        // Marks closer together than this could not be told apart.
        let spacing = if animated { 1 } else { 150 };
        for kind in marks {
            let recent = self.timeline.marks.iter().rev().take_while(|mark| mark.position + spacing > start);
            if !recent.into_iter().any(|mark| mark.kind == kind) {
                self.timeline.marks.push(Mark { position: start, kind });
            }
        }
    }

    /// Appends a beat and returns its start. A line that insists waits until the one before it has been read.
    fn add(&mut self, at: Time, length: u32, errand: Option<Errand>, line: Option<(Line, bool)>) -> Position {
        let (before, free) = self.timeline.beats.last().map_or((Time::START, 0), |beat| (beat.at, beat.end));
        let squeezed = at - before > self.pace.longest;
        let wait = if squeezed {
            SQUEEZED_WAIT_MS
        } else {
            let on_screen = |paced: Duration| scale(paced.0, self.pace.ms, self.pace.per.0);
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
        let facts = self.facts.len();
        self.timeline.beats.push(Beat { at, facts, errand, approach, start, end: start + length, squeezed, line });
        start
    }
}

/// About 250 words a minute, and a moment to look across.
fn reading_time(text: &str) -> u32 {
    700 + 42 * text.chars().count().min(500) as u32
}
