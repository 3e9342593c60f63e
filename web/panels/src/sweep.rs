//! The sweep panel: a value and its range, then plots, the safe range and the numbers behind them.

use queuescope_core::{Duration, Value};
use queuescope_format::{Setting, figure_from_toml, parse_duration, words};
use yew::prelude::*;

use crate::Parts;
use crate::field::field;
use crate::knobs::{Knob, knobs};
use crate::plot::{Line, plot};
use crate::search::{Status, use_search};

const SUGGESTIONS: &str = "sweep-paths";

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The scenario, as TOML.
    pub text: AttrValue,
    pub on_apply: Callback<Vec<Setting>>,
}

#[component]
pub fn SweepPanel(props: &Props) -> Html {
    let (search, typed) = (use_search(&props.text), use_state(|| None::<Knob>));
    let known =
        use_memo(props.text.clone(), |text| figure_from_toml(text).map_or(Vec::new(), |it| knobs(&it.scenario)));
    let knob = (*typed).clone().or_else(|| known.first().cloned()).unwrap_or_default();
    let edit = |change: fn(Knob, String, &[Knob]) -> Knob| {
        let (typed, knob, known) = (typed.setter(), knob.clone(), known.clone());
        Callback::from(move |text| typed.set(Some(change(knob.clone(), text, &known))))
    };
    let choose =
        edit(|knob, path, known| known.iter().find(|it| it.path == path).cloned().unwrap_or(Knob { path, ..knob }));
    let (start, asked) = (search.start.clone(), knob.clone());
    let onsubmit = Callback::from(move |event: SubmitEvent| {
        event.prevent_default();
        let Knob { path, from, to } = asked.clone();
        start.emit(vec![("path", path), ("from", from), ("to", to)]);
    });
    html! {
        <div class="search">
            <p class="search-lead">{"Vary one value across a range and many seeds, and see where it is safe."}</p>
            <form {onsubmit}>
                {field("Value to vary", &knob.path, Some(SUGGESTIONS), choose)}
                <datalist id={SUGGESTIONS}>{for known.iter().map(|it| html! { <option value={it.path.clone()} /> })}</datalist>
                {field("From", &knob.from, None, edit(|knob, from, _| Knob { from, ..knob }))}
                {field("To", &knob.to, None, edit(|knob, to, _| Knob { to, ..knob }))}
                <button class="search-go">{"Run sweep"}</button>
            </form>
            {search.report(outcome)}
            if let Status::Done(result) = &search.status {
                {plots(result)}
                {numbers(result, &props.on_apply)}
            }
        </div>
    }
}

fn outcome(result: &Value) -> String {
    let [repeats, misses] = ["no_repeats.summary", "no_misses.summary"].map(|path| result.text(path));
    format!("{}: {repeats}; {misses}.", result.text("path"))
}

fn milliseconds(count: f64) -> String {
    words::duration(Duration((count * 1e3) as u64))
}

fn mean(count: f64) -> String {
    let hundredths = (count * 100.0).ceil() as u64;
    match hundredths % 100 {
        0 => words::count(hundredths / 100),
        rest => format!("{}.{rest:02}", words::count(hundredths / 100)),
    }
}

fn plots(result: &Value) -> Html {
    let line = |label, path, class| Line { label, path, class };
    let wrong = [line("Repeats", "duplicated.mean", "first"), line("Misses", "missed.mean", "second")];
    let delay = [line("Median", "delay_ms.p50", "third"), line("99th percentile", "delay_ms.p99", "fourth")];
    let seeds = match result.part("seeds").as_whole() {
        Some(count @ 2..) => format!("Messages gone wrong, mean of {count} seeds"),
        _ => "Messages gone wrong".into(),
    };
    html! {
        <>
            {plot(result, &seeds, &wrong, &[1.0], mean)}
            {plot(result, "Delay from send to effect", &delay, &[1.0, 1e3, 6e4, 3.6e6, 8.64e7], milliseconds)}
        </>
    }
}

fn numbers(result: &Value, on_apply: &Callback<Vec<Setting>>) -> Html {
    let row = |point: &Value| {
        let label = point.text("label");
        // In words where those are exact, as a person would write it.
        let is_exact = parse_duration(&label).is_some_and(|it| point.number("value") == Some(it.0 as f64 / 1e6));
        let value = if is_exact && label.contains(' ') { label.as_str().into() } else { point.part("value").clone() };
        let setting = Setting { path: result.text("path"), value };
        let cell = |path, words: fn(f64) -> String| html! { <td>{point.number(path).map_or("–".into(), words)}</td> };
        html! {
            <tr>
                <th scope="row">
                    if point.get("refused").is_some() {
                        {label}
                    } else {
                        <button type="button" aria-label={format!("Use {label}")} onclick={on_apply.reform(move |_| vec![setting.clone()])}>{label}</button>
                    }
                </th>
                if let Some(cause) = point.get("refused") {
                    <td colspan="4" class="refused">{format!("Refused: {}", cause.as_text())}</td>
                } else {
                    {cell("duplicated.mean", mean)}{cell("missed.mean", mean)}{cell("pending.mean", mean)}{cell("delay_ms.p99", milliseconds)}
                }
            </tr>
        }
    };
    let points = result.part("points").items();
    let headings = ["Value", "Repeats", "Misses", "Pending", "Delay, p99"];
    html! {
        <>
            if points.iter().any(|point| point.part("unfinished").as_whole() > Some(0)) {
                <p class="search-stale">{"Some runs did not end, and count as far as they got."}</p>
            }
            <details>
                <summary>{"The numbers: click a value to use it"}</summary>
                <table>
                    <thead><tr>{for headings.iter().map(|name| html! { <th scope="col">{*name}</th> })}</tr></thead>
                    <tbody>{for points.iter().map(row)}</tbody>
                </table>
            </details>
        </>
    }
}
