//! A progress bar on standard error, shown only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// Gives the work a way to report its stage, its steps so far and their number.
pub fn with_bar<T>(work: impl FnOnce(&(dyn Fn(&str, usize, usize) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let result = work(&|stage, done, total| {
        if bar.length() != Some(total as u64) || done == 0 {
            bar.set_message(stage.to_owned());
            bar.set_length(total as u64);
            bar.reset();
        }
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    result
}
