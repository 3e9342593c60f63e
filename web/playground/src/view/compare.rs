//! The pinned run against the draft's: what changed, and what came of it.

use std::cmp::Ordering;

use yew::prelude::*;

use super::Props;
use super::prose::explain;
use crate::model::compare::{Comparison, MEASURES, Shift, compare};
use crate::model::{Action, Guest};

#[component]
pub fn Compare(props: &Props) -> Html {
    let model = &props.model;
    let texts = model.pinned.clone().zip(model.draft.good.clone());
    let outcome = use_memo(texts, |texts| texts.as_ref().map(|(pinned, present)| compare(pinned, present)));
    let pin = if outcome.is_some() { "Pin this run instead" } else { "Pin this run" };
    html! {
        <div class="compare">
            {match &*outcome {
                None => html! { <p class="aside">{"Pin this run, then change anything. Both get the same seed, and so the same luck."}</p> },
                Some(Ok(comparison)) => results(comparison),
                Some(Err(error)) => html! { <p class="problem">{explain(error)}</p> },
            }}
            <div class="chips">
                <button class={classes!("chip", outcome.is_none().then_some("solid"))} onclick={props.on(Action::Pin)}>{pin}</button>
                if let Some(Ok(Comparison { pinned, .. })) = &*outcome {
                    <button class="chip" onclick={props.on(Action::Show(Some(Guest::Pinned(pinned.as_str().into()))))}>
                        {"Play pinned run"}
                    </button>
                }
                if outcome.is_some() { <button class="quiet" onclick={props.on(Action::Unpin)}>{"Unpin"}</button> }
            </div>
        </div>
    }
}

fn results(Comparison { seed, changes, jobs, totals, .. }: &Comparison) -> Html {
    let change = |(path, it): &(String, Shift)| html! { <li><code>{path}</code>{" "}{shift(it, "not set")}</li> };
    let measure = |(name, it): (&str, &Shift)| html! { <div><dt>{name}</dt><dd>{shift(it, "–")}</dd></div> };
    let job = |(name, shifts): &(String, Vec<Shift>)| {
        html! {
            <div role="group" aria-label={format!("Outcome for {name}")}>
                <h3>{name}</h3>
                <dl>{MEASURES.into_iter().zip(shifts).map(measure).collect::<Html>()}</dl>
            </div>
        }
    };
    let lead =
        if changes.is_empty() { "Nothing differs from the pinned run yet" } else { "From the pinned run to this one" };
    html! {
        <>
            <p class="aside">{format!("{lead}. Both are on seed {seed}.")}</p>
            <ul class="changes">{changes.iter().map(change).collect::<Html>()}</ul>
            {jobs.iter().map(job).collect::<Html>()}
            <dl class="totals">{totals.iter().map(|(name, it)| measure((name, it))).collect::<Html>()}</dl>
        </>
    }
}

fn shift(Shift { was, now, merit }: &Shift, absent: &str) -> Html {
    let [before, after] = [was, now].map(|side| side.as_deref().unwrap_or(absent));
    let verdict = match merit {
        _ if was == now => return html! { <span class="same">{after}</span> },
        Ordering::Greater => Some("better"),
        Ordering::Less => Some("worse"),
        Ordering::Equal => None,
    };
    html! {
        <span class={classes!("shift", verdict)}>
            {before}{" → "}<b>{after}</b>
            if let Some(verdict) = verdict { {" "}<small>{verdict}</small> }
        </span>
    }
}
