//! Walks through a run, and keeps a line for each fact that bears on one message's way to one job.

use queuescope_core::{
    BrokerId, Cause, DownReason, Fact, JobId, MessageCopy, MessageId, Producer, Scenario, System, Time, WorkerId,
};

use super::dialect::Dialect;
use super::in_force::InForce;
use super::route::{Route, share};
use super::standing::Standing;
use crate::run_state::RunState;
use crate::sentence::{Sentence, say, who};

/// A step before it is chosen, without its full stop.
pub(super) struct Line {
    pub at: Time,
    pub words: Sentence,
    pub kind: Kind,
    pub by: Option<WorkerId>,
    /// Replaces the cause's own lesson, should this line decide.
    pub lesson: Option<&'static str>,
    /// A bit for each cause that this line could be the deciding step of.
    causes: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    Outage,
    /// A paused partition has a reader again.
    Resumption,
    Delivery,
    FirstEffect,
    SecondEffect,
}

impl Line {
    pub fn explains(&self, cause: Cause) -> bool {
        self.causes & 1 << cause as u32 != 0
    }

    pub fn blame(&mut self, cause: Cause) -> &mut Self {
        self.causes |= 1 << cause as u32;
        self
    }

    pub fn teach(&mut self, lesson: &'static str) {
        self.lesson = Some(lesson);
    }

    pub fn add(&mut self, words: Sentence) -> &mut Self {
        self.words.append(words);
        self
    }
}

pub(super) struct StoryBuilder<'a> {
    pub scenario: &'a Scenario,
    /// The settings in force, and what every place holds, just before the fact being told.
    pub in_force: InForce<'a>,
    pub world: RunState,
    pub standing: Standing,
    pub route: Route,
    /// Whether the job is in an imagined lane.
    pub imagined: bool,
    pub job: JobId,
    pub message: MessageId,
    pub lines: Vec<Line>,
    pub at: Time,
    /// Who has read the message from a log whose cursor has not passed it.
    pub uncommitted: Vec<(WorkerId, MessageCopy)>,
    /// For each job, when the outage began that the story has told of.
    pub down_since: Vec<Option<Time>>,
    /// The worker whose finishing is the last line, so that what it does in the same instant can follow an "and".
    pub finishing: Option<WorkerId>,
    /// Every copy that a broker on the route has accepted.
    pub copies: Vec<(BrokerId, MessageCopy)>,
    /// The latest crash that has a line of its own.
    crash_told: Option<(Time, JobId)>,
    facts: &'a [(Time, Fact)],
    told: usize,
}

impl<'a> StoryBuilder<'a> {
    pub fn new(scenario: &'a Scenario, facts: &'a [(Time, Fact)], job: JobId, message: MessageId) -> Self {
        Self {
            scenario,
            in_force: InForce::default(),
            world: RunState::new(scenario),
            standing: Standing::default(),
            route: Route::to(scenario, job),
            imagined: false,
            job,
            message,
            lines: Vec::new(),
            at: Time::START,
            uncommitted: Vec::new(),
            down_since: vec![None; scenario.jobs.len()],
            finishing: None,
            copies: Vec::new(),
            crash_told: None,
            facts,
            told: 0,
        }
    }

    pub fn tell_all(&mut self) {
        for (at, fact) in self.facts {
            self.at = *at;
            self.in_force.update(self.scenario, fact);
            self.tell_write(fact);
            self.tell_read(fact);
            self.tell_limit(fact);
            if !self.uncommitted.is_empty() {
                self.tell_upset(fact);
            }
            self.world.apply(self.scenario, *at, fact);
            self.standing.update(self.scenario, *at, fact);
            self.tell_outage(fact);
            self.told += 1;
        }
    }

    /// Only a whole job's outages are told, and only those that the message had to sit through.
    fn tell_outage(&mut self, fact: &Fact) {
        match *fact {
            Fact::Down { worker: WorkerId { job, .. }, why, .. }
                if self.down_since[job.index()].is_none() && self.is_ours(job) && self.is_down(job) =>
            {
                let crash_told = self.crash_told == Some((self.at, job));
                if !crash_told && !self.is_wanted_by(job) {
                    return;
                }
                self.down_since[job.index()] = Some(self.at);
                let template = match why {
                    _ if crash_told => return,
                    DownReason::NotStarted => "{} was not running yet",
                    DownReason::Crashed => "{} crashed",
                    _ => "{} went down",
                };
                self.note(Kind::Outage, Some(WorkerId { job, seat: 0 }), say!(template, job));
            }
            Fact::Up { worker: WorkerId { job, .. } } => {
                let Some(since) = self.down_since[job.index()].take() else { return };
                if self.lines.iter().all(|line| line.kind == Kind::Outage) {
                    self.lines.retain(|line| line.by.is_some_and(|by| by.job != job));
                } else {
                    let words = if self.at == self.scenario.job(job).start_at {
                        say!("{} started", job)
                    } else {
                        say!("{} came back after {}", job, self.at - since)
                    };
                    self.note(Kind::Outage, None, words);
                }
            }
            _ => {}
        }
    }

    pub fn note(&mut self, kind: Kind, by: Option<WorkerId>, words: Sentence) -> &mut Line {
        self.finishing = None;
        let index = self.lines.len();
        self.lines.push(Line { at: self.at, words, kind, by, lesson: None, causes: 0 });
        &mut self.lines[index]
    }

    pub fn note_crash(&mut self, worker: WorkerId) {
        self.crash_told = Some((self.at, worker.job));
    }

    pub fn say(&mut self, words: Sentence) -> &mut Line {
        self.note(Kind::Plain, None, words)
    }

    /// "Search deleted it", or "… and deleted it" on the end of the line that has it finish.
    pub fn did(&mut self, worker: WorkerId, deed: Sentence) -> &mut Line {
        let last = self.lines.len().saturating_sub(1);
        if self.finishing.take() == Some(worker) && self.lines[last].at == self.at {
            return self.lines[last].add(say!(" and {}", deed));
        }
        self.note(Kind::Plain, Some(worker), say!("{} {}", who(self.scenario, worker), deed))
    }

    pub fn dialect(&self, job: JobId) -> Dialect {
        match Dialect::of(self.scenario, job) {
            Dialect::Log if self.imagined => Dialect::Sketch,
            dialect => dialect,
        }
    }

    /// The facts before the one being told.
    pub fn past(&self) -> &'a [(Time, Fact)] {
        &self.facts[..self.told]
    }

    /// The latest fact before the one being told that passes the test.
    pub fn last(&self, test: &dyn Fn(&Fact) -> bool) -> Option<(Time, Fact)> {
        self.past().iter().rev().find(|(_, fact)| test(fact)).copied()
    }

    /// When the next such fact comes, if it has by the playhead.
    pub fn next(&self, test: &dyn Fn(&Fact) -> bool) -> Option<Time> {
        self.facts[self.told..].iter().find(|(_, fact)| test(fact)).map(|(at, _)| *at)
    }

    /// "the queue" or, where the message passes through several, its label.
    pub fn place(&self, broker: BrokerId) -> &'a str {
        let noun = |id: BrokerId| match self.scenario.broker(id).system {
            System::Sqs(_) => "the queue",
            System::Sns(_) | System::Pubsub(_) => "the topic",
            System::PubsubSubscription(_) => "the subscription",
            _ if self.imagined => "the broker",
            System::Kafka(_) => "the log",
            System::Kinesis(_) => "the stream",
        };
        let alone = self.route.brokers.iter().all(|other| *other == broker || noun(*other) != noun(broker));
        if alone { noun(broker) } else { &self.scenario.broker(broker).label }
    }

    pub fn effects(&self, job: JobId) -> u32 {
        self.world.ledger.verdict(job, self.message).map_or(0, |verdict| verdict.effects)
    }

    /// Whether this job's workers run the story's job, or one that forwards to it.
    pub fn is_ours(&self, host: JobId) -> bool {
        self.route.jobs.iter().any(|job| self.scenario.host(*job) == host)
    }

    /// Whether such a job has yet to do its work on the message.
    pub fn is_wanted_by(&self, host: JobId) -> bool {
        self.route.jobs.iter().any(|job| self.scenario.host(*job) == host && self.effects(*job) == 0)
    }

    /// Whether this job's workers take from a queue or cursor on the route.
    pub fn touches(&self, host: JobId) -> bool {
        match self.scenario.group_of(host) {
            Some(_) => self.route.jobs.iter().any(|job| share(self.scenario, *job, host)),
            None => self.route.brokers.contains(&self.scenario.source(host)),
        }
    }

    pub fn holds(&self, worker: WorkerId, copy: MessageCopy) -> bool {
        self.world.seat(worker).is_some_and(|seat| seat.hands.contains(&copy))
    }

    pub fn is_down(&self, host: JobId) -> bool {
        self.world.jobs[host.index()].seats.iter().all(|seat| seat.away.is_some())
    }

    /// A message's deduplication or operation id, whichever `list` picks.
    pub fn id(&self, message: MessageId, list: fn(&Producer) -> &[String]) -> String {
        let (producer, number) = self.scenario.origin(message);
        let ids = list(self.scenario.producer(producer));
        match (number as usize - 1).checked_rem(ids.len()) {
            Some(turn) => ids[turn].clone(),
            None => self.scenario.message_name(message),
        }
    }
}
