//! A message's story, drawn as a timeline.
