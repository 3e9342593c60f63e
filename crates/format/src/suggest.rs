//! What a mistyped word was probably meant to be.

use crate::error::quoted;

/// The known word that is most like `typed`, if any is like it at all.
pub fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = fold(typed);
    let mut best = (usize::MAX, None);
    for word in known {
        let folded = fold(word);
        let (distance, shorter) = (edits(&typed, &folded), typed.len().min(folded.len()));
        let score = if distance <= (shorter / 3).max(1) && distance < shorter {
            distance
        } else if shorter >= 3 && typed[..shorter] == folded[..shorter] {
            distance + 100
        } else {
            continue;
        };
        if score < best.0 {
            best = (score, Some(*word));
        }
    }
    best.1
}

/// "Did you mean …?", or else the choices.
pub(crate) fn suggest(typed: &str, known: &[&str]) -> String {
    const SHOWN: usize = 40;
    match closest(typed, known) {
        Some(word) => format!("Did you mean {}?", quoted(word)),
        None if known.is_empty() => "The scenario declares none.".into(),
        None if known.len() > SHOWN => format!("Choose from: {}, …", known[..SHOWN].join(", ")),
        None => format!("Choose from: {}.", known.join(", ")),
    }
}

/// Drops case and punctuation, so that `VisibilityTimeout` is `visibility_timeout`.
pub(crate) fn fold(word: &str) -> Vec<u8> {
    word.bytes().filter(|byte| !b"-_. ".contains(byte)).take(64).map(|byte| byte.to_ascii_lowercase()).collect()
}

/// Letters to add, drop, change or swap.
fn edits(from: &[u8], to: &[u8]) -> usize {
    let width = to.len() + 1;
    let mut cost = vec![0; (from.len() + 1) * width];
    for at in 0..cost.len() {
        let (row, column) = (at / width, at % width);
        if row == 0 || column == 0 {
            cost[at] = row + column;
            continue;
        }
        let changed = cost[at - width - 1] + usize::from(from[row - 1] != to[column - 1]);
        cost[at] = changed.min(cost[at - 1] + 1).min(cost[at - width] + 1);
        if row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1] {
            cost[at] = cost[at].min(cost[at - 2 * width - 2] + 1);
        }
    }
    cost[cost.len() - 1]
}
