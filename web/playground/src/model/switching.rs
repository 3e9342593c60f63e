//! Going from one draft to another. None ever takes the place of another in the store.

use queuescope_core::Time;

use super::draft::{Draft, DraftId, JournalId, VersionId};
use super::import::Import;
use super::open::Opened;
use super::screen::Screen;
use super::store::{DraftStore, SavedDraft, SavedTab, Showing};
use super::{Model, STARTER};

/// A draft that was put aside, with the notice that stood above it.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnDraft {
    pub draft: Draft,
    opened: Option<Opened>,
}

impl Model {
    pub(super) fn load(store: &DraftStore, first_id: u64) -> Self {
        let SavedTab { showing, screen } = store.saved_tab();
        let mut model = Self {
            draft: Draft::with_id(DraftId(first_id), STARTER),
            own_draft: None,
            opened: None,
            selected: None,
            connecting: false,
            connecting_from: None,
            screen: Screen::restore(screen),
            next_id: first_id + 1,
            import: Import::default(),
            refusal: None,
        };
        if let Some(Showing::Draft { id, place }) = &showing
            && let Some(mut saved) = store.draft(*id)
        {
            saved.history.go_to(place.clone());
            model.resume(saved);
        } else if let Some(latest) = store.drafts().into_iter().find(|saved| !saved.deleted) {
            model.resume(latest);
        }
        if let Some(Showing::Unchanged { text, notice }) = showing {
            model.begin(&text, None);
            model.opened = notice.map(|notice| notice.opened(&text));
        }
        model.screen.follow(&model.draft);
        model
    }

    pub(super) fn open(&mut self, opened: Opened) {
        self.begin(&opened.text, opened.playhead);
        self.opened = Some(opened);
        self.import.dialog_open = false;
    }

    pub(super) fn duplicate(&mut self) {
        let text = self.draft.text.to_string();
        self.open(Opened { source: "a copy".into(), text, ..Opened::default() });
        self.draft.keep();
    }

    pub(super) fn resume(&mut self, SavedDraft { id, history, notice, .. }: SavedDraft) {
        if id == self.draft.id {
            return;
        }
        let journal = JournalId(self.new_id());
        self.switch_to(Draft::resume(id, history.continued(journal)), None);
        self.opened = notice.map(|notice| notice.opened(&self.draft.text)).filter(Opened::outlasts_opening);
    }

    pub(super) fn restore(&mut self, saved: SavedDraft, version: VersionId) {
        if let Some(text) = saved.history.text(version) {
            self.resume(saved);
            self.draft.replace(&text);
        }
    }

    pub(super) fn back_to_own_draft(&mut self) {
        if let Some(OwnDraft { draft, opened }) = self.own_draft.take() {
            self.switch_to(draft, None);
            self.opened = opened.filter(Opened::outlasts_opening);
        }
    }

    pub(super) fn dismiss_notice(&mut self) {
        if self.opened.take().is_some() && self.draft.is_kept() {
            self.draft.keep();
        }
    }

    fn begin(&mut self, text: &str, playhead: Option<Time>) {
        let id = DraftId(self.new_id());
        self.switch_to(Draft::with_id(id, text), playhead);
    }

    fn switch_to(&mut self, draft: Draft, playhead: Option<Time>) {
        let previous = OwnDraft { draft: std::mem::replace(&mut self.draft, draft), opened: self.opened.take() };
        if previous.draft.is_kept() {
            self.own_draft = Some(previous);
        }
        self.own_draft.take_if(|own| own.draft.id == self.draft.id);
        self.selected = None;
        self.connecting = false;
        self.connecting_from = None;
        self.screen.open(playhead);
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }
}
