//! The Yew components, one to a file. [`App`] owns the model; the others draw it and turn events into its actions.

mod analysis;
mod app;
mod authoring;
mod board;
mod board_part;
mod connections;
mod dialog;
mod editor;
mod events;
mod field;
mod file_chooser;
mod form;
mod gallery;
mod icons;
mod import_dialog;
mod inspector;
mod library;
mod name_field;
mod note_warnings;
mod notices;
mod opened_notice;
mod palette;
mod prompt;
mod prose;
mod saved_drafts;
mod share;
mod share_link;
mod stage;
mod storage_notice;
mod text_box;
mod toolbar;
mod window_events;

use std::rc::Rc;

use yew::prelude::*;

pub use app::{App, AppProps};

use crate::browser;
use crate::model::store::{DraftStore, StoreAction};
use crate::model::{Action, Model};

/// What most components take: the model to draw, and the way to change it.
#[derive(Clone, PartialEq, Properties)]
pub struct ModelProps {
    model: Rc<Model>,
    dispatch: Callback<Action>,
}

impl ModelProps {
    /// A handler, for any type of event, that dispatches this action.
    fn on<Event: 'static>(&self, action: Action) -> Callback<Event> {
        self.dispatch.reform(move |_| action.clone())
    }

    /// For a button that its own action removes: the focus moves on first, so that it is not lost.
    fn on_click_then_focus(&self, action: Action, selector: &'static str) -> Callback<MouseEvent> {
        self.dispatch.reform(move |_| {
            browser::focus(selector);
            action.clone()
        })
    }
}

/// The context that gives the saved drafts, and the way to delete them.
#[derive(Clone, PartialEq)]
struct StoreContext {
    store: DraftStore,
    manage: Callback<StoreAction>,
}

/// The context that says where the worker's script is.
#[derive(Clone, PartialEq)]
struct WorkerUrl(AttrValue);
