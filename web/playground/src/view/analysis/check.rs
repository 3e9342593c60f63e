//! The check panel: its form, the findings, and what was tried.

use std::rc::Rc;

use queuescope_check::{CAVEAT, Checked, Finding, ProvenFix, Tried};
use queuescope_format::words;
use yew::prelude::*;

use super::finding::FindingCard;
use super::search_status::SearchStatus;
use super::text_field::TextField;
use super::use_task::use_task;
use crate::browser::{self, scroll};
use crate::model::screen::{Advice, Preview, ScreenAction};
use crate::view::prose::prose;
use crate::worker::CheckTask;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// As TOML, if it runs.
    pub system: Option<Rc<str>>,
    /// The text that was last imported. Each new one is checked without being asked.
    pub imported: Option<AttrValue>,
    pub dispatch: Callback<ScreenAction>,
}

#[component]
pub fn CheckPanel(Props { system, imported, dispatch }: &Props) -> Html {
    let task = use_task::<CheckTask>();
    let outage = use_state(|| String::from("1h"));
    let checked_system = use_state(|| None::<Rc<str>>);

    let start = {
        let (task, system, outage, checked) = (task.clone(), system.clone(), outage.clone(), checked_system.setter());
        Callback::from(move |()| {
            let Some(text) = &system else { return };
            checked.set(system.clone());
            task.start(CheckTask { scenario: text.to_string(), outage: outage.to_string() });
        })
    };
    let onsubmit = {
        let (start, dispatch) = (start.clone(), dispatch.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            // The stage is to show what is being checked.
            dispatch.emit(ScreenAction::Preview(None));
            start.emit(());
        }
    };
    // An import is checked once, as soon as it runs. So is what a fix leads to, since the other findings may not hold there.
    let is_due = use_mut_ref(|| false);
    use_effect_with(imported.clone(), {
        let is_due = is_due.clone();
        move |imported| *is_due.borrow_mut() = imported.is_some()
    });
    use_effect_with((system.clone(), imported.clone()), {
        let is_due = is_due.clone();
        move |(system, _)| {
            if system.is_some() && is_due.take() {
                start.emit(());
            }
        }
    });

    let is_stale = *checked_system != *system;
    let on_play = dispatch.reform(|witness: String| ScreenAction::Preview(Some(Preview::Witness(witness.into()))));
    let on_apply = dispatch.reform({
        let system = (*checked_system).clone().unwrap_or_default();
        move |ProvenFix { label, settings, .. }| {
            is_due.replace(true);
            // The button that was pressed goes with its finding.
            browser::focus("#run-check");
            scroll::to_stage();
            ScreenAction::Apply(Advice { system: system.clone(), label, settings })
        }
    });
    let outage_setter = outage.setter();
    let card = |finding: &Finding| html! { <FindingCard finding={finding.clone()} {is_stale} on_play={&on_play} on_apply={&on_apply} /> };
    html! {
        <div class="search">
            <p class="search-lead">
                {"A run shows one history. Check looks for the bad ones: it crashes, restarts, slows and fails each job in turn."}
            </p>
            <form {onsubmit}>
                <TextField label="Outage to try" value={outage.to_string()} on_input={move |text| outage_setter.set(text)} />
                <button id="run-check" class="search-go" disabled={system.is_none()}>{"Run check"}</button>
            </form>
            <SearchStatus status={task.status().clone()} summary={task.output().map(|checked| summary(checked))}
                {is_stale} on_cancel={task.on_cancel()} />
            if let Some(checked) = task.output() {
                <ol class="findings">{for checked.findings.iter().map(card)}</ol>
                if !is_stale {
                    {what_was_tried(checked)}
                }
            }
        </div>
    }
}

fn summary(checked: &Checked) -> String {
    let runs = words::count(checked.tried.iter().map(|tried| tried.runs as u64).sum());
    match checked.findings.len() {
        0 if checked.failed_as_written > 0 => format!(
            "Messages that fail in this run: {}. Check does not count a handler's own failures, and found nothing else \
            in {runs} runs.",
            words::count(checked.failed_as_written)
        ),
        0 => format!("Nothing was found in {runs} runs. That is no proof."),
        1 => format!("1 finding in {runs} runs."),
        count => format!("{count} findings in {runs} runs."),
    }
}

fn what_was_tried(checked: &Checked) -> Html {
    let row = |tried: &Tried| {
        html! { <tr><th scope="row">{prose(&tried.description)}</th><td>{words::count(tried.runs as u64)}</td></tr> }
    };
    let limits: Vec<_> = checked.limits.iter().map(String::as_str).chain([CAVEAT]).collect();
    html! {
        <details open={checked.findings.is_empty()}>
            <summary>{"What was tried"}</summary>
            <table>
                <thead><tr><th scope="col">{"Fault"}</th><th scope="col">{"Runs"}</th></tr></thead>
                <tbody>{for checked.tried.iter().map(row)}</tbody>
            </table>
            <p>{limits.join(" ")}</p>
        </details>
    }
}
