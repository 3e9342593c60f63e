//! What one filter has said so far. Producers repeat a few attributes and bodies, so it need judge each only once.

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::catalog::Catalog;
use crate::collections::get_or_grow;
use crate::{FilterScope, MessageId};

#[derive(Default)]
pub(crate) struct FilterCache(RefCell<Vec<Option<bool>>>);

impl FilterCache {
    pub fn admits(&self, catalog: &Catalog, message: MessageId, scope: FilterScope, judge: &dyn Fn() -> bool) -> bool {
        *get_or_grow(&mut self.0.borrow_mut(), catalog.variant(message, scope)).get_or_insert_with(judge)
    }
}
