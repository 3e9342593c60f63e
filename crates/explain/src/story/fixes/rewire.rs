//! The remedies that replace a shared queue, and keep the figure's lanes and sliders true to the new design.

use queuescope_core::{JobId, Sqs, Value};
use queuescope_format::lookup;

use super::draft::Draft;
use crate::sentence::{Sentence, say};
use crate::story::route::sharers;

impl Draft<'_> {
    /// The first reader keeps the queue, each of the others gets one like it, and a topic feeds them all.
    pub fn give_queues(&mut self, queue: &Sqs) -> Option<()> {
        let (scenario, readers) = (self.scenario, self.rivals()?);
        let (shared, old) = (scenario.broker(self.source), self.broker_path(self.source));
        let (mut names, mut paths) = (vec![shared.name.clone()], vec![old.clone()]);
        for job in &readers[1..] {
            let name = self.unused(format!("{}-queue", scenario.job(*job).name));
            paths.push(format!("sqs.{name}"));
            self.put(format!("sqs.{name}"), lookup(self.tree, &old)?.clone());
            self.set(&self.job_path(*job), "from", name.as_str().into());
            for subscription in self.subscriptions() {
                let path = format!("{}{name}", subscription.strip_suffix(&shared.name)?);
                self.put(path, lookup(self.tree, &subscription)?.clone());
            }
            names.push(name);
        }
        for (job, path) in readers.iter().zip(&paths) {
            self.set(path, "label", format!("{} queue", scenario.job(*job).label).into());
        }
        // SNS-9: a standard topic cannot feed FIFO queues, so their writers write to each.
        let topic = self.unused(format!("{}-topic", shared.name));
        let targets = if queue.fifo { &names[..] } else { std::slice::from_ref(&topic) };
        if self.redirect(&shared.name, targets) && !queue.fifo {
            self.put(format!("sns.{topic}.label"), shared.label.as_str().into());
            for name in &names {
                self.put(format!("sns.{topic}.subscriptions.{name}.enabled"), true.into());
            }
        }
        self.follow(&readers, &paths, "", "A queue for each job");
        Some(())
    }

    /// The log takes the queue's name, so whatever named the queue now names the log.
    pub fn use_log(&mut self, queue: &Sqs) -> Option<Sentence> {
        let (scenario, readers) = (self.scenario, self.rivals().filter(|_| queue.dead_letter.is_none())?);
        let (shared, old) = (scenario.broker(self.source), self.broker_path(self.source));
        let log = format!("kafka.{}", shared.name);
        self.set(&old, "enabled", false.into());
        self.set(&log, "label", shared.label.as_str().into());
        if let Some(retention) = lookup(self.tree, &old)?.get("retention") {
            self.set(&log, "retention", retention.clone());
        }
        let mut partitions = 1;
        for job in &readers {
            partitions = partitions.max(scenario.job(*job).workers);
            self.unset(&self.job_path(*job), "heartbeat");
        }
        if partitions > 1 {
            self.set(&log, "partitions", u64::from(partitions).into());
        }
        self.follow(&readers, &[log], ".retention", "A cursor for each job");
        let groups = if readers.len() == 2 { "two".into() } else { say!("{}", readers.len() as u64) };
        Some(say!("a log with {} groups", groups))
    }

    pub fn rivals(&self) -> Option<Vec<JobId>> {
        Some(sharers(self.scenario, self.job)).filter(|readers| readers.len() > 1)
    }

    pub fn unused(&self, mut name: String) -> String {
        let taken = |name: &str| {
            let sections = ["producer", "sqs", "sns", "kafka", "kinesis", "pubsub", "job"];
            self.scenario.brokers.iter().any(|broker| broker.name == name)
                || sections
                    .iter()
                    .any(|section| self.tree.get(section).is_some_and(|tables| tables.get(name).is_some()))
        };
        while taken(&name) {
            name.push('2');
        }
        name
    }

    /// Points whoever writes to the queue at the targets instead. False if nobody does.
    fn redirect(&mut self, queue: &str, targets: &[String]) -> bool {
        let mut any = false;
        for writer in [self.tables("producer"), self.tables("job")].concat() {
            let path = format!("{writer}.to");
            let written = self.list(&path);
            if let Some(at) = written.iter().position(|name| *name == queue.into()) {
                let mut list = written[..at].to_vec();
                targets.iter().for_each(|name| list.push(name.as_str().into()));
                list.extend_from_slice(&written[at + 1..]);
                self.put(path, Value::List(list));
                any = true;
            }
        }
        any
    }

    /// Sliders that set the queue's fields now set those of its `heirs`, if the field ends in `kept`. Its lane gets
    /// a new title.
    pub fn follow(&mut self, readers: &[JobId], heirs: &[String], kept: &str, title: &str) {
        let old = self.broker_path(self.source);
        for control in self.tables("control") {
            let path = format!("{control}.sets");
            let (written, mut sets) = (self.list(&path), Vec::new());
            for target in written {
                let field = if let Value::Text(target) = target { target.strip_prefix(&old) } else { None };
                match field.filter(|field| field.starts_with('.')) {
                    Some(field) if field.ends_with(kept) => {
                        heirs.iter().for_each(|heir| sets.push(format!("{heir}{field}").into()))
                    }
                    Some(_) => {}
                    None => sets.push(target.clone()),
                }
            }
            if sets != written && sets.is_empty() {
                self.set(&control, "enabled", false.into());
            } else if sets != written {
                self.put(path, Value::List(sets));
            }
        }
        let scenario = self.scenario;
        for lane in self.tables("lane") {
            let has = |name: &str| self.list(&format!("{lane}.members")).contains(&name.into());
            if has(&scenario.broker(self.source).name) || readers.iter().any(|job| has(&scenario.job(*job).name)) {
                self.set(&lane, "title", title.into());
            }
        }
    }
}
