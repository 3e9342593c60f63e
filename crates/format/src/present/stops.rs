//! The round values at which a slider stops.

use crate::fields::Unit;
use crate::quantity::{DAY, HOUR, MINUTE, SECOND};
use crate::words::one_in;

const FEWEST: usize = 12;
const MOST: usize = 30;

/// Round multiples of a unit: coarse, medium and fine.
type Rungs = [&'static [u16]; 3];

const DECIMAL: Rungs = [&[1, 2, 5], &[1, 2, 3, 5], &[1, 2, 3, 4, 5, 6, 8]];
const SIXTY: Rungs =
    [&[1, 2, 5, 10, 15, 30], &[1, 2, 3, 5, 10, 15, 20, 30, 45], &[1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50]];
const HOURS: Rungs = [&[1, 2, 6, 12], &[1, 2, 3, 6, 12], &[1, 2, 3, 4, 6, 8, 12, 18]];
const DAYS: Rungs = [
    &[1, 2, 7, 30, 90, 365],
    &[1, 2, 4, 7, 14, 30, 60, 90, 180, 365, 730, 1825],
    &[1, 2, 3, 4, 5, 7, 10, 14, 21, 30, 45, 60, 90, 180, 365, 730, 1825],
];
const BINARY: Rungs = [
    &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
    &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
    &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768],
];
/// People think of a chance as "1 in 5", so that is how a rate steps on either scale.
const ODDS: [u16; 21] = [10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 30, 20, 15, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2];

/// From `min` to `max`, both included, in rising order.
pub(super) fn stops(unit: Unit, min: u64, max: u64, log: bool) -> Vec<u64> {
    let between = |floor: u64, rungs: Vec<u64>| {
        let mut stops = vec![min];
        stops.extend(rungs.into_iter().filter(|rung| *rung > min && *rung >= floor && *rung < max));
        stops.push(max);
        stops
    };
    if unit == Unit::Rate {
        let odds = ODDS.iter().map(|odds| one_in((*odds).into())).chain([600_000, 750_000, 900_000]);
        let stops = between(if min == 0 { (max / 50).min(10_000) } else { 0 }, odds.collect());
        if stops.len() >= FEWEST * 2 / 3 {
            return stops;
        }
    } else if log {
        // No ratio leads away from 0, so the climb starts at a thousandth of the range, or at a second if that fits.
        let second = if unit == Unit::Duration && max >= 10 * SECOND { SECOND } else { 0 };
        let floor = if min == 0 { second.max(max / 1_000) } else { 0 };
        let [coarse, medium, fine] = [0, 1, 2].map(|grade| between(floor, ladder(unit, grade)));
        match medium.len() {
            FEWEST..=MOST => return medium,
            ..FEWEST if fine.len() >= FEWEST => return fine,
            ..FEWEST => {}
            _ => return between(floor, coarse.iter().copied().step_by(coarse.len().div_ceil(MOST - 1)).collect()),
        }
    }
    let step = ladder(unit, 0).into_iter().find(|step| (max - min) / step < MOST as u64 - 2).unwrap_or(max);
    between(0, (1..MOST as u64).map(|count| (min / step).saturating_add(count).saturating_mul(step)).collect())
}

/// Every round amount of one grade, in rising order.
fn ladder(unit: Unit, grade: usize) -> Vec<u64> {
    let mut amounts = Vec::new();
    let mut climb = |base: u64, rungs: Rungs| amounts.extend(rungs[grade].iter().map(|rung| base * u64::from(*rung)));
    match unit {
        Unit::Count | Unit::Rate | Unit::Dollars => (0..19).for_each(|power| climb(10u64.pow(power), DECIMAL)),
        Unit::Size => (0..5).for_each(|power| climb(1 << (10 * power), BINARY)),
        Unit::Duration => {
            (0..6).for_each(|power| climb(10u64.pow(power), DECIMAL));
            for (base, rungs) in [(SECOND, SIXTY), (MINUTE, SIXTY), (HOUR, HOURS), (DAY, DAYS)] {
                climb(base, rungs);
            }
        }
    }
    amounts
}
