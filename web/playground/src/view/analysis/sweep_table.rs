//! The numbers behind a sweep's plots. Each value is a button that puts it in the draft.

use std::rc::Rc;

use queuescope_check::{Outcomes, Point, Spread, Sweep};
use queuescope_core::Value;
use queuescope_format::{Setting, parse_duration, words};
use yew::prelude::*;

const HEADINGS: [&str; 5] = ["Value", "Repeats", "Misses", "Pending", "Delay, p99"];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sweep: Rc<Sweep>,
    pub on_apply: Callback<Setting>,
}

#[component]
pub fn SweepTable(Props { sweep, on_apply }: &Props) -> Html {
    let row = |point: &Point| match &point.outcomes {
        Ok(outcomes) => {
            let setting = Setting { path: sweep.path.clone(), value: written_value(point) };
            let onclick = on_apply.reform(move |_| setting.clone());
            html! {
                <tr>
                    <th scope="row">
                        <button type="button" aria-label={format!("Use {}", point.label)} {onclick}>{&point.label}</button>
                    </th>
                    {cells(outcomes)}
                </tr>
            }
        }
        Err(cause) => html! {
            <tr>
                <th scope="row">{&point.label}</th>
                <td colspan="4" class="refused">{format!("Refused: {cause}")}</td>
            </tr>
        },
    };
    let any_unfinished = sweep.points.iter().flat_map(|point| &point.outcomes).any(|outcomes| outcomes.unfinished > 0);
    html! {
        <>
            if any_unfinished {
                <p class="search-stale">{"Some runs did not end, and count as far as they got."}</p>
            }
            <details>
                <summary>{"The numbers: click a value to use it"}</summary>
                <table>
                    <thead><tr>{for HEADINGS.map(|heading| html! { <th scope="col">{heading}</th> })}</tr></thead>
                    <tbody>{for sweep.points.iter().map(row)}</tbody>
                </table>
            </details>
        </>
    }
}

fn cells(outcomes: &Outcomes) -> Html {
    let delay = outcomes.delay.as_ref().map_or_else(|| "–".into(), |delay| words::duration(delay.p99));
    let texts = [mean(&outcomes.duplicated), mean(&outcomes.missed), mean(&outcomes.pending), delay];
    texts.into_iter().map(|text| html! { <td>{text}</td> }).collect()
}

/// Rounded up to hundredths, so that only none at all reads as 0.
fn mean(spread: &Spread) -> String {
    let hundredths = spread.mean_millionths.div_ceil(10_000);
    let whole = words::count(hundredths / 100);
    match hundredths % 100 {
        0 => whole,
        fraction => format!("{whole}.{fraction:02}"),
    }
}

/// A time in words, as a person would write it, if the words are exact. Otherwise the number.
fn written_value(point: &Point) -> Value {
    let has_unit = point.label.contains(' ');
    let is_exact = parse_duration(&point.label).is_some_and(|time| i128::from(time.0) == point.value.millionths);
    if has_unit && is_exact { point.label.as_str().into() } else { Value::Number(point.value) }
}
