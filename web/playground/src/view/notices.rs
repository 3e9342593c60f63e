//! What was opened, a draft that is not being saved, and anything that was refused.

use queuescope_format::words::printable;
use queuescope_format::{Error, Location};
use yew::prelude::*;

use super::ModelProps;
use super::icons::{CLOSE, icon_button};
use super::opened_notice::OpenedNotice;
use super::prose::explain;
use crate::model::Action;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub shared: ModelProps,
    pub save_failed: bool,
}

#[component]
pub fn Notices(Props { shared, save_failed }: &Props) -> Html {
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
                if *save_failed {
                    <p class="notice problem">
                        {"This browser is not keeping your draft. Download it, or make room by deleting drafts under Open."}
                    </p>
                }
                {shared.model.refusal.as_ref().map(toast)}
            </div>
        </div>
    }
}

fn file_and_line(place: &Location) -> Option<String> {
    let line = place.line.as_ref().map(|line| format!(", line {}", line.number)).unwrap_or_default();
    (!place.file.is_empty()).then(|| format!("{}{line}: ", printable(&place.file)))
}
