//! Does many things on all cores, or in the browser one after another, and counts them off.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Told the stage of a search, how many of its steps are done and how many it has.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

pub(crate) fn each<T: Sync, R: Send>(
    stage: &str,
    items: &[T],
    progress: Progress,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    #[cfg(not(target_arch = "wasm32"))]
    use rayon::prelude::*;
    #[cfg(not(target_arch = "wasm32"))]
    let all = items.par_iter();
    #[cfg(target_arch = "wasm32")]
    let all = items.iter();

    let done = AtomicUsize::new(0);
    progress(stage, 0, items.len());
    let counted = all.map(|item| {
        let result = work(item);
        progress(stage, done.fetch_add(1, Relaxed) + 1, items.len());
        result
    });
    counted.collect()
}
