//! What a figure observes in the page. `root` is always the element that holds the whole figure.

mod environment;
mod focus;
mod frames;
mod in_use;
mod room;
mod tab;

pub use environment::use_environment;
pub use focus::use_focus_keeper;
pub use frames::{Pace, use_frames};
pub use in_use::use_in_use;
pub use room::use_room;
pub use tab::use_tab;
