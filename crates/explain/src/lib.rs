//! Says what a run holds, why a message met its fate, and what would change it.

mod inspect;
pub mod run_state;
pub mod sentence;
mod story;
pub mod topology;

pub use inspect::{Inspection, inspect};
pub use sentence::{Sentence, Span, fate_words, later, roughly};
pub use story::{Fix, Step, Story, filter, fixes, lesson, story, usual_fixes};
pub use topology::Topology;
