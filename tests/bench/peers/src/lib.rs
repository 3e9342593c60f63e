//! The settings of `tests/bench/workloads/queue.toml`, and the little that its peers report.

pub const MESSAGES: u32 = 1_000_000;
pub const WORKERS: usize = 4;
pub const CRASH_ONE_IN: u32 = 100;

/// These four are in milliseconds.
pub const EVERY: u64 = 10;
pub const WORK: u64 = 20;
pub const RESTART_AFTER: u64 = 100;
pub const VISIBILITY_TIMEOUT: u64 = 30_000;

/// Takes each message's number of effects.
pub fn report(effects: &[u32]) {
    let once = effects.iter().filter(|count| **count == 1).count();
    let duplicated = effects.iter().filter(|count| **count > 1).count();
    println!(r#"{{"once": {once}, "duplicated": {duplicated}}}"#);
}
