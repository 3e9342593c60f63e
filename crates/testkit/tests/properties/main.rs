//! What holds for any scenario, tried on random ones.

mod engine;
mod faults;
mod hunt;
mod layout;
mod legibility;
mod links;
mod scenes;
mod text;
