//! What a mistyped word was probably meant to be.

use crate::error::quoted;

/// The known word that is most like `typed`, if any is like it at all.
pub fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = fold(typed);
    let scored = known.iter().filter_map(|word| Some((likeness(&typed, &fold(word))?, *word)));
    scored.min_by_key(|(likeness, _)| *likeness).map(|(_, word)| word)
}

/// With the edit distance. The closest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Mistyped(usize),
    /// One word starts with the other.
    Abbreviated(usize),
}

fn likeness(typed: &str, word: &str) -> Option<Likeness> {
    let distance = strsim::osa_distance(typed, word);
    let shorter = typed.chars().count().min(word.chars().count());
    if distance <= (shorter / 3).max(1) && distance < shorter {
        Some(Likeness::Mistyped(distance))
    } else if shorter >= 3 && (typed.starts_with(word) || word.starts_with(typed)) {
        Some(Likeness::Abbreviated(distance))
    } else {
        None
    }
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
pub(crate) fn fold(word: &str) -> String {
    // An edit distance costs the product of the lengths.
    const LONGEST: usize = 64;
    let letters = word.chars().filter(|character| !matches!(character, '-' | '_' | '.' | ' '));
    letters.take(LONGEST).map(|letter| letter.to_ascii_lowercase()).collect()
}
