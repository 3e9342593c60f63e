//! Turns a run into pictures and sentences: a playback clock, a layout, and the shapes at any moment.
//!
//! Nothing here knows of a browser or a file, so the page and the exporters show the same thing.

mod chart;
mod clusters;
mod draw;
mod element;
mod explain;
pub mod export;
mod geometry;
mod layout;
mod palette;
mod reel;
mod shape;
mod show;
mod stage;
mod text;
mod timeline;

pub use element::Attribute;
pub use explain::{Explainer, Question};
pub use geometry::{Point, Px, Rect, rect};
pub use palette::{PALETTE, Paint, Swatch};
pub use shape::{Action, Anchor, Form, Layer, Part, Scene, Shape, Target};
pub use show::{Loading, PreparedRun};
pub use stage::{LedgerRow, NARROWEST, Stage};
pub use text::Font;
pub use timeline::{Line, Mark, MarkKind, Moment, Playhead, Position, Timeline};
