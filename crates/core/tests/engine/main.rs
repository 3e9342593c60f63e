//! The simulation's tests, as one program so that they link once.

mod audit;
mod events;
mod fifo;
mod groups;
mod jobs;
mod logs;
mod properties;
mod queues;
mod runs;
mod story;
mod topics;
mod vectors;
