//! One browser tab: the model, saved after every action so that a reload comes back to the same place.

use std::rc::Rc;

use super::open::{Notice, Opened};
use super::store::{DraftStore, SavedTab, Showing, StoreAction};
use super::{Action, Model, STARTER};

pub struct Tab {
    pub model: Rc<Model>,
    pub store: DraftStore,
}

impl Tab {
    /// Drafts and journals are numbered upwards from `first_id`, which is to be random so that tabs do not collide.
    pub fn load(mut store: DraftStore, first_id: u64) -> Self {
        let model = Rc::new(Model::load(&store, first_id));
        store.commit(model.saved_tab());
        Self { model, store }
    }

    /// Says whether the draft had changes to save. `now_ms` counts from 1970.
    pub fn dispatch(&mut self, action: Action, now_ms: u64) -> bool {
        let model = Rc::make_mut(&mut self.model);
        model.reduce(action);
        let changed = model.needs_saving();
        if changed {
            model.draft.mark_saved(now_ms);
            self.store.save(&model.draft, model.notice());
        }
        self.store.commit(self.model.saved_tab());
        changed
    }

    pub fn manage(&mut self, action: StoreAction) {
        if let StoreAction::Delete(id) | StoreAction::Erase(id) = action {
            Rc::make_mut(&mut self.model).own_draft.take_if(|own| own.draft.id == id);
        }
        self.store.apply(action);
        self.store.commit(self.model.saved_tab());
    }
}

impl Model {
    fn notice(&self) -> Option<Notice> {
        self.opened.as_ref().map(Opened::notice)
    }

    fn saved_tab(&self) -> SavedTab {
        let draft = &self.draft;
        let showing = if draft.is_kept() {
            Some(Showing::Draft { id: draft.id, place: draft.history().place().clone() })
        } else {
            (*draft.text != *STARTER).then(|| Showing::Unchanged { text: draft.text.clone(), notice: self.notice() })
        };
        SavedTab { showing, screen: self.screen.saved() }
    }
}
