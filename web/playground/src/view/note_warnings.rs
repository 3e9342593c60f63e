//! The draft's notes that no reader will see.

use queuescope_format::{Document, Error};
use yew::prelude::*;

use super::ModelProps;
use super::prose::explain;
use crate::model::draft::State;

/// The draft is run to find its end after each edit, so for no longer than a frame or so.
const MOST_STEPS: u64 = 50_000;
const MOST_SHOWN: usize = 3;

#[component]
pub fn NoteWarnings(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let has_notes = draft.state == State::Runs && draft.tree.get("note").is_some();
    let warnings = use_memo(has_notes.then(|| draft.text.clone()), |text| {
        let document = text.as_ref().and_then(|text| Document::parse("", text).ok());
        document.map(|document| document.warnings(MOST_STEPS)).unwrap_or_default()
    });
    let notice = |warning: &Error| {
        let line = warning.place.line.as_ref().map(|line| format!("Line {}: ", line.number));
        html! { <div class="notice"><p><b>{line}</b>{explain(warning)}</p></div> }
    };
    html! {
        <div class="note-warnings" role="status">
            {for warnings.iter().take(MOST_SHOWN).map(notice)}
            if warnings.len() > MOST_SHOWN {
                <p class="notice">{format!("And {} more.", warnings.len() - MOST_SHOWN)}</p>
            }
        </div>
    }
}
