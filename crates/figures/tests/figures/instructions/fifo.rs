//! Chapter 3, on FIFO.

use crate::reader::Reader;

#[test]
fn one_group_is_no_slower_with_one_worker() {
    let reader = Reader::told("fifo-groups", "Go down to one worker");
    assert_eq!(reader.choose("workers", "1").effect_times("serial-saver"), reader.effect_times("serial-saver"));
}

#[test]
fn a_resend_within_five_minutes_is_dropped() {
    let reader = Reader::told("fifo-dedup", "Drag the last resend below 5 min");
    assert_eq!(reader.past("late", "5m").job("receipts").effects, 2);
    for reader in reader.all_below("late", "5m") {
        assert_eq!(reader.job("receipts").effects, 1, "{}", reader.moves);
    }
}

#[test]
fn after_a_crash_before_sending_the_second_delivery_sends_the_only_receipt() {
    let reader = Reader::told("ack-gap", "Have the worker die before sending").choose("crash", "before sending");
    for job in ["plain-receipts", "keyed-receipts"].map(|name| reader.job(name)) {
        assert_eq!((job.deliveries, job.effects), (2, 1));
    }
}

#[test]
fn a_dead_letter_queue_frees_the_group_and_leaves_a_hole() {
    let reader = Reader::told("fifo-poison", "Add a dead-letter queue");
    let saver = reader.choose("dead-letters", "after 2 tries").job("saver");
    assert_eq!((saver.once, saver.dead_lettered), (5, 1));
}

#[test]
fn the_challenge_needs_small_groups_and_an_id_for_each_update() {
    let solutions = Reader::of("seven-updates").solutions();
    assert!(!solutions.is_empty());
    for Reader { moves, .. } in solutions {
        assert!(moves.contains("groups = by project, dedup = update, key = update"), "{moves}");
    }
}
