//! Chapter 4, on fanning out a stream.
