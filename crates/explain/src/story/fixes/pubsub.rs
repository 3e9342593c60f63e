//! The remedies that only a Pub/Sub subscription has, or has its own setting for.

use queuescope_core::{Duration, PubsubSubscription, Value, Verb};
use queuescope_format::lookup;

use super::draft::Draft;
use super::remedy::{COUNTS, DAY, HOUR, MINUTE, RETENTIONS, Remedy, written};
use crate::sentence::{Sentence, say};

/// PUB-3: in seconds, up to the most that Pub/Sub allows.
const DEADLINES: &[u32] = &[30, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE];
const EXTENSIONS: &[u32] = &[10 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 7 * DAY];

impl Draft<'_> {
    pub fn apply_to_subscription(&mut self, remedy: Remedy, settings: &PubsubSubscription) -> Option<Sentence> {
        let (host, subscription) = (self.scenario.job(self.host), &self.broker_path(self.source));
        let extends = host.heartbeat.is_some_and(|every| every <= settings.ack_deadline);
        match remedy {
            Remedy::SubscriptionEach => self.give_subscriptions(settings)?,
            Remedy::LongerTimeout => {
                let floor = self.longest_hold().max(settings.ack_deadline);
                return Some(say!(
                    "an ack deadline of {}",
                    self.lengthen(subscription, "ack_deadline", floor, DEADLINES)?
                ));
            }
            Remedy::Heartbeat if !extends => return Some(self.heartbeat(settings.ack_deadline)),
            Remedy::LongerExtension if extends => {
                let floor = self.longest_hold().max(host.max_extension);
                let length = self.lengthen(&self.job_path(self.host), "max_extension", floor, EXTENSIONS)?;
                return Some(say!("extending deadlines for up to {}", length));
            }
            Remedy::MoreReceives => {
                let attempts = self.above(settings.dead_letter?.max_receives.into(), COUNTS)?;
                self.set(subscription, "max_attempts", attempts.into());
                return Some(say!("allowing {} delivery attempts", attempts));
            }
            Remedy::ExactlyOnce => {
                self.set(subscription, "exactly_once", true.into());
                ["duplicate_rate", "late_ack"].iter().for_each(|key| self.unset(subscription, key));
            }
            Remedy::RetainAcked if self.is_sought() => self.set(subscription, "retain_acked", true.into()),
            Remedy::RetainInTopic => return self.retain_in_topic(settings),
            Remedy::NeverExpire => self.set(subscription, "expiry", "never".into()),
            _ => return None,
        }
        Some(remedy.summary().into())
    }

    fn is_sought(&self) -> bool {
        self.scenario.events.iter().any(|event| {
            matches!(&event.verb, Verb::Rewind { jobs, .. } if jobs.iter().any(|job| self.scenario.source(*job) == self.source))
        })
    }

    /// PUB-8: a later subscription gets what its topic retains only by seeking.
    fn retain_in_topic(&mut self, settings: &PubsubSubscription) -> Option<Sentence> {
        let (mut parts, created) = (Vec::new(), settings.created_at.since_start());
        if self.is_sought() || settings.topic_retention <= created {
            let floor = settings.topic_retention.max(created.min(Duration::days(14)));
            let length = self.lengthen(&self.broker_path(settings.topic), "retention", floor, RETENTIONS)?;
            parts.push(say!("a topic retention of {}", length));
        }
        if !self.is_sought() {
            let name = self.scenario.job(self.host).name.as_str();
            let event = vec![("at".into(), written(created)), ("rewind".into(), name.into())];
            self.put(format!("event.{}", self.events()), Value::Table(event));
            parts.push("a seek to the start".into());
        }
        Some(Sentence::list(parts))
    }

    /// The first reader keeps the subscription, and each of the others gets one like it.
    fn give_subscriptions(&mut self, settings: &PubsubSubscription) -> Option<()> {
        let (scenario, readers, old) = (self.scenario, self.rivals()?, self.broker_path(self.source));
        let mut paths = vec![old.clone()];
        for job in &readers[1..] {
            let name = self.unused(format!("{}-subscription", scenario.job(*job).name));
            let path = format!("{}.subscriptions.{name}", self.broker_path(settings.topic));
            self.put(path.clone(), lookup(self.tree, &old)?.clone());
            self.set(&self.job_path(*job), "from", name.as_str().into());
            paths.push(path);
        }
        for (job, path) in readers.iter().zip(&paths) {
            self.set(path, "label", format!("{} subscription", scenario.job(*job).label).into());
        }
        self.follow(&readers, &paths, "", "A subscription for each job");
        Some(())
    }
}
