//! Puts beats on the playback clock one after another, and holds playback where a sentence needs reading.

use std::iter::Peekable;

use queuescope_core::{Fact, Time};
use queuescope_explain::Sentence;
use queuescope_explain::narration::{Remark, Subject};
use queuescope_explain::run_state::RunState;
use queuescope_format::Note;

use super::beats::{self, BeatContent};
use super::pace::Pace;
use super::{Beat, Detail, Input, Mark, MarkKind, Narration, Position, Timeline, marks, remarks, summary};
use crate::run::Snapshot;

/// A run with more facts than this has too many hops to show.
const MOST_FACTS_TO_ANIMATE: usize = 2_500;
/// With no more messages than this, playback waits for each new kind of sentence, and not only for trouble.
const MOST_MESSAGES_TO_DWELL_ON: u32 = 2;
const SQUEEZED_WAIT_MS: u32 = 2_400;
/// The time to think about a question, once it has been read.
const THINKING_MS: u32 = 2_500;
/// The stage rests for this long before anything moves.
const OPENING_MS: u32 = 400;

/// A run whose facts have all been put on a timeline.
pub(crate) struct Played {
    pub timeline: Timeline,
    /// In the order in which they play.
    pub facts: Vec<(Time, Fact)>,
    pub end: RunState,
}

pub(crate) fn from_facts(input: Input, facts: &[(Time, Fact)]) -> Played {
    let (detail, pace) = if facts.len() <= MOST_FACTS_TO_ANIMATE {
        (Detail::EveryHop, Pace::following_the_work(facts))
    } else {
        (Detail::Counts, Pace::fitting_the_run(facts.iter().map(|(at, _)| *at), input.report.ended_at))
    };
    let (setup, mut rest) = facts.split_at(beats::setup_length(facts));
    let mut state = RunState::after(input.scenario, setup);
    let mut builder = TimelineBuilder::new(input, detail, pace, setup);
    let mut notes = timed_notes(input);

    loop {
        let next_fact = rest.first().map(|(at, _)| *at);
        let next_note = notes.peek().map(|(at, _)| *at);
        let Some(at) = next_fact.into_iter().chain(next_note).min() else { break };
        let (instant, later) = rest.split_at(rest.partition_point(|(time, _)| *time <= at));
        rest = later;
        let mut contents = match detail {
            Detail::EveryHop => beats::split(input.scenario, input.topology, instant).into_iter(),
            Detail::Counts => beats::all_at_once(input.scenario, instant).into_iter(),
        };
        // An instant's notes go with its beats, in order. A question gets a beat of its own, before what answers it.
        while let Some((_, note)) = notes.next_if(|(time, _)| *time == at) {
            let content = if note.pause { None } else { contents.next() };
            builder.play(&mut state, at, &content.unwrap_or_default(), Some(note));
        }
        for content in contents {
            builder.play(&mut state, at, &content, None);
        }
    }
    builder.conclude(&state);
    Played { timeline: builder.timeline, facts: builder.facts, end: state }
}

/// The timeline of a sampled run. Its beats take no time, as nothing is drawn between two snapshots.
pub(crate) fn from_snapshots(input: Input, snapshots: &[Snapshot]) -> Timeline {
    let pace = Pace::fitting_the_run(snapshots.iter().map(|snapshot| snapshot.at), input.report.ended_at);
    let mut builder = TimelineBuilder::new(input, Detail::Counts, pace, &[]);
    let mut notes = timed_notes(input);
    for (index, snapshot) in snapshots.iter().enumerate().skip(1) {
        builder.snapshot = index;
        let cue = snapshot.highlights.remark.clone().map(|remark| Cue {
            waits_its_turn: remarks::is_trouble(remark.subject),
            ..Cue::essential(remark.sentence)
        });
        let beat = builder.add_beat(snapshot.at, 0, cue);
        beat.skips_facts = !snapshot.follows_directly;
        builder.mark_last_beat(snapshot.highlights.marks.iter().copied());

        // A note goes with the first snapshot that shows the state at its time. That is this one for a later note too,
        // if nothing happens before then.
        let belongs_here = |at: Time| match snapshots.get(index + 1) {
            Some(next) => at <= snapshot.at || (next.follows_directly && at < next.at),
            None => true,
        };
        while let Some((at, note)) = notes.next_if(|(at, _)| belongs_here(*at)) {
            builder.add_beat(at.max(snapshot.at), 0, Some(Cue::of_note(input, note)));
        }
    }
    builder.conclude(&snapshots[builder.snapshot].state);
    builder.timeline
}

/// The notes that have a time within the run.
fn timed_notes(input: Input<'_>) -> Peekable<impl Iterator<Item = (Time, &Note)>> {
    let end = input.report.ended_at;
    input.notes.iter().filter_map(move |note| Some((note.at.filter(|at| *at <= end)?, note))).peekable()
}

/// A sentence that is to go with a beat.
struct Cue {
    sentence: Sentence,
    question: bool,
    /// If the previous sentence is still being read, playback waits for it. Otherwise it skips this one.
    waits_its_turn: bool,
}

impl Cue {
    fn essential(sentence: Sentence) -> Self {
        Self { sentence, question: false, waits_its_turn: true }
    }

    fn of_note(input: Input, note: &Note) -> Self {
        Self { question: note.pause, ..Self::essential(Sentence::recognise(&note.text, input.scenario)) }
    }
}

struct TimelineBuilder<'a> {
    input: Input<'a>,
    detail: Detail,
    pace: Pace,
    timeline: Timeline,
    /// Those of the beats so far.
    facts: Vec<(Time, Fact)>,
    /// In a sampled run, the one that has been reached.
    snapshot: usize,
    /// When the reader will have read the sentence on screen.
    read_by: Position,
    /// No simulated time passes before this.
    held_until: Position,
    already_told: Vec<Subject>,
    /// An author who writes timed notes chooses what to dwell on.
    has_timed_notes: bool,
}

impl<'a> TimelineBuilder<'a> {
    /// The facts of `setup` have happened before anything plays.
    fn new(input: Input<'a>, detail: Detail, pace: Pace, setup: &[(Time, Fact)]) -> Self {
        let opening = Narration { sentence: summary::opening(input), shown_while_playing: true, question: false };
        let first = Beat { facts_done: setup.len(), narration: Some(Box::new(opening)), ..Beat::default() };
        Self {
            input,
            detail,
            pace,
            timeline: Timeline { beats: vec![first], marks: Vec::new(), longest_narration: String::new() },
            facts: setup.to_vec(),
            snapshot: 0,
            read_by: 0,
            held_until: OPENING_MS,
            already_told: Vec::new(),
            has_timed_notes: timed_notes(input).next().is_some(),
        }
    }

    /// Applies a beat's content to `state`, and adds the beat with the note or else with a remark of its own.
    fn play(&mut self, state: &mut RunState, at: Time, content: &BeatContent, note: Option<&Note>) {
        let remarks = remarks::apply_and_remark(self.input, state, at, content, self.detail);
        self.facts.extend(content.facts.iter().map(|fact| (at, *fact)));
        let marks: Vec<MarkKind> = remarks.iter().filter_map(|each| MarkKind::of(each.remark.subject)).collect();
        let cue = match note {
            Some(note) => Some(Cue::of_note(self.input, note)),
            None => remarks::choose(self.input.topology, remarks).and_then(|remark| self.cue_for(remark)),
        };
        let motion_ms = match self.detail {
            Detail::EveryHop => content.length_ms(),
            Detail::Counts => 0,
        };
        // A step must be able to land between one narrated beat and the next.
        let length_ms = if cue.is_some() { motion_ms.max(1) } else { motion_ms };
        self.add_beat(at, length_ms, cue).producer_step = content.producer_step;
        self.mark_last_beat(marks);
    }

    fn cue_for(&mut self, Remark { subject, sentence }: Remark) -> Option<Cue> {
        let is_new = !self.already_told.contains(&subject);
        if is_new {
            self.already_told.push(subject);
        }
        let waits_its_turn = match self.detail {
            Detail::Counts if !is_new => return None,
            Detail::Counts => false,
            Detail::EveryHop => {
                let is_short = self.input.scenario.message_count() <= MOST_MESSAGES_TO_DWELL_ON;
                is_new && !self.has_timed_notes && (is_short || remarks::is_trouble(subject))
            }
        };
        Some(Cue { sentence, question: false, waits_its_turn })
    }

    fn conclude(&mut self, end: &RunState) {
        let sentence = match self.input.notes.iter().rfind(|note| note.at.is_none()) {
            Some(note) => Sentence::recognise(&note.text, self.input.scenario),
            None => summary::conclusion(self.input, end),
        };
        self.add_beat(self.input.report.ended_at, 1, Some(Cue::essential(sentence)));
    }

    fn last_beat(&mut self) -> &mut Beat {
        self.timeline.beats.last_mut().expect("a timeline is made with its first beat")
    }

    fn mark_last_beat(&mut self, kinds: impl IntoIterator<Item = MarkKind>) {
        let position = self.last_beat().start;
        for kind in kinds {
            match self.detail {
                Detail::EveryHop => marks::add(&mut self.timeline.marks, Mark { position, kind }),
                Detail::Counts => marks::add_spaced(&mut self.timeline.marks, Mark { position, kind }),
            }
        }
    }

    fn add_beat(&mut self, at: Time, length_ms: u32, cue: Option<Cue>) -> &mut Beat {
        let Beat { at: previous_at, end: previous_end, .. } = *self.last_beat();
        let paced_ms = self.pace.play(at - previous_at);
        let wait_ms = paced_ms.unwrap_or(SQUEEZED_WAIT_MS);
        let mut approach = previous_end.max(self.held_until);
        if cue.as_ref().is_some_and(|cue| cue.waits_its_turn) {
            approach = approach.max(self.read_by.saturating_sub(wait_ms));
        }
        let start = approach + wait_ms;
        let narration = cue.map(|cue| Box::new(self.narrate(cue, start)));
        self.timeline.beats.push(Beat {
            at,
            facts_done: self.facts.len(),
            snapshot: self.snapshot,
            approach,
            start,
            end: start + length_ms,
            squeezed: paced_ms.is_none(),
            narration,
            ..Beat::default()
        });
        self.last_beat()
    }

    /// Sets aside the reader's time for a sentence that comes at `start`, unless they are still reading another.
    fn narrate(&mut self, Cue { sentence, question, .. }: Cue, start: Position) -> Narration {
        let text = sentence.plain(self.input.scenario);
        let narration = Narration { sentence, shown_while_playing: start >= self.read_by, question };
        if narration.shown_while_playing {
            self.read_by = start + reading_time_ms(&text);
        }
        if question {
            self.held_until = self.read_by + THINKING_MS;
        }
        let padded = text + &padding(&narration);
        if padded.len() > self.timeline.longest_narration.len() {
            self.timeline.longest_narration = padded;
        }
        narration
    }
}

/// Filler for the room that bold names, message chips and a question's button take beyond their plain text.
fn padding(narration: &Narration) -> String {
    const FILLERS_FOR_BUTTON: usize = 8;
    // Names and plain text alternate.
    let names = narration.sentence.spans().len() / 2;
    " n".repeat(names + if narration.question { FILLERS_FOR_BUTTON } else { 0 })
}

fn reading_time_ms(text: &str) -> u32 {
    const GLANCE_MS: u32 = 700;
    /// About 250 words a minute.
    const MS_PER_CHARACTER: u32 = 42;
    const MOST_CHARACTERS: usize = 500;
    GLANCE_MS + MS_PER_CHARACTER * text.chars().count().min(MOST_CHARACTERS) as u32
}
