//! Chapter 2, “Why did it run twice?”

use crate::reader::Reader;

#[test]
fn a_timeout_longer_than_the_work_sends_one_receipt() {
    let reader = Reader::told("slow-worker", "Drag the timeout past the 8 s that the work takes");
    assert_eq!(reader.below("visibility", "8s").job("receipts").effects, 2);
    for reader in reader.all_past("visibility", "8s") {
        assert_eq!(reader.job("receipts").effects, 1, "{}", reader.moves);
    }
}

#[test]
fn a_batch_of_nine_fits_in_its_lease() {
    let reader = Reader::told("batch-wait", "Lower the batch to nine");
    assert_eq!(reader.job("receipts").effects, 11);
    assert_eq!(reader.choose("batch", "9").job("receipts").once, 10);
}

#[test]
fn a_heartbeat_that_comes_after_the_lease_sends_two_receipts() {
    let reader = Reader::told("heartbeat", "Let the first worker finish, and drag the heartbeat past 10 s");
    let finishing = reader.choose("crash", "finishes");
    assert_eq!(finishing.choose("heartbeat", "10 s").job("watchful-receipts").effects, 1);
    for reader in finishing.all_past("heartbeat", "10s") {
        assert_eq!(reader.job("watchful-receipts").effects, 2, "{}", reader.moves);
    }
}

#[test]
fn a_late_heartbeat_that_the_crash_hides_is_still_called_late() {
    let reader = Reader::of("heartbeat").past("heartbeat", "10s");
    assert_eq!(reader.job("watchful-receipts").effects, 1);
    assert!(reader.closing_sentence().contains("Only the crash prevented a repeat"));
}

#[test]
fn checking_first_holds_with_one_worker() {
    let reader = Reader::told("at-least-once", "Go down to one worker");
    assert!(reader.job("checking-receipts").duplicated > 0);
    let checking = reader.choose("workers", "1").job("checking-receipts");
    assert!(checking.deliveries > 3);
    assert_eq!(checking.once, 3);
}

#[test]
fn a_redrive_before_the_fix_ends_in_the_dead_letters_again() {
    let reader = Reader::told("dead-letters", "Leave the bug there").choose("mended", "still there");
    let receipts = reader.job("receipts");
    assert_eq!((receipts.dead_lettered, receipts.deliveries), (1, 2 + 3 + 3));
}

#[test]
fn the_challenge_needs_a_heartbeat_a_small_batch_and_a_second_receive() {
    let short_timeout = Reader::of("five-receipts").choose("visibility", "10 s");
    let solution = short_timeout.choose("heartbeat", "4 s").choose("batch", "1").choose("receives", "2");
    assert!(solution.run().is_solved());
    assert!(!solution.past("visibility", "12s").run().is_solved());
    for (control, label) in [("heartbeat", "none"), ("batch", "3"), ("receives", "1")] {
        for reader in solution.choose(control, label).positions("visibility") {
            assert!(!reader.run().is_solved(), "{}", reader.moves);
        }
    }
}
