//! Events, and the live changes among them.

use queuescope_core::{BrokerId, Change, Duration, Event, JobId, Node, System, Target, Time, Verb};

use super::fit::misfit;
use super::groups::check_session;
use super::{Builder, Wanted, filter};
use crate::Setting;
use crate::describe::{check_setting, check_tables};
use crate::entry::Entry;
use crate::error::{Checked, Error, quoted};
use crate::fields::JOB;
use crate::path::{index, join};
use crate::suggest::suggest;

const VERBS: &[&str] = &["crash", "stop", "restart", "publish", "resend", "rewind", "redrive", "set"];

impl Builder<'_> {
    pub(super) fn add_events(&mut self) -> Checked<()> {
        let (entries, mut live) = (self.top.tables("event"), Vec::<(Time, Change, String)>::new());
        // Live changes come first, as other events may be aimed at the workers that they add.
        for entry in &entries {
            entry.require("at", "\"10s\"")?;
            for change in self.changes(entry)? {
                let at = entry.time("at");
                live.insert(live.partition_point(|(earlier, ..)| *earlier <= at), (at, change, entry.path_of("set")));
            }
        }
        self.check_changes(&live)?;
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

    /// Those of a name's or role's jobs that have a cursor or a subscription.
    fn readers(&self, name: &str, path: &str) -> Checked<Option<Vec<JobId>>> {
        let (mut jobs, disabled) = self.hosts(name, path)?;
        jobs.retain(|job| !matches!(self.scenario.broker(self.scenario.source(*job)).system, System::Sqs(_)));
        if jobs.is_empty() && !disabled {
            return Err(Error::at(path, &format!("names {}, which reads a queue", quoted(name)))
                .hint("A queue keeps nothing that has been read. Let the job read Kafka, Kinesis or Pub/Sub."));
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
            ["job", name, key @ ("workers" | "fail_on" | "session_timeout" | "max_poll_interval" | "timeout")] => {
                let Some(Node::Job(job)) = self.names.find(name, path, Wanted::Job)? else { return Ok(None) };
                let (reads, lambda) = (self.reads(self.scenario.job(job)), self.scenario.job(job).lambda.is_some());
                if let Some(reason) = JOB.field(key).and_then(|field| misfit(field.only, reads, lambda)) {
                    return Err(Error::at(path, &format!("does not apply {reason}")).hint("Remove it."));
                }
                if let (Some(group), "session_timeout") = (self.scenario.group_of(job), key) {
                    check_session(self.scenario.groups[group.index()].protocol, Duration(amount), path)?;
                }
                Some(match key {
                    "workers" => Change::Workers(job, amount as u16),
                    "fail_on" => Change::FailOn(job, self.messages(Some(&value), path)?),
                    "timeout" => Change::Timeout(job, Duration(amount)),
                    "session_timeout" => Change::SessionTimeout(job, Duration(amount)),
                    _ => Change::MaxPollInterval(job, Duration(amount)),
                })
            }
            ["sqs", name, "visibility_timeout"] => {
                broker(name, Wanted::Queue)?.map(|queue| Change::VisibilityTimeout(queue, Duration(amount)))
            }
            ["pubsub", _, "subscriptions", name, "ack_deadline"] => {
                check_tables(path, self.top.table, &[])?;
                broker(name, Wanted::Subscription)?.map(|id| Change::VisibilityTimeout(id, Duration(amount)))
            }
            // PUB-17
            ["pubsub", _, "subscriptions", _, "filter"] => {
                let hint = "Pub/Sub fixes a filter for good. Add another subscription, with a later `created_at`.";
                return Err(Error::at(path, "cannot change during a run").hint(hint).on_key());
            }
            ["kafka", name, "partitions"] => {
                broker(name, Wanted::Log)?.map(|log| Change::Partitions(log, amount as u32))
            }
            ["kinesis", name, "shards"] => {
                broker(name, Wanted::Stream)?.map(|log| Change::Partitions(log, amount as u32))
            }
            ["sns", topic, "subscriptions", name, "filter"] => {
                let queue = broker(name, Wanted::Subscriber)?.or(self.event_queue(name));
                let Some((topic, queue)) = broker(topic, Wanted::Topic)?.zip(queue) else {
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
                    timeout, visibility_timeout, ack_deadline, partitions, shards or filter.";
                return Err(Error::at(path, "cannot change during a run").hint(hint).on_key());
            }
        })
    }
}
