//! The wasm side of `<queue-scope>`: a player, the Yew view of it, and the handle that the loader drives it by.

mod api;
mod player;
mod style;
mod ticker;
mod view;

pub use api::{Figure, Source};
pub use style::stylesheet;
pub use view::Host;
