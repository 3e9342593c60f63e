//! Chapter 2, “Why did it run twice?”
