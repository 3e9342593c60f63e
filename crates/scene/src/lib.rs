//! Turns a run into pictures and sentences: a playback clock, a layout, and the shapes at any moment.
//!
//! Nothing here knows of a browser or a file, so the page and the exporters show the same thing.

mod chart;
mod deprecated;
mod draw;
mod explain;
pub mod export;
mod geometry;
mod layout;
mod palette;
mod run;
mod shape;
mod stage;
mod svg_element;
mod text;
mod timeline;

pub use explain::{Explainer, Question};
pub use geometry::{Point, Px, Rect, rect};
pub use palette::{PALETTE, Paint, Swatch, Theme};
pub use run::{History, PreparedRun, RunLoader};
pub use shape::{Action, Anchor, Form, Layer, Part, Scene, Shape, Target};
pub use stage::{LedgerRow, NARROWEST, Stage};
pub use svg_element::{Attribute, Element};
pub use text::Font;
pub use timeline::{Mark, MarkKind, Moment, Narration, Playhead, Position, SqueezedWait, Timeline};

#[allow(deprecated)]
pub use deprecated::{Line, Loading};
