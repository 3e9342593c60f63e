//! Does many things on all cores, or in the browser one after another, and counts them off.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Told the stage of a search, how many of its steps are done and how many it has. Any thread may call it.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// The results are in the order of the items. `on_progress` is told how many are done, starting with 0.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    on_progress: impl Fn(usize) + Sync,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    #[cfg(not(target_arch = "wasm32"))]
    use rayon::prelude::*;
    #[cfg(not(target_arch = "wasm32"))]
    let items = items.par_iter();
    #[cfg(target_arch = "wasm32")]
    let items = items.iter();

    let done = AtomicUsize::new(0);
    on_progress(0);
    let results = items.map(|item| {
        let result = work(item);
        on_progress(done.fetch_add(1, Relaxed) + 1);
        result
    });
    results.collect()
}
