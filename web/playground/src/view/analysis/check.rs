//! The check panel: its form, the findings, and what was tried.

use queuescope_check::{CAVEAT, Checked, Finding, Tried};
use queuescope_format::{Setting, words};
use yew::prelude::*;

use super::finding::FindingCard;
use super::search_status::SearchStatus;
use super::text_field::TextField;
use super::use_task::use_task;
use crate::worker::CheckTask;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// As TOML. Empty if nothing runs.
    pub scenario: AttrValue,
    /// The text that was last imported. Each new one is checked without being asked.
    pub imported: Option<AttrValue>,
    /// Given a witness, as TOML.
    pub on_play: Callback<String>,
    pub on_apply: Callback<Vec<Setting>>,
}

#[component]
pub fn CheckPanel(Props { scenario, imported, on_play, on_apply }: &Props) -> Html {
    let task = use_task::<CheckTask>();
    let outage = use_state(|| String::from("1h"));
    let checked_scenario = use_state(AttrValue::default);

    let start = {
        let (task, scenario, outage, checked) =
            (task.clone(), scenario.clone(), outage.clone(), checked_scenario.setter());
        Callback::from(move |()| {
            checked.set(scenario.clone());
            task.start(CheckTask { scenario: scenario.to_string(), outage: outage.to_string() });
        })
    };
    let onsubmit = start.reform(|event: SubmitEvent| event.prevent_default());
    use_effect_with(imported.clone().filter(|_| !scenario.is_empty()), move |imported| {
        if imported.is_some() {
            start.emit(());
        }
    });

    let outage_setter = outage.setter();
    let card = |finding: &Finding| html! { <FindingCard finding={finding.clone()} {on_play} {on_apply} /> };
    html! {
        <div class="search">
            <p class="search-lead">
                {"A run shows one history. Check looks for the bad ones: it crashes, restarts, slows and fails each job in turn."}
            </p>
            <form {onsubmit}>
                <TextField label="Outage to try" value={outage.to_string()} on_input={move |text| outage_setter.set(text)} />
                <button class="search-go">{"Run check"}</button>
            </form>
            <SearchStatus status={task.status().clone()} summary={task.output().map(|checked| summary(checked))}
                stale={*checked_scenario != *scenario} on_cancel={task.on_cancel()} />
            if let Some(checked) = task.output() {
                <ol class="findings">{for checked.findings.iter().map(card)}</ol>
                {what_was_tried(checked)}
            }
        </div>
    }
}

fn summary(checked: &Checked) -> String {
    let runs = words::count(checked.tried.iter().map(|tried| tried.runs as u64).sum());
    match checked.findings.len() {
        0 => format!("Nothing was found in {runs} runs. That is no proof."),
        1 => format!("1 finding in {runs} runs."),
        count => format!("{count} findings in {runs} runs."),
    }
}

fn what_was_tried(checked: &Checked) -> Html {
    let row = |tried: &Tried| {
        html! { <tr><th scope="row">{&tried.description}</th><td>{words::count(tried.runs as u64)}</td></tr> }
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
