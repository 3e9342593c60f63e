//! The drafts that the browser keeps. A saved draft must open in every later release: another form needs another key.
//!
//! | Storage | Key | Holds | Written by |
//! |---|---|---|---|
//! | Shared | `queuescope:drafts:v2:DRAFT:JOURNAL` | A [`Journal`]: versions of the draft | The tab that began it |
//! | Shared | `queuescope:drafts:v2:DRAFT` | A [`Head`]: which version to open | Any tab, as it holds no text |
//! | The tab's | `queuescope:tab:v2` | A [`TabRecord`]: where a reload comes back to | That tab |
//!
//! Nothing is removed but by [`StoreAction::Erase`].

mod storage;
pub mod summary;
mod version_1;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use self::storage::BufferedStorage;
pub use self::storage::{NoStorage, Refusal, Storage};
use super::draft::{Draft, DraftId, History, Journal, JournalId, Place, VersionId};
use super::open::Notice;
use super::screen::SavedScreen;

const DRAFT_PREFIX: &str = "queuescope:drafts:v2:";
const TAB_KEY: &str = "queuescope:tab:v2";

/// One tab's way to the drafts. It keeps no copy of them, since other tabs change them too.
#[derive(Clone)]
pub struct DraftStore {
    shared: BufferedStorage,
    tab: Rc<dyn Storage>,
    /// Tells a view when to read again.
    flushes: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedDraft {
    pub id: DraftId,
    /// At the version that was last on screen.
    pub history: History,
    pub notice: Option<Notice>,
    pub deleted: bool,
    /// The room that its versions take, in characters.
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoreAction {
    /// Only marks the draft.
    Delete(DraftId),
    Undelete(DraftId),
    /// Removes all its versions for good.
    Erase(DraftId),
    /// Another tab may have made room.
    Retry,
}

#[derive(Serialize, Deserialize)]
struct Head {
    version: VersionId,
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<Notice>,
    deleted: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TabRecord {
    #[serde(flatten)]
    tab: SavedTab,
    /// What the shared storage has refused. The tab's has room of its own.
    pending: BTreeMap<String, Rc<str>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedTab {
    pub showing: Option<Showing>,
    pub screen: SavedScreen,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Showing {
    Draft {
        id: DraftId,
        place: Place,
    },
    /// What was opened and not changed, and so is no draft yet.
    Unchanged {
        text: Rc<str>,
        notice: Option<Notice>,
    },
}

impl DraftStore {
    /// All tabs see `shared`. Only this one sees `tab`, before and after a reload.
    pub fn new(shared: Rc<dyn Storage>, tab: Rc<dyn Storage>) -> Self {
        let pending = tab_record(&*tab).pending;
        let mut store = Self { shared: BufferedStorage::new(shared, pending), tab, flushes: 0 };
        store.flush();
        store
    }

    /// The one that was changed last comes first.
    pub fn drafts(&self) -> Vec<SavedDraft> {
        let old = version_1::drafts(&self.shared);
        let keys = self.shared.keys();
        let ids = old.iter().map(version_1::OldDraft::id).chain(keys.iter().filter_map(|key| Some(parse_key(key)?.0)));
        let mut seen = BTreeSet::new();
        let mut drafts: Vec<_> =
            ids.filter(|id| seen.insert(*id)).filter_map(|id| self.read(id, &keys, &old)).collect();
        drafts.sort_by_cached_key(|draft| Reverse(draft.changed()));
        drafts
    }

    pub fn draft(&self, id: DraftId) -> Option<SavedDraft> {
        self.read(id, &self.shared.keys(), &version_1::drafts(&self.shared))
    }

    /// Why some changes are only in this tab.
    pub fn refusal(&self) -> Option<Refusal> {
        self.shared.refusal
    }

    /// The drafts with versions that are only in this tab.
    pub fn unsaved(&self) -> BTreeSet<DraftId> {
        let keys = self.shared.pending.keys().filter_map(|key| parse_key(key));
        keys.filter_map(|(draft, journal)| journal.and(Some(draft))).collect()
    }

    pub fn saved_tab(&self) -> SavedTab {
        tab_record(&*self.tab).tab
    }

    /// A draft that another tab has deleted or erased comes back whole, since it is still being worked on.
    pub(super) fn save(&mut self, draft: &Draft, notice: Option<Notice>) {
        let (history, keys) = (draft.history(), self.shared.keys());
        for (id, journal) in history.journals() {
            let key = journal_key(draft.id, id);
            if history.is_own(id) || !keys.contains(&key) {
                self.shared.set(key, to_json(journal));
            }
        }
        let head = Head { version: history.place().version, notice, deleted: false };
        self.shared.set(head_key(draft.id), to_json(&head));
    }

    pub(super) fn apply(&mut self, action: StoreAction) {
        match action {
            StoreAction::Delete(id) => self.mark(id, true),
            StoreAction::Undelete(id) => self.mark(id, false),
            StoreAction::Erase(id) => {
                for key in self.shared.keys().iter().filter(|key| parse_key(key).is_some_and(|key| key.0 == id)) {
                    self.shared.remove(key);
                }
                version_1::erase(&mut self.shared, id);
            }
            StoreAction::Retry => {}
        }
    }

    /// Writes all that is pending, and then the tab's own record.
    pub(super) fn commit(&mut self, tab: SavedTab) {
        self.flush();
        let record = TabRecord { tab, pending: self.shared.pending.clone() };
        // Without its record a tab reloads to the latest draft, and the page warns of anything that is not in that.
        self.tab.set(TAB_KEY, &to_json(&record)).ok();
    }

    fn flush(&mut self) {
        self.shared.flush();
        self.flushes += 1;
    }

    fn mark(&mut self, id: DraftId, deleted: bool) {
        if let Some(SavedDraft { history, notice, .. }) = self.draft(id) {
            self.shared.set(head_key(id), to_json(&Head { version: history.place().version, notice, deleted }));
        }
    }

    fn read(&self, id: DraftId, keys: &BTreeSet<String>, old: &[version_1::OldDraft]) -> Option<SavedDraft> {
        let (mut journals, mut size) = (BTreeMap::new(), 0);
        if let Some(journal) = old.iter().find(|old| old.id() == id).map(version_1::OldDraft::journal) {
            size += to_json(&journal).len();
            journals.insert(id.first_journal(), Rc::new(journal));
        }
        for key in keys {
            if let Some((draft, Some(journal))) = parse_key(key)
                && draft == id
                && let Some(stored) = self.shared.get(key)
            {
                size += stored.len();
                journals.insert(journal, Rc::new(Journal::from_json(&stored)));
            }
        }
        let mut saved = SavedDraft { id, history: History::of(journals)?, notice: None, deleted: false, size };
        if let Some(head) = self.shared.get(&head_key(id)).and_then(|json| serde_json::from_str::<Head>(&json).ok()) {
            saved.history.go_to(head.version.into());
            (saved.notice, saved.deleted) = (head.notice, head.deleted);
        }
        Some(saved)
    }
}

/// One that holds its drafts in memory.
impl Default for DraftStore {
    fn default() -> Self {
        Self::new(Rc::new(NoStorage), Rc::new(NoStorage))
    }
}

impl PartialEq for DraftStore {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.tab, &other.tab) && self.flushes == other.flushes
    }
}

impl SavedDraft {
    /// The time of its latest version, in milliseconds since 1970, if that is known.
    pub fn changed(&self) -> Option<u64> {
        self.history.journals().flat_map(|(_, journal)| journal.times()).max()?
    }
}

fn tab_record(storage: &dyn Storage) -> TabRecord {
    storage.get(TAB_KEY).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

fn head_key(draft: DraftId) -> String {
    format!("{DRAFT_PREFIX}{}", draft.0)
}

fn journal_key(draft: DraftId, journal: JournalId) -> String {
    format!("{DRAFT_PREFIX}{}:{}", draft.0, journal.0)
}

/// The key of a head names no journal.
fn parse_key(key: &str) -> Option<(DraftId, Option<JournalId>)> {
    let mut numbers = key.strip_prefix(DRAFT_PREFIX)?.split(':').map(|number| number.parse().ok());
    Some((DraftId(numbers.next()??), numbers.next().flatten().map(JournalId)))
}

fn to_json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records of texts and numbers are valid JSON")
}
