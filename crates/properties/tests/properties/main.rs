//! What holds for any scenario, tried on random ones.

mod engine;
mod hunt;
mod layout;
mod links;
mod scenes;
mod text;
