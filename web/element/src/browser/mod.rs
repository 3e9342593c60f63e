//! Small wrappers of browser APIs. Whatever they start, dropping them stops.

pub mod dom;
pub mod observers;
pub mod tasks;
