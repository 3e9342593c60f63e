//! The simulation's tests, as one program so that they link once.

mod audit;
mod events;
mod fifo;
mod filters;
mod groups;
mod jobs;
mod lambda;
mod logs;
mod producers;
mod properties;
mod queues;
mod runs;
mod story;
mod streams;
mod topics;
mod vectors;
