//! One filter's answers so far. Producers repeat a few attributes and bodies, so it need evaluate each only once.

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::collections::get_or_grow;

#[derive(Default)]
pub(super) struct FilterCache(RefCell<Vec<Option<bool>>>);

impl FilterCache {
    /// `variant` is from [`Catalog::variant`](crate::catalog::Catalog::variant).
    pub fn admits(&self, variant: usize, evaluate: impl FnOnce() -> bool) -> bool {
        *get_or_grow(&mut self.0.borrow_mut(), variant).get_or_insert_with(evaluate)
    }
}
