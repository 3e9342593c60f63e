//! A job's page.

use queuescope_core::{Ack, DownReason, Idempotency, Input, JobId, Work, WorkerId};

use super::Page;
use crate::brokers::{reader_vocabulary, source_vendor};
use crate::lambda;
use crate::run_state::WorkerState;
use crate::sentence::{Sentence, say};

pub(super) fn fill(page: &mut Page, id: JobId) {
    let (job, host) = (page.scenario.job(id), page.scenario.host(id));
    match job.input {
        Input::Inside(outer) => page.set("Runs inside", outer),
        Input::Queue(_) | Input::Log(_) => page.set("Reads", page.label(page.scenario.source(id))),
    }
    page.set_brokers("Forwards to", &job.to);
    match job.work {
        Work::Fixed(length) => page.set("Work", length),
        Work::LogNormal { p50, p99 } => page.set("Work", say!("about {}, and over {} for 1 in 100", p50, p99)),
    }
    page.set_list("Except", job.work_on.iter().map(|(message, length)| say!("{} on {}", *length, *message)));
    if host == id {
        consumer_settings(page, id);
    }
    let idempotent = match job.idempotency {
        Idempotency::None => "no",
        Idempotency::Atomic => "yes",
        Idempotency::CheckFirst => "checks first, records after",
    };
    page.set("Idempotent", idempotent);
    page.set_list("Fails on", page.settings.fail_on(id).iter().copied());
    page.set_list("Crashes on", job.crash_on.iter().copied());
    page.set_rate("Fails", job.fail_rate);
    page.set_rate("Crashes", job.crash_rate);

    let is_retired = |worker: &WorkerState| matches!(worker.down, Some((DownReason::Retired, _)));
    let workers: Vec<_> = page.state.workers_of(host).filter(|(_, state)| !is_retired(state)).collect();
    page.set_heading(if host == id { "Has" } else { "Shares" }, workers.len() as u64, "worker", "workers");
    for (worker, state) in workers {
        page.add_line_with(|page| worker_line(page, worker, state));
    }
}

/// How a job with workers of its own receives and acknowledges.
fn consumer_settings(page: &mut Page, id: JobId) {
    let (job, vendor) = (page.scenario.job(id), source_vendor(page.scenario, id));
    if job.batch > 1 {
        page.set("Batch", say!("up to {}{}", job.batch, if job.parallel { ", in parallel" } else { "" }));
    }
    if let Input::Log(consumer) = &job.input {
        vendor.reader_settings(page, id, consumer);
    }
    let when = match job.ack {
        Ack::After => "after the work",
        Ack::AfterBatch => "after the whole batch",
        Ack::Before => "before the work",
        Ack::Never => "never",
        Ack::Auto => "automatically, at a poll",
        Ack::Background => "automatically, on a timer",
    };
    page.set(reader_vocabulary(page.scenario, id).ack.setting_name, when);
    if let Some(interval) = job.heartbeat {
        page.set("Heartbeat", say!("every {}", interval));
        vendor.heartbeat_settings(page, job);
    }
    if job.skip_errors {
        page.set("After an error", say!("skips the {}", page.noun().one));
    }
    if let Some(function) = &job.lambda {
        lambda::show_settings(page, id, function);
    }
}

fn worker_line(page: &Page, worker: WorkerId, state: &WorkerState) -> Sentence {
    let activity = match (state.down, state.task) {
        (Some((DownReason::NotStarted, Some(start))), _) => say!("starts in {}", start - page.now),
        (Some((_, Some(back))), _) => say!("is down, and due back in {}", back - page.now),
        (Some((_, None)), _) => "is down".into(),
        (None, Some(task)) => {
            let for_inner_job = (task.job != worker.job).then(|| say!(" for {}", task.job));
            say!("is working on {}{}, with {} to go", task.copy.message, for_inner_job, task.until - page.now)
        }
        (None, None) if state.held.is_empty() => "is idle".into(),
        (None, None) => "is busy".into(),
    };
    let batch = (state.held.len() > 1).then(|| say!(", and holds {} {}", state.held.len(), page.noun().many));
    let assignment = source_vendor(page.scenario, worker.job).assignment(page, worker).filter(|_| state.down.is_none());
    let assignment = assignment.map(|partitions| say!("; it reads {}", partitions));
    say!("{} {}{}{}", page.who(worker), activity, batch, assignment)
}
