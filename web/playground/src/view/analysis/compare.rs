//! The compare panel: what has changed since a run was pinned, and what came of it.

use yew::prelude::*;

use super::use_task::{Status, use_task};
use crate::model::Action;
use crate::model::compare::{Comparison, Difference, JobComparison, Verdict};
use crate::model::screen::{Preview, ScreenAction};
use crate::view::ModelProps;
use crate::view::prose::explain;
use crate::worker::{CompareTask, Failure, Progress};

#[component]
pub fn ComparePanel(props: &ModelProps) -> Html {
    let task = use_task::<CompareTask>();
    let screen = &props.model.screen;
    let system = screen.system(&props.model.draft);
    let texts = screen.pinned.as_ref().zip(system);
    let request = texts.map(|(pinned, draft)| CompareTask { pinned: pinned.to_string(), draft: draft.to_string() });
    let is_pinned = screen.pinned.is_some();
    let on = |action| props.on(Action::Screen(action));

    use_effect_with(request.clone(), {
        let task = task.clone();
        move |request| match request.clone() {
            None => task.reset(),
            // Most runs are over at once, and a progress bar at each edit would only flicker.
            Some(request) if matches!(task.status(), Status::Idle | Status::Done) => task.start_quietly(request),
            Some(request) => task.start(request),
        }
    });
    let run_again = {
        let task = task.clone();
        move |_| {
            if let Some(request) = request.clone() {
                task.start(request);
            }
        }
    };

    let body = match task.status() {
        _ if !is_pinned => html! {
            <p class="aside">{"Pin this run, then change anything. On one seed, both runs have the same luck."}</p>
        },
        _ if system.is_none() => Html::default(),
        Status::Idle => html! { <p class="aside">{"Running both."}</p> },
        Status::Running(Progress { done: percent, .. }) => html! {
            <div class="search-progress">
                <progress aria-label="Running both" value={percent.to_string()} max="100" />
                <span>{format!("Running both: {percent}%")}</span>
                <button class="chip" onclick={task.on_cancel()}>{"Cancel"}</button>
            </div>
        },
        Status::Cancelled => html! {
            <div class="search-progress">
                <span>{"Cancelled."}</span><button class="chip" onclick={run_again}>{"Run again"}</button>
            </div>
        },
        Status::Failed(Failure::Refused(error)) => html! { <p class="problem">{explain(error)}</p> },
        Status::Failed(failure) => html! { <p class="problem">{failure.to_string()}</p> },
        Status::Done => task.output().map(|comparison| results(comparison)).unwrap_or_default(),
    };
    let play_pinned = screen.pinned.clone().map(|pinned| {
        let onclick = on(ScreenAction::Preview(Some(Preview::Pinned(pinned))));
        html! { <button class="chip" {onclick}>{"Play pinned run"}</button> }
    });
    html! {
        <div class="compare">
            {body}
            <div class="chips">
                <button class={classes!("chip", (!is_pinned).then_some("solid"))} disabled={system.is_none()}
                    onclick={on(ScreenAction::Pin)}>
                    {if is_pinned { "Pin this run instead" } else { "Pin this run" }}
                </button>
                {play_pinned}
                if is_pinned { <button class="quiet" onclick={on(ScreenAction::Unpin)}>{"Unpin"}</button> }
            </div>
        </div>
    }
}

fn results(Comparison { seed, changes, jobs, totals }: &Comparison) -> Html {
    let change = |it: &Difference| html! { <li><code>{&it.label}</code>{" "}{both_values(it, "not set")}</li> };
    let measure = |it: &Difference| html! { <div><dt>{&it.label}</dt><dd>{both_values(it, "–")}</dd></div> };
    let job = |JobComparison { name, measures }: &JobComparison| {
        html! {
            <div role="group" aria-label={format!("Outcome for {name}")}>
                <h3>{name}</h3>
                <dl>{for measures.iter().map(measure)}</dl>
            </div>
        }
    };
    let lead = if changes.is_empty() {
        "Nothing differs from the pinned run yet"
    } else {
        "From the pinned run to your system"
    };
    let luck = match seed {
        Some(seed) => format!("Both are on seed {seed}."),
        None => "Their seeds differ, so chance may account for some of the difference.".into(),
    };
    html! {
        <>
            <p class="aside">{format!("{lead}. {luck}")}</p>
            <ul class="changes">{for changes.iter().map(change)}</ul>
            {for jobs.iter().map(job)}
            <dl class="totals">{for totals.iter().map(measure)}</dl>
        </>
    }
}

/// `absent` stands for the value of a run that has none.
fn both_values(difference: &Difference, absent: &str) -> Html {
    let [pinned, draft] = [&difference.pinned, &difference.draft].map(|value| value.as_deref().unwrap_or(absent));
    if difference.pinned == difference.draft {
        return html! { <span class="same">{draft}</span> };
    }
    let verdict = difference.verdict.map(|verdict| match verdict {
        Verdict::Better => "better",
        Verdict::Worse => "worse",
    });
    html! {
        <span class={classes!("shift", verdict)}>
            {pinned}{" → "}<b>{draft}</b>
            if let Some(verdict) = verdict { {" "}<small>{verdict}</small> }
        </span>
    }
}
