//! What an author calls a producer's messages.

use crate::entry::Entry;
use crate::error::Result;
use crate::limits;

/// The singular and the plural.
pub(super) fn read(producer: &Entry<'_>) -> Result<(String, String)> {
    if !producer.has("noun") {
        producer.refuse("plural", "without `noun`")?;
    }
    let word = |key| {
        let word = producer.text(key).trim();
        if (1..=limits::NOUN_LENGTH).contains(&word.chars().count()) {
            return Ok(word.to_owned());
        }
        let predicate = format!("must have from 1 to {} characters", limits::NOUN_LENGTH);
        Err(producer.error(key, &predicate).hint("Write a word or two, such as \"order\"."))
    };
    let noun = word("noun")?;
    let plural = if producer.has("plural") { word("plural")? } else { regular_plural(&noun) };
    Ok((noun, plural))
}

/// By the rules of English. A word in another script is left as it is.
fn regular_plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => format!("{noun}es"),
        _ if noun.contains(|letter: char| letter.is_ascii_alphabetic()) => format!("{noun}s"),
        _ => noun.into(),
    }
}
