//! The wasm behind `<queue-scope>` and `simulate()`.
//!
//! `js/queuescope.js` defines the element and loads this bundle. From there, changes flow one way:
//!
//! ```text
//! the page's script → FigureHandle ─┐
//!                                   ├→ Controller → Player → PlayerView → components
//!             the reader's commands ┘        └→ Host: `ready`, events, and what survives a trap
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `boundary` | All that JavaScript calls, and the types that cross |
//! | `opening` | From a figure's name, a file or a link to a `Player` |
//! | `player` | Everything that a reader can do to a figure. It knows no browser, and is tested natively |
//! | `controller` | Owns one figure's player, has it drawn after each change, and keeps the element informed |
//! | `components`, `hooks` | The Yew view, and what it observes in the page |
//! | `share` | Snippets, pictures and the clipboard, for the Share dialog |
//! | `browser`, `styles`, `same` | Small wrappers of browser APIs, the style sheet, and props that compare by identity |

mod boundary;
mod browser;
mod components;
mod controller;
mod hooks;
mod opening;
mod player;
mod same;
mod share;
mod styles;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

pub use boundary::{FigureHandle, Host, Simulation, on_panic};
