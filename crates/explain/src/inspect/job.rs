//! A job's page.

use queuescope_core::{
    Ack, Assignor, Consumer, DownReason, Idempotency, Input, JobId, Lambda, Protocol, System, Work, WorkerId,
};

use super::Page;
use crate::sentence::{Sentence, counted, say, who};
use crate::story::dialect::Dialect;

impl Page<'_> {
    pub fn job(&mut self, id: JobId) -> &'static str {
        let (job, host) = (self.scenario.job(id), self.scenario.host(id));
        match job.input {
            Input::Inside(host) => self.set("Runs inside", host.into()),
            _ => self.set("Reads", self.label(self.scenario.source(id))),
        }
        self.set_targets("Forwards to", &job.to);
        let work = match job.work {
            Work::Fixed(length) => length.into(),
            Work::LogNormal { p50, p99 } => say!("about {}, and over {} for 1 in 100", p50, p99),
        };
        self.set("Work", work);
        self.set_list(
            "Except",
            job.work_on.iter().map(|(message, length)| say!("{} on {}", *length, *message)).collect(),
        );
        if host == id {
            self.intake(id);
        }
        let idempotent = match job.idempotency {
            Idempotency::None => "no",
            Idempotency::Atomic => "yes",
            Idempotency::CheckFirst => "checks first, records after",
        };
        self.set("Idempotent", idempotent.into());
        for (name, messages) in [("Fails on", self.in_force.fail_on(id, &job.fail_on)), ("Crashes on", &job.crash_on)] {
            self.set_list(name, messages.iter().map(|message| (*message).into()).collect());
        }
        self.set_chance("Fails", job.fail_rate);
        self.set_chance("Crashes", job.crash_rate);
        for seat in 0..self.world.jobs[host.index()].seats.len() as u16 {
            self.worker(WorkerId { job: host, seat });
        }
        self.head(if host == id { "Has" } else { "Shares" }, self.lines, "worker", "workers");
        if job.lambda.is_some() { "Lambda function" } else { "Job" }
    }

    /// How a job with workers of its own receives and acknowledges.
    fn intake(&mut self, id: JobId) {
        let job = self.scenario.job(id);
        if job.batch > 1 {
            self.set(
                "Batch",
                say!("up to {}{}", u64::from(job.batch), if job.parallel { ", in parallel" } else { "" }),
            );
        }
        let dialect = Dialect::of(self.scenario, id);
        if let Input::Log(consumer) = &job.input {
            let on_kafka = matches!(self.scenario.broker(self.scenario.source(id)).system, System::Kafka(_));
            if on_kafka {
                self.set("Group id", self.scenario.groups[consumer.group.index()].name.as_str().into());
            }
            self.set(
                "Without a cursor, starts from",
                if consumer.from_earliest { "earliest" } else { "latest" }.into(),
            );
            if on_kafka {
                self.membership(id, consumer);
            } else {
                self.set(
                    "Reads by",
                    job.poll_every.map_or("enhanced fan-out".into(), |every| say!("polling every {}", every)),
                );
            }
        }
        let when = match job.ack {
            Ack::After => "after the work",
            Ack::AfterBatch => "after the whole batch",
            Ack::Before => "before the work",
            Ack::Never => "never",
            Ack::Auto => "automatically, at a poll",
            Ack::Background => "automatically, on a timer",
        };
        let verb = match dialect {
            Dialect::Queue => "Deletes",
            Dialect::Log => "Commits",
            Dialect::Share => "Accepts",
            Dialect::Subscription | Dialect::Sketch => "Acknowledges",
        };
        self.set(verb, when.into());
        if let Some(every) = job.heartbeat {
            self.set("Heartbeat", say!("every {}", every));
            if dialect == Dialect::Subscription {
                self.set("Extends deadlines for", say!("up to {}", job.max_extension));
            }
        }
        if job.skip_errors {
            self.set("After an error", "skips the message".into());
        }
        if let Some(lambda) = &job.lambda {
            self.function(id, lambda);
        }
    }

    /// The rules of the job's Kafka group.
    fn membership(&mut self, id: JobId, consumer: &Consumer) {
        let group = &self.scenario.groups[consumer.group.index()];
        let (protocol, sticky) = match group.protocol {
            Protocol::Eager => ("eager", "sticky"),
            Protocol::Cooperative => ("cooperative", "cooperative-sticky"),
            Protocol::Consumer => ("consumer (KIP-848)", "uniform"),
            Protocol::Share(share) => {
                self.set("Protocol", "share group".into());
                self.set("Lock duration", share.lock.into());
                let limit = counted(share.max_attempts.into(), "delivery", "deliveries");
                let fate =
                    share.on_failure.map_or("archives the record".into(), |to| say!("copies it to {}", self.label(to)));
                return self.set("Delivery limit", say!("{}, then {}", limit, fate));
            }
        };
        self.set("Protocol", protocol.into());
        let assignor = match group.assignor {
            Assignor::Range => "range",
            Assignor::RoundRobin => "round-robin",
            Assignor::Sticky => sticky,
        };
        self.set("Assignor", assignor.into());
        if consumer.static_members {
            self.set("Static members", "yes".into());
        }
        self.set("Session timeout", self.in_force.session_timeout(id, consumer).into());
        self.set("Longest between polls", self.in_force.max_poll_interval(id, consumer).into());
        if let Some(since) = self.standing.rebalancing_since(consumer.group) {
            self.set("Rebalancing for", (self.now - since).into());
        }
    }

    /// The Kafka partitions that the worker is reading, if it is in a group that deals them out.
    fn ownership(&self, worker: WorkerId) -> Option<Sentence> {
        let (group, log) = (self.scenario.group_of(worker.job)?, self.scenario.source(worker.job));
        let System::Kafka(topic) = &self.scenario.broker(log).system else { return None };
        let reads = |partition: &usize| {
            self.world.cursor(group, *partition).owner == Some(worker)
                && self.standing.pause(group, *partition).is_none()
        };
        let owned: Vec<_> = (0..self.in_force.partitions(log, topic.partitions) as usize).filter(reads).collect();
        Some(match owned[..] {
            _ if self.scenario.share_of(worker.job).is_some() => return None,
            [] => "no partition".into(),
            [only] => say!("partition {}", only as u64),
            _ if owned.len() > 6 => say!("{} partitions", owned.len() as u64),
            _ => say!("partitions {}", Sentence::list(owned.iter().map(|index| (*index as u64).into()).collect())),
        })
    }

    fn function(&mut self, id: JobId, lambda: &Lambda) {
        let count = |count: Option<u32>| count.map(|count| Sentence::from(u64::from(count)));
        let settings = [
            ("Timeout", Some(self.in_force.timeout(id, lambda).into())),
            ("Batch window", (lambda.window.0 > 0).then(|| lambda.window.into())),
            ("Batches for each shard", count(Some(lambda.parallelization).filter(|lanes| *lanes > 1))),
            ("Failures are reported", lambda.partial_batch.then(|| "one by one".into())),
            ("A failed batch is", lambda.bisect.then(|| "halved".into())),
            ("Most retries", count(lambda.max_retries)),
            ("Oldest record", lambda.max_age.map(Sentence::from)),
            ("Reports failures to", lambda.on_failure.map(|to| self.label(to))),
            ("Reserved concurrency", count(lambda.reserved_concurrency)),
            ("Maximum concurrency", count(lambda.max_concurrency)),
        ];
        for (name, value) in settings {
            value.into_iter().for_each(|value| self.set(name, value));
        }
    }

    fn worker(&mut self, worker: WorkerId) {
        let Some(seat) = self.world.seat(worker) else { return };
        let mut state = match (seat.away, seat.task) {
            (Some((DownReason::Retired, _)), _) => return,
            (Some((DownReason::NotStarted, Some(at))), _) => say!("starts in {}", at - self.now),
            (Some((_, Some(at))), _) => say!("is down, and due back in {}", at - self.now),
            (Some(_), _) => "is down".into(),
            (None, Some(task)) => {
                let guest = if task.job == worker.job { Sentence::default() } else { say!(" for {}", task.job) };
                say!("is working on {}{}, with {} to go", task.copy.message, guest, task.until - self.now)
            }
            (None, None) if seat.hands.is_empty() => "is idle".into(),
            (None, None) => "is busy".into(),
        };
        if seat.hands.len() > 1 {
            state.append(say!(", and holds {} messages", seat.hands.len() as u64));
        }
        if let Some(partitions) = self.ownership(worker).filter(|_| seat.away.is_none()) {
            state.append(say!("; it reads {}", partitions));
        }
        self.line(say!("{} {}", who(self.scenario, worker), state));
    }
}
