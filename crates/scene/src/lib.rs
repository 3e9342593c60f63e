//! Turns a run into pictures and sentences: a playback clock, a layout, and the shapes at any moment.
//!
//! Nothing here knows of a browser or a file, so the page and the exporters show the same thing.

mod cast;
mod chart;
mod clusters;
mod draw;
mod element;
mod explain;
pub mod export;
mod geometry;
mod inspect;
mod layout;
mod palette;
mod reel;
mod sentence;
mod shape;
mod show;
mod stage;
mod story;
mod text;
mod timeline;
mod world;

pub use cast::Cast;
pub use element::Attribute;
pub use explain::{Explainer, Question};
pub use geometry::{Point, Px, Rect, rect};
pub use inspect::{Inspection, inspect};
pub use palette::{PALETTE, Paint, Swatch};
pub use sentence::{Sentence, Span, fate_words, later, roughly};
pub use shape::{Action, Anchor, Form, Layer, Part, Scene, Shape, Target};
pub use show::{Loading, Show};
pub use stage::{LedgerRow, NARROWEST, Stage};
pub use story::{Fix, Step, Story, fixes, lesson, story, usual_fixes};
pub use text::Font;
pub use timeline::{Line, Mark, MarkKind, Moment, Playhead, Position, Timeline};
