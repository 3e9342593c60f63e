//! Brings what new variables changed in an import into a draft that has been edited since.
//!
//! It goes by lines, so that the person's comments stay and each new value comes with the comment that cites its source.

use std::ops::Range;

use queuescope_format::Document;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// `edited` and `reimported` were both made from `imported`. Where both changed a line, the edit wins.
pub fn merge(imported: &str, edited: &str, reimported: &str) -> String {
    if edited == imported {
        return reimported.into();
    }
    let [imported, mut merged, reimported] =
        [imported, edited, reimported].map(|text| text.split('\n').collect::<Vec<_>>());
    let places = places_of_unchanged(&imported, &merged);
    let is_readable = |lines: &[&str]| Document::parse("", &lines.join("\n")).is_ok();
    let was_readable = is_readable(&merged);
    // From the end, so that the places of earlier lines stay true.
    for (old, new) in changes(&imported, &reimported).into_iter().rev() {
        let Some(place) = place_of(old, &places) else { continue };
        let candidate = [&merged[..place.start], &reimported[new], &merged[place.end..]].concat();
        // A key that both have added would be there twice.
        if !was_readable || is_readable(&candidate) {
            merged = candidate;
        }
    }
    merged.join("\n")
}

/// For each old line, its index among the new ones if it is still there.
fn places_of_unchanged(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let mut places = vec![None; old.len()];
    for op in capture_diff_slices(Algorithm::Patience, old, new) {
        if matches!(op, DiffOp::Equal { .. }) {
            op.old_range().zip(op.new_range()).for_each(|(old, new)| places[old] = Some(new));
        }
    }
    places
}

/// Ranges of old lines, each with the new lines that take its place. A key whose value changed is a range of its own.
fn changes(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let [old_keys, new_keys] = [old, new].map(|lines| lines.iter().map(|line| key(line)).collect::<Vec<_>>());
    let mut changes = Vec::new();
    for op in capture_diff_slices(Algorithm::Patience, &old_keys, &new_keys) {
        if matches!(op, DiffOp::Equal { .. }) {
            let differing = op.old_range().zip(op.new_range()).filter(|(from, to)| old[*from] != new[*to]);
            changes.extend(differing.map(|(from, to)| (from..from + 1, to..to + 1)));
        } else {
            changes.push((op.old_range(), op.new_range()));
        }
    }
    changes
}

/// The importer writes a value that is left at its default as a comment.
fn key(line: &str) -> &str {
    line.trim_start_matches("# ").split(' ').next().unwrap_or_default()
}

/// Where these lines are now, if they are untouched. An empty range goes by a line next to it.
fn place_of(lines: Range<usize>, places: &[Option<usize>]) -> Option<Range<usize>> {
    let place = |line: usize| *places.get(line)?;
    if lines.is_empty() {
        let after_previous = lines.start.checked_sub(1).and_then(place).map(|previous| previous + 1);
        return after_previous.or(place(lines.start)).map(|at| at..at);
    }
    let start = place(lines.start)?;
    let range = start..start + lines.len();
    lines.map(place).eq(range.clone().map(Some)).then_some(range)
}
