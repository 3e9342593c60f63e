//! Sweeping one value.

use queuescope_check::{Delay, Sweep, SweepOptions, sweep};
use queuescope_core::Duration;
use queuescope_format::{Document, Error};

const SHOP: &str = "
    producer.shop = { to = 'orders', count = 3, every = 100 }
    sqs.orders = {}
    job.search = { from = 'orders', workers = 2, work = 40.5 }
";

fn swept(text: &str, path: &str, from: &str, to: &str) -> Result<Sweep, Error> {
    let options = SweepOptions { path: path.into(), from: from.into(), to: to.into(), seeds: 20, job: None };
    sweep(&Document::parse("test", text).unwrap(), &[], &options, &|_, _, _| {})
}

#[test]
fn the_edge_of_the_safe_range_is_found_to_the_second() {
    let timeout = swept(SHOP, "sqs.orders.visibility_timeout", "1s", "5m").unwrap();
    assert_eq!(timeout.no_repeats.summary, "no repeats from 41 s up");
    assert_eq!(timeout.no_misses.summary, "no misses at any value tried");
    assert_eq!(swept(SHOP, "job.search.work", "1s", "39s").unwrap().no_repeats.summary, "no repeats up to 30 s");
    assert_eq!(swept(SHOP, "job.search.workers", "2", "9").unwrap().no_repeats.summary, "repeats at every value tried");
}

#[test]
fn delay_runs_from_the_send_to_the_first_effect() {
    let burst = SHOP.replace("every = 100", "every = 0").replace("40.5", "2");
    let points = swept(&burst, "job.search.workers", "1", "3").unwrap().points;
    let delays: Vec<_> = points.iter().map(|point| point.outcomes.as_ref().unwrap().delay.unwrap()).collect();
    assert_eq!(
        delays,
        [(4, 6), (2, 4), (2, 2)].map(|(p50, p99)| Delay { p50: Duration::seconds(p50), p99: Duration::seconds(p99) })
    );
}

#[test]
fn seeds_are_many_only_where_something_is_left_to_chance() {
    let crashes = swept(&SHOP.replace("40.5", "1"), "job.search.crash_rate", "0", "0.5").unwrap();
    let [never, often] =
        [crashes.points.first(), crashes.points.last()].map(|point| point.unwrap().outcomes.clone().unwrap());
    assert_eq!((never.runs, never.duplicated.max, often.runs), (1, 0, 20));
    assert!((1_000_000..2_000_000).contains(&often.duplicated.mean_millionths));
}

#[test]
fn a_value_that_the_vendor_would_refuse_is_marked_and_is_not_safe() {
    let lambda = SHOP.replace("workers = 2, work = 40.5", "runtime = 'lambda', timeout = 12");
    let timeout = swept(&lambda, "sqs.orders.visibility_timeout", "5s", "1m").unwrap();
    assert!(timeout.points[0].outcomes.as_ref().unwrap_err().contains("longer than its queue's"));
    assert_eq!(timeout.no_repeats.summary, "no repeats from 12 s up");
}

#[test]
fn a_bad_range_says_what_is_wrong() {
    for (path, from, to, cause) in [
        ("sqs.ordres.delay", "1", "2", "which the scenario lacks"),
        ("sqs.orders.fifo", "1", "2", "not a duration, count, rate or size"),
        ("sqs.orders.delay", "9", "2", "is empty"),
        ("sqs.orders.delay", "1", "1h", "from 0 s to 15 min"),
        ("sqs.orders.max_receives", "1", "5", "without `dead_letter`"),
    ] {
        let error = swept(SHOP, path, from, to).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_sweep_that_would_take_many_minutes_is_refused_with_the_seeds_that_fit() {
    let large = SHOP.replace("count = 3, every = 100", "count = 1000000, arrivals = 'poisson'");
    let error = swept(&large, "job.search.workers", "1", "10").unwrap_err();
    assert!(error.cause.contains("200,000,000 messages times jobs"), "{error}");
    assert_eq!(error.suggestion.unwrap(), "Send fewer messages, or lower the seeds to 10.");
}
