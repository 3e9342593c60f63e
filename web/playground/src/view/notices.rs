//! What was opened, a draft that is not being saved, and anything that was refused.

use queuescope_format::words::printable;
use queuescope_format::{Error, Location};
use yew::prelude::*;

use super::ModelProps;
use super::icons::{CLOSE, icon_button};
use super::opened_notice::OpenedNotice;
use super::prose::explain;
use super::storage_notice::StorageNotice;
use crate::model::Action;

#[component]
pub fn Notices(shared: &ModelProps) -> Html {
    let toast = |error: &Error| {
        html! {
            <div class="toast">
                <p><b>{file_and_line(&error.place)}</b>{explain(error)}</p>
                {icon_button("Dismiss", CLOSE, shared.on(Action::Dismiss))}
            </div>
        }
    };
    html! {
        <div class="notices">
            <div role="status"><OpenedNotice ..shared.clone() /></div>
            <div role="alert">
                <StorageNotice />
                {shared.model.refusal.as_ref().map(toast)}
            </div>
        </div>
    }
}

fn file_and_line(place: &Location) -> Option<String> {
    let line = place.line.as_ref().map(|line| format!(", line {}", line.number)).unwrap_or_default();
    (!place.file.is_empty()).then(|| format!("{}{line}: ", printable(&place.file)))
}
