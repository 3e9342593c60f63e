//! Help and errors, whose backticks mark code. It all stays text.

use queuescope_format::Error;
use queuescope_format::words::printable;
use yew::prelude::*;

pub fn prose(text: &str) -> Html {
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 1 {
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
    cause.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    prose(&format!("{cause}. {}", error.suggestion.as_deref().unwrap_or_default()))
}
