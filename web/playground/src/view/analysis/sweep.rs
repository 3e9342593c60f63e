//! The sweep panel: a value and its range, then plots, the safe range and the numbers behind them.

use queuescope_check::Sweep;
use queuescope_format::Setting;
use yew::prelude::*;

use super::plot::{Measure, Plot};
use super::search_status::SearchStatus;
use super::sweep_table::SweepTable;
use super::text_field::TextField;
use super::use_task::use_task;
use crate::model::sweep_ranges::{SweepRange, suggestions};
use crate::worker::SweepTask;

const SUGGESTIONS_ID: &str = "sweep-paths";

#[derive(PartialEq, Properties)]
pub struct Props {
    /// As TOML. Empty if nothing runs.
    pub scenario: AttrValue,
    pub on_apply: Callback<Vec<Setting>>,
}

#[component]
pub fn SweepPanel(Props { scenario, on_apply }: &Props) -> Html {
    let task = use_task::<SweepTask>();
    let swept_scenario = use_state(AttrValue::default);
    let suggested = use_memo(scenario.clone(), |text| suggestions(text).unwrap_or_default());
    // Until something is typed, the form follows the scenario's first suggestion.
    let typed = use_state(|| None::<SweepRange>);
    let range = typed.as_ref().or(suggested.first()).cloned().unwrap_or_default();

    let set_range = Callback::from(move |range| typed.set(Some(range)));
    let on_path = set_range.reform({
        let (range, suggested) = (range.clone(), suggested.clone());
        move |path: String| match suggested.iter().find(|suggestion| suggestion.path == path) {
            Some(suggestion) => suggestion.clone(),
            None => SweepRange { path, ..range.clone() },
        }
    });
    let on_from = set_range.reform({
        let range = range.clone();
        move |from| SweepRange { from, ..range.clone() }
    });
    let on_to = set_range.reform({
        let range = range.clone();
        move |to| SweepRange { to, ..range.clone() }
    });
    let onsubmit = {
        let (task, scenario, range, swept) = (task.clone(), scenario.clone(), range.clone(), swept_scenario.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            swept.set(scenario.clone());
            let SweepRange { path, from, to } = range.clone();
            task.start(SweepTask { scenario: scenario.to_string(), path, from, to });
        }
    };
    html! {
        <div class="search">
            <p class="search-lead">{"Vary one value across a range and many seeds, and see where it is safe."}</p>
            <form {onsubmit}>
                <TextField label="Value to vary" value={range.path} list={Some(SUGGESTIONS_ID)} on_input={on_path} />
                <datalist id={SUGGESTIONS_ID}>
                    {for suggested.iter().map(|suggestion| html! { <option value={suggestion.path.clone()} /> })}
                </datalist>
                <TextField label="From" value={range.from} on_input={on_from} />
                <TextField label="To" value={range.to} on_input={on_to} />
                <button class="search-go">{"Run sweep"}</button>
            </form>
            <SearchStatus status={task.status().clone()} summary={task.output().map(|sweep| summary(sweep))}
                stale={*swept_scenario != *scenario} on_cancel={task.on_cancel()} />
            if let Some(sweep) = task.output() {
                <Plot sweep={sweep.clone()} measure={Measure::WrongMessages} />
                <Plot sweep={sweep.clone()} measure={Measure::Delay} />
                <SweepTable sweep={sweep.clone()} {on_apply} />
            }
        </div>
    }
}

fn summary(sweep: &Sweep) -> String {
    format!("{}: {}; {}.", sweep.path, sweep.no_repeats.summary, sweep.no_misses.summary)
}
