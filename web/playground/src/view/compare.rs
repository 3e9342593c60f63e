//! The pinned run against the draft's: what changed, and what came of it.

use std::cmp::Ordering;

use queuescope_format::{Error, from_json, to_json};
use wasm_bindgen::prelude::{Closure, JsCast, JsValue};
use yew::prelude::*;

use super::Props;
use super::prose::explain;
use crate::browser;
use crate::model::compare::{Comparison, Difference, MEASURES, Pair};
use crate::model::{Action, Preview};

#[derive(PartialEq)]
enum Status {
    Unpinned,
    /// In hundredths. Runs that are soon over never come to this, so what was on show does not flicker.
    Running(u8),
    Done(Result<Comparison, Error>),
}

#[component]
pub fn Compare(props: &Props) -> Html {
    let model = &props.model;
    let texts = model.pinned.clone().zip(model.draft.last_valid.clone());
    let (status, given_up) = (use_state_eq(|| Status::Unpinned), use_state_eq(|| None));
    let (pinned, cancelled) = (texts.is_some(), texts.is_some() && *given_up == texts);
    use_effect_with(texts.clone().filter(|_| !cancelled), {
        let status = status.setter();
        move |texts| {
            let work = match texts.as_ref().map(|(pinned, present)| Pair::new(pinned, present)) {
                Some(Ok(pair)) => Some(run(pair, status)),
                other => {
                    status.set(other.and_then(Result::err).map_or(Status::Unpinned, |error| Status::Done(Err(error))));
                    None
                }
            };
            move || work.into_iter().for_each(|cancel| cancel())
        }
    });
    let give_up = |texts: Option<_>| {
        let given_up = given_up.setter();
        move |_| given_up.set(texts.clone())
    };
    html! {
        <div class="compare">
            {match &*status {
                _ if cancelled => html! {
                    <div class="search-progress"><span>{"Cancelled."}</span><button class="chip" onclick={give_up(None)}>{"Run again"}</button></div>
                },
                Status::Unpinned => html! { <p class="aside">{"Pin this run, then change anything. Both get the same seed, and so the same luck."}</p> },
                Status::Running(done) => html! {
                    <div class="search-progress">
                        <progress aria-label="Running both" value={done.to_string()} max="100" />
                        <span>{format!("Running both: {done}%")}</span>
                        <button class="chip" onclick={give_up(texts.clone())}>{"Cancel"}</button>
                    </div>
                },
                Status::Done(Ok(comparison)) => results(comparison),
                Status::Done(Err(error)) => html! { <p class="problem">{explain(error)}</p> },
            }}
            <div class="chips">
                <button class={classes!("chip", (!pinned).then_some("solid"))} onclick={props.on(Action::Pin)}>
                    {if pinned { "Pin this run instead" } else { "Pin this run" }}
                </button>
                if let Status::Done(Ok(Comparison { pinned, .. })) = &*status {
                    <button class="chip" onclick={props.on(Action::Preview(Some(Preview::Pinned(pinned.as_str().into()))))}>
                        {"Play pinned run"}
                    </button>
                }
                if pinned { <button class="quiet" onclick={props.on(Action::Unpin)}>{"Unpin"}</button> }
            </div>
        </div>
    }
}

/// Starts both runs, and gives what cancels them.
fn run(pair: Pair, status: UseStateSetter<Status>) -> impl FnOnce() {
    let runs = pair.trees.iter().map(|tree| to_json(tree, false)).collect();
    let tell = Closure::<dyn Fn(JsValue)>::new(move |news: JsValue| {
        status.set(match (news.as_f64(), news.as_string()) {
            (Some(share), _) => Status::Running((100.0 * share) as u8),
            (_, Some(json)) => {
                Status::Done(from_json(&json).map(|both| pair.compare(&both.items()[0], &both.items()[1])))
            }
            _ => Status::Done(Err(Error::new(String::from(news.unchecked_into::<js_sys::Error>().message()), None))),
        })
    });
    let cancel = browser::simulate_all(runs, tell.into_js_value());
    // It throws nothing.
    move || drop(cancel.call0(&JsValue::NULL))
}

fn results(Comparison { seed, changes, jobs, totals, .. }: &Comparison) -> Html {
    let change = |(path, it): &(String, Difference)| html! { <li><code>{path}</code>{" "}{shift(it, "not set")}</li> };
    let measure = |(name, it): (&str, &Difference)| html! { <div><dt>{name}</dt><dd>{shift(it, "–")}</dd></div> };
    let job = |(name, shifts): &(String, Vec<Difference>)| {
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

fn shift(Difference { was, now, merit }: &Difference, absent: &str) -> Html {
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
