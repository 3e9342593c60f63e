//! What a reader must know of a run that is cut short, or too large to show in full.

use queuescope_core::Stopped;
use queuescope_explain::roughly;
use queuescope_scene::PreparedRun;
use yew::prelude::*;

pub fn view(show: &PreparedRun) -> Html {
    let cut_short = match &show.report.stopped {
        Stopped::Budget { culprit } => {
            let end = roughly(show.report.ended_at.since_start());
            format!("This run cannot end, and was stopped at {end}. {culprit} Set run_for to look at part of it.")
        }
        _ => String::new(),
    };
    let sampled =
        "A run this large plays as snapshots of its counts and levels. Its details are kept only for its start.";
    html! {
        <div role="status">
            <p class="notice cut-short">{(!cut_short.is_empty()).then_some(cut_short)}</p>
            <p class="notice">{show.is_sampled().then_some(sampled)}</p>
        </div>
    }
}
