//! The check panel: findings, each with its witness and its fixes, and what was tried.

use queuescope_core::Value;
use queuescope_format::{Setting, words};
use yew::prelude::*;

use crate::Parts;
use crate::field::field;
use crate::search::{Status, use_search};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The scenario, as TOML.
    pub text: AttrValue,
    /// A check starts by itself whenever this becomes another value.
    #[prop_or_default]
    pub prompt: Option<AttrValue>,
    /// Given a witness, as TOML.
    pub on_play: Callback<String>,
    pub on_apply: Callback<Vec<Setting>>,
}

#[component]
pub fn CheckPanel(props: &Props) -> Html {
    let (search, outage) = (use_search(&props.text), use_state(|| String::from("1h")));
    let typed = (*outage).clone();
    let start = search.start.reform(move |()| vec![("outage", typed.clone())]);
    let onsubmit = start.reform(|event: SubmitEvent| event.prevent_default());
    use_effect_with(props.prompt.clone().filter(|_| !props.text.is_empty()), move |prompt| {
        if prompt.is_some() {
            start.emit(());
        }
    });
    let setter = outage.setter();
    html! {
        <div class="search">
            <p class="search-lead">
                {"A run shows one history. Check looks for the bad ones: it crashes, restarts, slows and fails each job in turn."}
            </p>
            <form {onsubmit}>
                {field("Outage to try", &outage, None, Callback::from(move |text| setter.set(text)))}
                <button class="search-go">{"Run check"}</button>
            </form>
            {search.report(outcome)}
            if let Status::Done(result) = &search.status {
                <ol class="findings">{for result.part("findings").items().iter().map(|it| finding(it, props))}</ol>
                {tried(result)}
            }
        </div>
    }
}

fn outcome(result: &Value) -> String {
    let runs = words::count(result.part("tried").items().iter().filter_map(|it| it.part("runs").as_whole()).sum());
    match result.part("findings").items().len() {
        0 => format!("Nothing was found in {runs} runs. That is no proof."),
        1 => format!("1 finding in {runs} runs."),
        count => format!("{count} findings in {runs} runs."),
    }
}

fn finding(finding: &Value, props: &Props) -> Html {
    let witness = finding.text("witness");
    let fixes = finding.part("fixes").items();
    let deciders: Vec<_> = finding.part("decided_by").items().iter().map(|it| it.text("text")).collect();
    let edits = fixes.iter().filter_map(|fix| {
        let edits: Vec<_> = fix.part("edits").items().iter().map(Value::as_text).collect();
        (!edits.is_empty()).then(|| html! { <li>{format!("For {}: {}.", fix.text("label"), edits.join(". "))}</li> })
    });
    let edits: Vec<_> = edits.collect();
    html! {
        <li class="finding">
            <h3>{finding.text("title")}{" "}<code>{finding.text("cause")}</code></h3>
            <p class="finding-trigger">{finding.text("trigger")}</p>
            <p>{finding.text("explanation")}</p>
            if !deciders.is_empty() {
                <p class="finding-places">{format!("In your files: {}.", deciders.join("; "))}</p>
            }
            if !edits.is_empty() {
                <ul class="finding-edits">{for edits}</ul>
            }
            <div class="finding-actions">
                <button type="button" onclick={props.on_play.reform(move |_| witness.clone())}>{"Play witness"}</button>
                {for fixes.iter().map(|it| fix(it, &props.on_apply))}
                if fixes.is_empty() {
                    <span>{"None of the usual fixes stopped it."}</span>
                }
            </div>
        </li>
    }
}

fn fix(fix: &Value, on_apply: &Callback<Vec<Setting>>) -> Html {
    let Value::Table(entries) = fix.part("set") else { return Html::default() };
    let settings: Vec<_> =
        entries.iter().map(|(path, value)| Setting { path: path.clone(), value: value.clone() }).collect();
    let title = settings.iter().map(Setting::to_string).collect::<Vec<_>>().join("\n");
    html! {
        <button type="button" class="finding-fix" {title} onclick={on_apply.reform(move |_| settings.clone())}>
            {format!("Apply: {}", fix.text("label"))}
        </button>
    }
}

fn tried(result: &Value) -> Html {
    let row = |tried: &Value| {
        let runs = words::count(tried.part("runs").as_whole().unwrap_or(0));
        html! { <tr><th scope="row">{tried.text("description")}</th><td>{runs}</td></tr> }
    };
    let limits: Vec<_> = result.part("limits").items().iter().map(Value::as_text).collect();
    html! {
        <details open={result.part("findings").items().is_empty()}>
            <summary>{"What was tried"}</summary>
            <table>
                <thead><tr><th scope="col">{"Fault"}</th><th scope="col">{"Runs"}</th></tr></thead>
                <tbody>{for result.part("tried").items().iter().map(row)}</tbody>
            </table>
            <p>{limits.join(" ")}</p>
        </details>
    }
}
