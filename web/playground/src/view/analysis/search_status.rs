//! What goes between the form of a check or a sweep and its results: progress, a failure, or the outcome.

use queuescope_format::words;
use yew::prelude::*;

use super::use_task::Status;
use crate::worker::Progress;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub status: Status,
    /// A sentence on the results, if there are any.
    pub summary: Option<String>,
    /// Whether the scenario has changed since the search began.
    pub stale: bool,
    pub on_cancel: Callback<MouseEvent>,
}

#[component]
pub fn SearchStatus(Props { status, summary, stale, on_cancel }: &Props) -> Html {
    let outcome = if *status == Status::Cancelled { Some("Cancelled.") } else { summary.as_deref() };
    html! {
        <>
            if let Status::Running(Progress { stage, done, total }) = status {
                <div class="search-progress">
                    <progress aria-label={stage.clone()} value={done.to_string()} max={total.max(&1).to_string()} />
                    <span>{format!("{stage}: {} of {}", words::count(*done as u64), words::count(*total as u64))}</span>
                    <button type="button" onclick={on_cancel}>{"Cancel"}</button>
                </div>
            }
            if let Status::Failed(failure) = status {
                <p class="search-error" role="alert">{failure.to_string()}</p>
            }
            <p class="search-outcome" role="status">{outcome.unwrap_or_default()}</p>
            if *stale && *status == Status::Done {
                <p class="search-stale">{"The system has changed since. Run it again."}</p>
            }
        </>
    }
}
