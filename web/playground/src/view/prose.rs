//! Help and errors, whose backticks mark code. It all stays text.

use queuescope_format::Error;
use queuescope_format::words::printable;
use yew::prelude::*;

pub fn prose(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| {
        let is_between_backticks = index % 2 == 1;
        if is_between_backticks {
            html! { <code>{piece}</code> }
        } else {
            html! { {piece} }
        }
    };
    printable(text).split('`').enumerate().map(piece).collect()
}

/// The cause as a sentence, then what to try.
pub fn explain(error: &Error) -> Html {
    let mut cause = error.cause.clone();
    if let Some(first_letter) = cause.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    prose(&format!("{cause}. {}", error.suggestion.as_deref().unwrap_or_default()))
}
