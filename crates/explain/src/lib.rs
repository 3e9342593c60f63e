//! Says what a run holds, why a message met its fate, and what would change it.

mod brokers;
mod causes;
mod fact_scope;
mod inspect;
mod lambda;
pub mod narration;
pub mod run_state;
pub mod sentence;
mod story;
pub mod topology;

pub use brokers::sns::filter;
pub use brokers::{Vocabulary, vocabulary};
pub use causes::{lesson, usual_fixes};
pub use inspect::{Inspection, inspect};
pub use sentence::{Sentence, Span, fate_words, later, roughly};
pub use story::{Fix, Step, Story, fixes, story};
pub use topology::Topology;
