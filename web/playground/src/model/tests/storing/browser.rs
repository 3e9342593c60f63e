//! A browser in memory: tabs that share a storage, which can fill up.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use queuescope_format::Setting;

use crate::model::store::{DraftStore, Refusal, Storage, StoreAction};
use crate::model::tab::Tab;
use crate::model::{Action, Model};

const START_MS: u64 = 1_800_000_000_000;

#[derive(Clone, Default)]
pub struct MemoryStorage {
    entries: RefCell<BTreeMap<String, String>>,
    quota: Cell<Option<usize>>,
}

impl MemoryStorage {
    pub fn entries(&self) -> BTreeMap<String, String> {
        self.entries.borrow().clone()
    }

    /// Leaves no room to grow.
    pub fn fill(&self) {
        self.quota.set(Some(size(&self.entries())));
    }

    pub fn free(&self) {
        self.quota.set(None);
    }
}

fn size(entries: &BTreeMap<String, String>) -> usize {
    entries.iter().map(|(key, value)| key.len() + value.len()).sum()
}

impl Storage for MemoryStorage {
    fn keys(&self) -> Vec<String> {
        self.entries.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.entries.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Refusal> {
        let mut entries = self.entries();
        entries.insert(key.into(), value.into());
        if self.quota.get().is_some_and(|quota| size(&entries) > quota) {
            return Err(Refusal::Full);
        }
        self.entries.replace(entries);
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }
}

#[derive(Clone, Default)]
pub struct Browser {
    pub local: Rc<MemoryStorage>,
    /// Each action and each load takes one.
    seconds: Rc<Cell<u64>>,
}

impl Browser {
    pub fn holding<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let browser = Self::default();
        entries.into_iter().for_each(|(key, value)| browser.local.set(key, value).unwrap());
        browser
    }

    pub fn open_tab(&self) -> TestTab {
        self.load(Rc::default())
    }

    fn load(&self, session: Rc<MemoryStorage>) -> TestTab {
        let store = DraftStore::new(self.local.clone(), session.clone());
        let first_id = self.now_ms() - START_MS;
        TestTab { tab: Tab::load(store, first_id), session, browser: self.clone() }
    }

    fn now_ms(&self) -> u64 {
        self.seconds.set(self.seconds.get() + 1);
        START_MS + 1_000 * self.seconds.get()
    }
}

pub struct TestTab {
    tab: Tab,
    pub session: Rc<MemoryStorage>,
    browser: Browser,
}

impl TestTab {
    pub fn act(&mut self, action: Action) -> &mut Self {
        self.tab.dispatch(action, self.browser.now_ms());
        self
    }

    pub fn set(&mut self, settings: &str) -> &mut Self {
        self.act(Action::Set(Setting::parse_all(settings).unwrap()))
    }

    /// In place of the whole text.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.act(Action::Type { text: text.into(), now_ms: self.browser.now_ms() as f64 })
    }

    pub fn manage(&mut self, action: StoreAction) -> &mut Self {
        self.tab.manage(action);
        self
    }

    pub fn reload(&mut self) -> &mut Self {
        *self = self.browser.load(self.session.clone());
        self
    }

    /// As the browser's menu does it: with a copy of the tab's own storage.
    pub fn duplicate(&self) -> Self {
        self.browser.load(Rc::new(MemoryStorage::clone(&self.session)))
    }

    pub fn model(&self) -> &Model {
        &self.tab.model
    }

    pub fn store(&self) -> &DraftStore {
        &self.tab.store
    }

    pub fn text(&self) -> String {
        self.model().text().into()
    }

    /// What each of "Your drafts" opens as.
    pub fn listed_texts(&self) -> Vec<String> {
        self.store().drafts().iter().filter(|saved| !saved.deleted).map(|saved| saved.history.current_text()).collect()
    }

    /// Of all the versions that Open offers, those of deleted drafts too.
    pub fn offered_texts(&self) -> BTreeSet<String> {
        let mut texts = BTreeSet::new();
        for history in self.store().drafts().into_iter().map(|saved| saved.history) {
            texts.extend(history.versions().iter().map(|version| history.text(version.id).unwrap()));
        }
        texts
    }
}
