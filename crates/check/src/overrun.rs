//! A full batch that takes longer than it is allowed: the sum that shows it, and a limit that would do.

use queuescope_core::{Cause, Duration, Input, System, Work};
use queuescope_explain::Fix;
use queuescope_format::{broker_path, words};

use crate::design::{length, set};
use crate::fixes::Case;
use crate::judge::Harm;

/// AWS advises a visibility timeout of six times the function's.
const VISIBILITY_PER_TIMEOUT: u64 = 6;

pub(crate) struct Overrun {
    /// The field that sets the limit, and what it is called.
    pub path: String,
    name: &'static str,
    limit: Duration,
    count: u32,
    work: Work,
    /// The field of the queue that must keep up with a function's timeout, and its present value.
    visibility: Option<(String, Duration)>,
}

impl Overrun {
    /// If the job has one that is to blame: the harm is the limit's own, or goes once the work fits.
    pub fn behind(case: &Case) -> Option<Self> {
        let scenario = &case.design.scenario()?;
        let (id, source) = (scenario.host(case.job), scenario.source(case.job));
        let (job, system) = (scenario.job(id), &scenario.broker(source).system);
        let (own, broker) = (|key| format!("job.{}.{key}", job.name), broker_path(scenario, source));
        let visibility = match system {
            System::Sqs(queue) if !scenario.broker(source).is_internal() => {
                Some((format!("{broker}.visibility_timeout"), queue.visibility_timeout))
            }
            _ => None,
        };
        let (path, name, limit) = match (&job.lambda, system, &job.input, scenario.share_of(id)) {
            (Some(lambda), ..) => (own("timeout"), "function timeout", lambda.timeout),
            (.., Some(share)) => (own("lock_duration"), "lock", share.lock),
            (_, System::Kafka(_), Input::Log(it), _) => {
                (own("max_poll_interval"), "poll interval", it.max_poll_interval)
            }
            (_, System::PubsubSubscription(it), ..) => {
                (format!("{broker}.ack_deadline"), "ack deadline", it.ack_deadline)
            }
            _ => visibility.clone().map(|(path, limit)| (path, "visibility timeout", limit))?,
        };
        let (is_function, count) = (job.lambda.is_some(), if job.parallel { 1 } else { job.batch });
        let overrun = Self { path, name, limit, count, work: job.work, visibility: visibility.filter(|_| is_function) };
        // The story of one message's lease has its own arithmetic.
        if job.heartbeat.is_some() || (count == 1 && !is_function) || overrun.total() <= limit {
            return None;
        }
        let direct = Harm::Fate(if is_function { Cause::BatchRetried } else { Cause::LeaseExpired });
        let quicker = set(own("work"), length(Duration(limit.0 / u64::from(count) / 2)));
        (case.harm == direct || case.is_mended_by(&[quicker])).then_some(overrun)
    }

    fn each(&self) -> Duration {
        let (Work::Fixed(each) | Work::LogNormal { p50: each, .. }) = self.work;
        each
    }

    fn total(&self) -> Duration {
        self.each().times(self.count.into())
    }

    /// Such as "10 messages × 8 s is more than the 30 s visibility timeout", without a full stop.
    pub fn sum(&self) -> String {
        let [each, limit] = [self.each(), self.limit].map(words::duration);
        let median = if matches!(self.work, Work::Fixed(_)) { "" } else { "a median of " };
        let messages = if self.count == 1 { "message" } else { "messages" };
        format!(
            "{} {messages} × {median}{each} is more than the {limit} {}",
            words::count(self.count.into()),
            self.name
        )
    }

    /// Half as much again as a full batch takes, in whole seconds.
    pub fn fix(&self) -> Fix {
        let total = self.total().0;
        let limit = Duration(total.saturating_add(total / 2).div_ceil(1_000_000).saturating_mul(1_000_000));
        let article = if self.name.starts_with('a') { "an" } else { "a" };
        let mut label = format!("{article} {} of {}", self.name, words::duration(limit));
        let mut settings = vec![set(&*self.path, length(limit))];
        if let Some((path, _)) = self.visibility.as_ref().filter(|(_, present)| *present < limit) {
            let hidden = limit.times(VISIBILITY_PER_TIMEOUT);
            label += &format!(" and a visibility timeout of {}", words::duration(hidden));
            settings.push(set(&**path, length(hidden)));
        }
        Fix { label, settings }
    }
}
