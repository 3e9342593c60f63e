//! Says what a run holds, why a message met its fate, and what would change it.

pub mod cast;
mod inspect;
pub mod sentence;
mod story;
pub mod world;

pub use cast::Cast;
pub use inspect::{Inspection, inspect};
pub use sentence::{Sentence, Span, fate_words, later, roughly};
pub use story::{Fix, Step, Story, filter, fixes, lesson, story, usual_fixes};
