//! Fades the shapes that a note is not about.
