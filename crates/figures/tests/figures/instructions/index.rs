//! Chapter 1, “Who gets the order?”

use crate::reader::Reader;

#[test]
fn a_cross_in_the_headline_offers_a_fix() {
    let reader = Reader::told("three-ways", "Click a cross");
    for (job, message) in [("queue-counter", "o1"), ("queue-search", "o2")] {
        let fixes = reader.fixes(job, message);
        assert!(!fixes.is_empty(), "{job} and {message}");
        assert!(fixes.iter().all(|(_, fixed)| fixed.job(job).missed < reader.job(job).missed));
    }
}

#[test]
fn a_short_retention_makes_both_good_designs_lose_orders() {
    for reader in Reader::told("three-ways", "Pull it below an hour").all_below("retention", "1h") {
        assert!(reader.job("topic-counter").missed > 0 && reader.job("log-counter").missed > 0, "{}", reader.moves);
    }
}

#[test]
fn slow_jobs_do_not_hold_checkout_up() {
    for reader in Reader::told("checkout", "Make the jobs as slow as you like").positions("speed") {
        let report = reader.until("0s").report();
        assert_eq!((report.brokers["orders"].accepted, report.jobs["search"].effects), (1, 0), "{}", reader.moves);
    }
}

#[test]
fn the_second_order_goes_to_the_other_job() {
    let reader = Reader::told("two-consumers", "Press Buy one");
    for at in ["1.5s", "3.5s"] {
        let bought = reader.press("buy", at);
        let [search, counter] = ["search", "counter"].map(|job| bought.job(job));
        assert_eq!([search.once, search.missed, counter.once, counter.missed], [1; 4], "{}", bought.moves);
    }
}

#[test]
fn a_crash_makes_the_dashboard_right_by_accident() {
    let reader = Reader::told("dashboard-zero", "Let Search crash before its delete");
    assert_eq!(reader.choose("crash", "crashes").job("counter").once, 1);
}

#[test]
fn so_does_a_timeout_shorter_than_the_work() {
    let reader = Reader::told("dashboard-zero", "pull the timeout below the 4 s that its work takes");
    assert_eq!(reader.choose("visibility", "4 s").job("counter").once, 0);
    assert_eq!(reader.below("visibility", "4s").job("counter").once, 1);
}

#[test]
fn a_third_worker_is_faster_again() {
    let two = Reader::told("more-hands", "Add a third worker");
    let three = two.choose("workers", "3");
    assert_eq!([&two, &three].map(|team| team.until("4s").job("search").once), [4, 6]);
    assert_eq!(three.job("search").effects, 6);
}

#[test]
fn a_crash_before_counting_still_repeats_search() {
    let reader = Reader::told("one-process", "Move the crash to before counting").choose("crash", "before counting");
    assert_eq!((reader.job("counter").effects, reader.job("search").duplicated), (3, 1));
}

#[test]
fn a_longer_timeout_only_puts_the_next_visit_off() {
    let reader = Reader::told("never-delete", "Raise the timeout to 15 s").choose("visibility", "15 s");
    assert_eq!((reader.job("search").once, reader.job("counter").once), (1, 1));
    assert!(reader.closing_sentence().contains("It will be back"), "{}", reader.closing_sentence());
    assert_eq!(reader.until("1m").job("search").duplicated, 1);
}

#[test]
fn a_job_that_subscribes_in_time_gets_every_order() {
    let reader = Reader::told("fan-out", "Add it from the start").choose("third", "from the start");
    assert_eq!(reader.job("receipts").once, reader.report().published);
}

#[test]
fn crashes_make_the_log_repeat_an_order() {
    let reader = Reader::told("queue-vs-log", "Turn the crashes up to 1 in 10").choose("crashes", "1 in 10");
    assert_eq!(reader.job("log-search").duplicated + reader.job("log-counter").duplicated, 1);
}

#[test]
fn a_fourth_job_costs_the_topic_copies_and_the_log_none() {
    let three = Reader::told("copies-vs-cursors", "Go to four jobs");
    let four = three.choose("jobs", "4").report();
    assert_eq!(four.brokers["fraud-queue"].accepted, four.published);
    assert_eq!(four.brokers["log"].accepted, three.report().brokers["log"].accepted);
}

#[test]
fn a_job_that_starts_from_the_latest_reads_none_of_the_past() {
    let reader = Reader::told("replay", "Start Forecast from the latest order");
    assert_eq!(reader.choose("start", "the latest").job("forecast").effects, 0);
}

#[test]
fn an_outage_longer_than_retention_leaves_nothing_to_come_back_to() {
    let reader = Reader::told("search-down", "Stretch the outage past the log's retention of 1 day");
    assert_eq!(reader.choose("retention", "1 day").report(), reader.report());
    let search = reader.past("outage", "1d").job("search");
    assert_eq!((search.once, search.missed), (1, 3), "it has only the order from before the outage");
}

#[test]
fn a_worker_without_a_partition_speeds_nothing_up() {
    let two = Reader::told("whole-path", "Give Search a third worker");
    let three = two.choose("workers", "3");
    for time in ["3s", "5s", "7s", "9s", "11s"] {
        assert_eq!(three.until(time).job("search").once, two.until(time).job("search").once, "at {time}");
    }
}

#[test]
fn without_the_filter_counter_sees_the_phone() {
    assert_eq!(Reader::told("filter-drops", "Turn the filter off").choose("filter", "off").job("counter").once, 1);
}

#[test]
fn with_an_id_each_both_jobs_see_every_order() {
    let reader = Reader::told("same-group", "Give Counter an id of its own").choose("group", "counter");
    assert_eq!([reader.job("search").once, reader.job("counter").once], [reader.report().published; 2]);
}

#[test]
fn whichever_limit_of_retention_comes_first_wins() {
    let reader = Reader::told("retention", "Raise the time past the 55 minutes that Counter is away");
    assert_eq!(reader.past("time", "55m").job("counter").missed, 0);

    let reader = Reader::told("retention", "Then pull the size down to 1 MiB").past("time", "55m");
    assert!(reader.choose("size", "1 MiB").job("counter").missed > 0);
}
