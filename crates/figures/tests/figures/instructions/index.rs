//! Chapter 1, “Who gets the order?”
