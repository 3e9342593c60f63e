//! The front ends, judged by the model that they fill in.

mod front_end;
mod kafka;
mod terraform;
