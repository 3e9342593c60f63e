//! Every version of a draft, and the place among them that a tab is at.
//!
//! The versions form a tree. Undo goes to the parent, and an edit adds a child, so neither takes anything away.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::journal::{Journal, JournalId, VersionId};

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    journals: BTreeMap<JournalId, Rc<Journal>>,
    /// The journal that takes this tab's edits.
    own: JournalId,
    place: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub version: VersionId,
    /// The versions that were undone, the last one last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    redo: Vec<VersionId>,
}

/// A version, as a list shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DatedVersion {
    pub id: VersionId,
    /// Milliseconds since 1970, if it is known.
    pub time: Option<u64>,
}

impl History {
    pub fn new(own: JournalId, text: &str) -> Self {
        let place = Place { version: VersionId(own, 0), redo: Vec::new() };
        Self { journals: BTreeMap::from([(own, Rc::new(Journal::of([text])))]), own, place }
    }

    /// At its latest version, if it has any. It is only to be read until it is [`continued`](Self::continued).
    pub fn of(journals: BTreeMap<JournalId, Rc<Journal>>) -> Option<Self> {
        let mut history = Self { journals, own: JournalId::default(), place: Place::default() };
        history.place.version = history.versions().first()?.id;
        Some(history)
    }

    /// `own` must be one that no tab has used.
    pub fn continued(self, own: JournalId) -> Self {
        Self { own, ..self }
    }

    pub fn journals(&self) -> impl Iterator<Item = (JournalId, &Journal)> {
        self.journals.iter().map(|(id, journal)| (*id, &**journal))
    }

    pub fn is_own(&self, journal: JournalId) -> bool {
        journal == self.own
    }

    /// The latest first.
    pub fn versions(&self) -> Vec<DatedVersion> {
        let mut versions = Vec::new();
        for (id, journal) in self.journals() {
            let dated = |(index, time)| DatedVersion { id: VersionId(id, index), time };
            versions.extend(journal.times().enumerate().map(dated));
        }
        versions.sort_by_key(|version| Reverse((version.time, version.id)));
        versions
    }

    pub fn text(&self, VersionId(journal, index): VersionId) -> Option<String> {
        self.journals.get(&journal)?.text(index)
    }

    pub fn current_text(&self) -> String {
        self.text(self.place.version).unwrap_or_default()
    }

    pub fn parent(&self, version: VersionId) -> Option<VersionId> {
        self.journals.get(&version.0)?.parent(version).filter(|parent| self.has(*parent))
    }

    /// The current text, then the one that it was made from, and so on for as long as is worth searching.
    pub fn recent_texts(&self) -> impl Iterator<Item = String> {
        const DEPTH: usize = 200;
        let lineage = std::iter::successors(Some(self.place.version), |version| self.parent(*version));
        lineage.take(DEPTH).filter_map(|version| self.text(version))
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Stays where it is if there is no such version.
    pub fn go_to(&mut self, Place { version, mut redo }: Place) {
        if self.has(version) {
            redo.retain(|undone| self.has(*undone));
            self.place = Place { version, redo };
        }
    }

    pub fn can_undo(&self) -> bool {
        self.parent(self.place.version).is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.place.redo.is_empty()
    }

    pub(super) fn undo(&mut self) -> Option<String> {
        let parent = self.parent(self.place.version)?;
        self.place.redo.push(std::mem::replace(&mut self.place.version, parent));
        self.text(parent)
    }

    pub(super) fn redo(&mut self) -> Option<String> {
        self.place.version = self.place.redo.pop()?;
        self.text(self.place.version)
    }

    pub(super) fn add(&mut self, text: &str) {
        let (own, parent) = (self.own, self.place.version);
        let journal = self.own_journal();
        let follows_last = journal.last_index().is_some_and(|last| parent == VersionId(own, last));
        let index = journal.push(text, (!follows_last).then_some(parent));
        self.place = VersionId(own, index).into();
    }

    /// Changes the version that was just added.
    pub(super) fn amend(&mut self, text: &str) {
        self.own_journal().replace_last(text);
    }

    pub(super) fn date(&mut self, now_ms: u64) {
        if let Some(journal) = self.journals.get_mut(&self.own) {
            Rc::make_mut(journal).date(now_ms);
        }
    }

    fn own_journal(&mut self) -> &mut Journal {
        Rc::make_mut(self.journals.entry(self.own).or_default())
    }

    fn has(&self, VersionId(journal, index): VersionId) -> bool {
        self.journals.get(&journal).and_then(|journal| journal.last_index()).is_some_and(|last| index <= last)
    }
}

impl From<VersionId> for Place {
    fn from(version: VersionId) -> Self {
        Self { version, redo: Vec::new() }
    }
}
