//! The values of a scenario that are most worth sweeping, each with a range to start from.

use queuescope_core::{Input, Scenario, System};
use queuescope_format::broker_path;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knob {
    pub path: String,
    pub from: String,
    pub to: String,
}

/// The likeliest first.
pub fn knobs(scenario: &Scenario) -> Vec<Knob> {
    let (mut timeouts, mut others) = (Vec::new(), Vec::new());
    let knob = |table: &str, (key, from, to): (&str, &str, &str)| Knob {
        path: format!("{table}.{key}"),
        from: from.into(),
        to: to.into(),
    };
    for id in scenario.broker_ids().filter(|id| !scenario.broker(*id).is_internal()) {
        let (timeout, other) = match scenario.broker(id).system {
            System::Sqs(_) => (Some(("visibility_timeout", "1s", "5m")), ("retention", "1m", "14d")),
            System::PubsubSubscription(_) => (Some(("ack_deadline", "10s", "10m")), ("retention", "10m", "7d")),
            System::Kafka(_) => (None, ("partitions", "1", "12")),
            System::Kinesis(_) => (None, ("shards", "1", "12")),
            System::Sns(_) | System::Pubsub(_) => continue,
        };
        timeouts.extend(timeout.map(|it| knob(&broker_path(scenario, id), it)));
        others.push(knob(&broker_path(scenario, id), other));
    }
    for id in scenario.job_ids() {
        let (job, path) = (scenario.job(id), format!("job.{}", scenario.job(id).name));
        let hosts = !matches!(job.input, Input::Inside(_));
        let timeout = match scenario.broker(scenario.source(id)).system {
            _ if !hosts => None,
            _ if job.lambda.is_some() => Some(("timeout", "1s", "30s")),
            System::Kafka(_) if scenario.share_of(id).is_some() => Some(("lock_duration", "15s", "1m")),
            System::Kafka(_) => Some(("max_poll_interval", "1s", "10m")),
            _ => None,
        };
        timeouts.extend(timeout.map(|it| knob(&path, it)));
        let workers = (hosts && job.lambda.is_none()).then_some(("workers", "1", "12"));
        let own = [("work", "100ms", "2m"), ("crash_rate", "0", "0.5"), ("fail_rate", "0", "0.5")].into_iter();
        others.extend(own.chain(workers).chain(hosts.then_some(("batch", "1", "10"))).map(|it| knob(&path, it)));
    }
    timeouts.append(&mut others);
    timeouts
}

#[cfg(test)]
mod tests {
    use queuescope_format::{Document, Scale};

    use super::*;

    #[test]
    fn every_suggestion_is_a_range_that_a_sweep_takes() {
        let text = "producer.p.to = ['q', 'log', 'roads', 't']
            sqs.q = {}
            kafka.log = {}
            kinesis.roads = {}
            pubsub.t.subscriptions.s = {}
            job = { a.from = 'q', b.from = 'log', c = { from = 'log', protocol = 'share' }, d.inside = 'a', e.from = 's', f = { from = 'roads', runtime = 'lambda' } }";
        let document = Document::parse("test", text).unwrap();
        let knobs = knobs(&document.figure(&[]).unwrap().scenario);
        assert_eq!(knobs[0].path, "sqs.q.visibility_timeout");
        for Knob { path, from, to } in knobs {
            Scale::new(&document.tree, &path, &from.into(), &to.as_str().into()).unwrap();
            document.figure(&[queuescope_format::Setting { path, value: to.into() }]).unwrap();
        }
    }
}
