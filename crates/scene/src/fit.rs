//! Chooses what of a figure to show together in the room that there is.
