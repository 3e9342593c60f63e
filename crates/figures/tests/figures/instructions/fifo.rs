//! Chapter 3, on FIFO.
