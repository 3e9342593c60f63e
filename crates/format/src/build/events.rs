//! Events, and the live changes among them.

use queuescope_core::{BrokerId, Change, Duration, Event, Input, JobId, Node, System, Target, Time, Verb};

use super::jobs::misfit;
use super::{Builder, Wanted, filter, within};
use crate::describe::check_setting;
use crate::entry::Entry;
use crate::error::{Checked, Error, quoted};
use crate::fields::JOB;
use crate::path::{index, join};
use crate::suggest::suggest;
use crate::{Setting, limits};

const VERBS: &[&str] = &["crash", "stop", "restart", "publish", "resend", "rewind", "redrive", "set"];

/// A topic's number of partitions from some time on, and the event that says so.
type Resize<'a> = (BrokerId, Time, u32, &'a Entry<'a>);

impl Builder<'_> {
    pub(super) fn add_events(&mut self) -> Checked<()> {
        let (entries, mut resizes) = (self.top.tables("event"), Vec::new());
        // Live changes come first, as other events may be aimed at the workers that they add.
        for entry in &entries {
            entry.require("at", "\"10s\"")?;
            for change in self.changes(entry)? {
                match change {
                    Change::Workers(job, count) => {
                        self.seats[job.index()] = self.seats[job.index()].max(count);
                        let workers = self.seats.iter().map(|seats| u64::from(*seats)).sum();
                        within(workers, limits::WORKERS, "workers", &entry.path_of("set"))?;
                    }
                    Change::Partitions(log, count) => resizes.push((log, entry.time("at"), count, entry)),
                    _ => {}
                }
            }
        }
        self.check_resizes(&resizes)?;
        for entry in &entries {
            let event = self.verb(entry)?.map(|verb| Event { at: entry.time("at"), verb });
            self.scenario.events.extend(event);
        }
        Ok(())
    }

    /// What an event does; `None` if what it is aimed at is disabled, or a control has taken it away.
    pub fn verb(&self, entry: &Entry<'_>) -> Checked<Option<Verb>> {
        let verb = entry.one_of(VERBS)?;
        let (name, path) = (entry.text(verb), entry.path_of(verb));
        if !matches!(verb, "crash" | "stop") {
            entry.refuse("for", "without `crash` or `stop`")?;
        }
        if verb != "rewind" {
            entry.refuse("to", "without `rewind`")?;
        }
        let down_for = entry.optional("for").map(Duration);
        let absent = |control: &str, what: &str, hint: &str| match self.is_controlled(control) {
            true => Ok(None),
            false => Err(Error::at(&path, &format!("names {}, which is {what}", quoted(name))).hint(hint)),
        };
        Ok(match verb {
            "crash" => self.target(name, &path)?.map(|target| Verb::Crash { target, down_for }),
            "stop" => self.target(name, &path)?.map(|target| Verb::Stop { target, down_for }),
            "restart" => self.target(name, &path)?.map(Verb::Restart),
            "publish" => match self.names.find(name, &path, Wanted::Producer)? {
                Some(Node::Producer(producer)) => Some(Verb::Publish(producer)),
                _ => None,
            },
            "resend" => match self.message(name, &path)? {
                Some(message) => Some(Verb::Resend(message)),
                None if self.prefixes.len() > self.scenario.producers.len() => None,
                None => absent("count", "never sent", "Raise the producer's `count`.")?,
            },
            "rewind" => self.readers(name, &path)?.map(|jobs| Verb::Rewind { jobs, to: entry.time("to") }),
            "redrive" => match self.names.find(name, &path, Wanted::Queue)? {
                Some(Node::Broker(queue)) if self.takes_dead_letters(name) => Some(Verb::Redrive(queue)),
                Some(_) => absent("dead_letter", "not a dead-letter queue", "Name it in a queue's `dead_letter`.")?,
                None => None,
            },
            _ => Some(self.changes(entry)?).filter(|changes| !changes.is_empty()).map(Verb::Set),
        })
    }

    fn takes_dead_letters(&self, queue: &str) -> bool {
        self.top.all("sqs").iter().any(|source| source.text("dead_letter") == queue)
    }

    /// The jobs whose workers run a job or a role, and whether a disabled job has that name or role too.
    fn hosts(&self, name: &str, path: &str) -> Checked<(Vec<JobId>, bool)> {
        let ((jobs, disabled), mut hosts) = (self.names.find_jobs(name, path)?, Vec::new());
        for host in jobs.into_iter().map(|job| self.scenario.host(job)) {
            if !hosts.contains(&host) {
                hosts.push(host);
            }
        }
        Ok((hosts, disabled))
    }

    fn target(&self, aim: &str, path: &str) -> Checked<Option<Target>> {
        let (name, worker) = aim.split_once('/').map_or((aim, None), |(name, worker)| (name, Some(worker)));
        let (mut jobs, disabled) = self.hosts(name, path)?;
        let Some(worker) = worker else { return Ok((!jobs.is_empty()).then_some(Target { jobs, seat: None })) };
        let seat = index(worker).and_then(|number| number.checked_sub(1));
        jobs.retain(|job| seat.is_some_and(|seat| seat < self.seats[job.index()].into()));
        match seat {
            Some(seat) if !jobs.is_empty() => Ok(Some(Target { jobs, seat: Some(seat as u16) })),
            Some(_) if disabled || self.is_controlled("workers") => Ok(None),
            _ => Err(Error::at(path, &format!("names {}, but there is no such worker", quoted(aim)))
                .hint(&format!("Workers are numbered from 1 up to the job's `workers`, as in {name}/1."))),
        }
    }

    /// Those of a name's or role's jobs that have a cursor.
    fn readers(&self, name: &str, path: &str) -> Checked<Option<Vec<JobId>>> {
        let (mut jobs, disabled) = self.hosts(name, path)?;
        jobs.retain(|job| matches!(self.scenario.job(*job).input, Input::Log(_)));
        if jobs.is_empty() && !disabled {
            return Err(Error::at(path, &format!("names {}, which reads a queue", quoted(name)))
                .hint("Only a log keeps what has been read. Let the job read a Kafka topic."));
        }
        Ok(Some(jobs).filter(|jobs| !jobs.is_empty()))
    }

    fn changes(&self, entry: &Entry<'_>) -> Checked<Vec<Change>> {
        let mut changes = Vec::new();
        for setting in entry.settings() {
            changes.extend(self.change(&setting).map_err(|error| entry.blame(&join("set", &setting.path), error))?);
        }
        Ok(changes)
    }

    fn change(&self, Setting { path, value }: &Setting) -> Checked<Option<Change>> {
        let value = check_setting(path, value)?;
        let amount = value.as_whole().unwrap_or(0);
        let broker = |name: &str, wanted: Wanted| -> Checked<Option<BrokerId>> {
            Ok(if let Some(Node::Broker(id)) = self.names.find(name, path, wanted)? { Some(id) } else { None })
        };
        Ok(match path.split('.').collect::<Vec<_>>()[..] {
            ["job", name, key @ ("workers" | "fail_on" | "session_timeout" | "max_poll_interval")] => {
                let Some(Node::Job(job)) = self.names.find(name, path, Wanted::Job)? else { return Ok(None) };
                if let Some(reason) = JOB.field(key).and_then(|field| misfit(field.only, &self.scenario.job(job).input))
                {
                    return Err(Error::at(path, &format!("does not apply {reason}")).hint("Remove it."));
                }
                Some(match key {
                    "workers" => Change::Workers(job, amount as u16),
                    "fail_on" => Change::FailOn(job, self.messages(Some(&value), path)?),
                    "session_timeout" => Change::SessionTimeout(job, Duration(amount)),
                    _ => Change::MaxPollInterval(job, Duration(amount)),
                })
            }
            ["sqs", name, "visibility_timeout"] => {
                broker(name, Wanted::Queue)?.map(|queue| Change::VisibilityTimeout(queue, Duration(amount)))
            }
            ["kafka", name, "partitions"] => {
                broker(name, Wanted::Log)?.map(|log| Change::Partitions(log, amount as u32))
            }
            ["sns", topic, "subscriptions", name, "filter"] => {
                let Some((topic, queue)) = broker(topic, Wanted::Topic)?.zip(broker(name, Wanted::Queue)?) else {
                    return Ok(None);
                };
                let all = self.names.brokers[topic.index()].all("subscriptions");
                let Some(subscription) = all.iter().find(|entry| entry.name == name) else {
                    let known: Vec<_> = all.iter().map(|entry| entry.name).collect();
                    return Err(Error::at(path, "names no subscription").hint(&suggest(name, &known)));
                };
                let filter = filter::read(Some(&value), subscription, path)?;
                subscription.enabled().then_some(Change::Filter { topic, queue, filter })
            }
            _ => {
                let hint = "An event can set workers, fail_on, session_timeout, max_poll_interval, \
                    visibility_timeout, partitions or filter.";
                return Err(Error::at(path, "cannot change during a run").hint(hint).on_key());
            }
        })
    }

    /// Partitions can be added, never removed (KAF-8).
    fn check_resizes(&self, resizes: &[Resize<'_>]) -> Checked<()> {
        let at_start = |system: &System| if let System::Kafka(log) = system { log.partitions } else { 0 };
        let mut most: Vec<u32> = self.scenario.brokers.iter().map(|broker| at_start(&broker.system)).collect();
        for (order, &(log, at, count, entry)) in resizes.iter().enumerate() {
            let earlier = resizes
                .iter()
                .enumerate()
                .filter(|(other, resize)| resize.0 == log && (resize.1, *other) < (at, order));
            let before =
                earlier.map(|(_, resize)| resize.2).fold(at_start(&self.scenario.broker(log).system), u32::max);
            if count < before {
                let predicate = format!("lowers a topic's partitions from {before} to {count}");
                return Err(entry.error("set", &predicate).hint("Kafka can add partitions, but never remove them."));
            }
            most[log.index()] = most[log.index()].max(count);
            let partitions = most.iter().map(|count| u64::from(*count)).sum();
            within(partitions, limits::PARTITIONS, "partitions", &entry.path_of("set"))?;
        }
        Ok(())
    }
}
