//! Jobs, and the consumer groups that they form.

use queuescope_core::{
    Ack, BrokerId, Consumer, CrashPoint, Duration, Group, GroupId, Idempotency, Input, Job, JobId, MessageId, Node,
    System, Value, Work,
};

use super::graph::refuse_if_new;
use super::names::role;
use super::{Builder, Wanted, within};
use crate::check::check_name;
use crate::entry::{Entry, entries};
use crate::error::{Checked, Error, quoted};
use crate::fields::{Only, PERCENTILES};
use crate::path::join;
use crate::{limits, words};

impl Builder<'_> {
    pub(super) fn add_jobs(&mut self, written: &Value) -> Checked<()> {
        let (declared, mut workers) = (self.top.all("job"), 0);
        for (at, entry) in self.names.jobs.clone().iter().enumerate() {
            if !entry.has("inside") {
                entry
                    .require("from", "\"orders\"")
                    .map_err(|error| refuse_if_new(entry, written).err().unwrap_or(error))?;
            }
            check_name(role(entry), &entry.path_of("role"))?;
            let job = self.job(entry, Node::Job(JobId(at as u16)), label(entry, &declared)?)?;
            check_fit(entry, &job)?;
            workers += u64::from(job.workers);
            within(workers, limits::WORKERS, "workers", &entry.path_of("workers"))?;
            self.seats.push(job.workers);
            self.scenario.jobs.push(job);
        }
        Ok(())
    }

    fn job(&mut self, entry: &Entry<'_>, node: Node, label: String) -> Checked<Job> {
        Ok(Job {
            name: entry.name.into(),
            label,
            role: role(entry).into(),
            unit: entry.text("unit").into(),
            input: self.input(entry, node)?,
            to: self.destinations(entry, node)?,
            workers: if entry.has("inside") { 0 } else { entry.amount("workers") as u16 },
            work: work(entry)?,
            work_on: self.work_on(entry)?,
            batch: entry.amount("batch") as u32,
            parallel: entry.text("in_batch") == "parallel",
            ack: match entry.text("ack") {
                "after-batch" => Ack::AfterBatch,
                "before" => Ack::Before,
                "never" => Ack::Never,
                "auto" => Ack::Auto,
                "background" => Ack::Background,
                _ => Ack::After,
            },
            heartbeat: entry.optional("heartbeat").map(Duration),
            idempotency: match entry.text("idempotent") {
                "true" => Idempotency::Atomic,
                "check-first" => Idempotency::CheckFirst,
                _ => Idempotency::None,
            },
            wants_all: entry.text("wants") == "all",
            fail_on: self.messages(entry.get("fail_on"), &entry.path_of("fail_on"))?,
            fail_rate: entry.rate("fail_rate"),
            skip_errors: entry.text("on_error") == "skip",
            retry_after: entry.duration("retry_after"),
            crash_on: self.messages(entry.get("crash_on"), &entry.path_of("crash_on"))?,
            crash_rate: entry.rate("crash_rate"),
            crash_point: match entry.text("crash_point") {
                "before-effect" => CrashPoint::BeforeEffect,
                _ => CrashPoint::AfterEffect,
            },
            restart_after: entry.duration("restart_after"),
            start_at: entry.time("start_at"),
        })
    }

    fn input(&mut self, entry: &Entry<'_>, node: Node) -> Checked<Input> {
        let key = entry.one_of(&["from", "inside"])?;
        let source = self.names.find_enabled(entry, key, if key == "from" { Wanted::Source } else { Wanted::Job })?;
        self.connect(source, node, entry.path_of(key));
        match source {
            Node::Job(host) => Ok(Input::Inside(host)),
            Node::Broker(queue) if matches!(self.scenario.broker(queue).system, System::Sqs(_)) => {
                Ok(Input::Queue(queue))
            }
            Node::Broker(log) => Ok(Input::Log(self.consumer(entry, log))),
            Node::Producer(_) => Err(entry.error(key, "cannot name a producer")),
        }
    }

    fn consumer(&mut self, entry: &Entry<'_>, log: BrokerId) -> Consumer {
        let (groups, group) =
            (&mut self.scenario.groups, Group { name: entry.text_or("group", entry.name).into(), log });
        let at = groups.iter().position(|other| *other == group).unwrap_or(groups.len());
        if at == groups.len() {
            groups.push(group);
        }
        Consumer {
            group: GroupId(at as u16),
            from_earliest: entry.text("start_from") == "earliest",
            session_timeout: entry.duration("session_timeout"),
            max_poll_interval: entry.duration("max_poll_interval"),
            auto_commit_interval: entry.duration("auto_commit_interval"),
            static_members: entry.flag("static_members"),
        }
    }

    fn work_on(&self, entry: &Entry<'_>) -> Checked<Vec<(MessageId, Duration)>> {
        let mut times = Vec::new();
        for (id, time) in entry.get("work_on").map_or(&[][..], entries) {
            let message = self.message(id, &entry.path_of(&join("work_on", id))).map_err(Error::on_key)?;
            times.extend(message.zip(time.as_whole().map(Duration)));
        }
        Ok(times)
    }
}

/// The label that any job of the role was given, or else one made from the role.
fn label(entry: &Entry<'_>, declared: &[Entry<'_>]) -> Checked<String> {
    let Some(first) = declared.iter().find(|other| role(other) == role(entry) && other.has("label")) else {
        return Ok(words::label(role(entry)));
    };
    if entry.has("label") && entry.text("label") != first.text("label") {
        let predicate = format!("differs from that of {}, which has the same role", quoted(first.name));
        return Err(entry.error("label", &predicate).hint("Jobs with one role share a label: give it once."));
    }
    Ok(first.label("label"))
}

fn work(job: &Entry<'_>) -> Checked<Work> {
    let Some(table @ Value::Table(_)) = job.get("work") else { return Ok(Work::Fixed(job.duration("work"))) };
    let entry = Entry { name: "work", path: job.path_of("work"), table, section: &PERCENTILES };
    entry.require("p50", "\"1s\"")?;
    entry.require("p99", "\"20s\"")?;
    let (p50, p99) = (entry.duration("p50"), entry.duration("p99"));
    if p99 < p50 {
        return Err(entry.error("p99", "is less than `p50`").hint("Swap them."));
    }
    Ok(Work::LogNormal { p50, p99 })
}

/// Why a field that is `only` for some jobs does not apply to one with this input.
pub(super) fn misfit(only: Only, input: &Input) -> Option<&'static str> {
    match (only, input) {
        (Only::All, _) => None,
        (_, Input::Inside(_)) => Some("to a job inside another, which uses its host's workers"),
        (Only::Logs, Input::Queue(_)) => Some("to a job that reads a queue: it is for Kafka"),
        (Only::Queues, Input::Log(_)) => Some("to a job that reads a Kafka topic, which has no leases"),
        _ => None,
    }
}

/// Refuses what does not go with the job's input.
fn check_fit(entry: &Entry<'_>, job: &Job) -> Checked<()> {
    for field in entry.section.fields {
        misfit(field.only, &job.input).map_or(Ok(()), |reason| entry.refuse(field.name, reason))?;
    }
    match job.input {
        Input::Queue(_) if matches!(job.ack, Ack::Auto | Ack::Background) => {
            let hint = "On a queue, choose from: after, after-batch, before, never.";
            Err(entry.error("ack", &format!("can be {} only on Kafka", quoted(entry.text("ack")))).hint(hint))
        }
        // SQS-3
        Input::Queue(_) if job.batch > 10 => {
            Err(entry.error("batch", "must be from 1 to 10 on a queue").hint("SQS hands over at most 10 at a time."))
        }
        _ => Ok(()),
    }
}
