//! The simulation's tests, as one program so that they link once.

mod assignors;
mod bill;
mod capabilities;
mod clients;
mod events;
mod fifo;
mod filters;
mod groups;
mod harness;
mod jobs;
mod lambda;
mod logs;
mod producers;
mod protocols;
mod pubsub;
mod queues;
mod runs;
mod shares;
mod streams;
mod topics;
mod vectors;
