//! A true time axis with round ticks, for charts and stories.
