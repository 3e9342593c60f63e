//! A sweep's lines over its range, with the safe stretches shaded.
//!
//! Widths are percentages, so the plot fits any page while its text keeps its size.

use queuescope_core::Value;
use yew::prelude::*;

use crate::Parts;

/// In pixels from the top: the highest value, and zero.
const TOP: f64 = 22.0;
const BASE: f64 = 122.0;
/// The least distance between two labels, in percent: enough for "1 min 30 s" on a phone.
const LABEL_GAP: f64 = 30.0;

pub struct Line {
    pub label: &'static str,
    /// Where each point has its height.
    pub path: &'static str,
    pub class: &'static str,
}

/// The axis ends on a round number of one of the `units`, which `words` spells.
pub fn plot(result: &Value, title: &str, lines: &[Line], units: &[f64], words: fn(f64) -> String) -> Html {
    let points = result.part("points").items();
    let stretch = |value: f64| if result.text("scale") == "log" { value.ln() } else { value };
    let places: Vec<_> = points.iter().map(|point| stretch(point.number("value").unwrap_or(0.0))).collect();
    let (first, last) = (places.first().copied().unwrap_or(0.0), places.last().copied().unwrap_or(1.0));
    let xs: Vec<_> = places.iter().map(|place| 2.0 + 96.0 * (place - first) / (last - first)).collect();
    let peak =
        lines.iter().flat_map(|line| points.iter().filter_map(|point| point.number(line.path))).fold(0.0, f64::max);
    let top = round_up(peak, units);
    let y = |height: f64| tenths(BASE - (BASE - TOP) * height / top);

    let safe: Vec<_> = points
        .iter()
        .map(|point| ["duplicated.max", "missed.max"].map(|it| point.number(it)) == [Some(0.0); 2])
        .collect();
    let bands = (0..safe.len()).filter(|nth| safe[*nth] && (*nth == 0 || !safe[nth - 1])).map(|from| {
        let to = from + safe[from..].iter().take_while(|safe| **safe).count() - 1;
        let (x, width) = (percent(xs[from] - 0.4), percent(xs[to] - xs[from] + 0.8));
        html! { <rect class="safe" {x} {width} y={tenths(TOP)} height={tenths(BASE - TOP)} /> }
    });
    let drawn = lines.iter().map(|line| {
        let at = |nth: usize| points[nth].number(line.path).map(|height| (percent(xs[nth]), y(height)));
        let links = (1..points.len()).filter_map(|nth| at(nth - 1).zip(at(nth)));
        html! {
            <g class={line.class}>
                {for links.map(|((x1, y1), (x2, y2))| html! { <line {x1} {y1} {x2} {y2} /> })}
                {for (0..points.len()).filter_map(at).map(|(cx, cy)| html! { <circle {cx} {cy} r="2.5" /> })}
            </g>
        }
    });
    let labels = labelled(&xs, &safe).into_iter().map(|nth| {
        let anchor = if xs[nth] < 12.0 {
            "start"
        } else if xs[nth] > 88.0 {
            "end"
        } else {
            "middle"
        };
        let x = percent(xs[nth]);
        html! {
            <>
                <line class="axis" x1={x.clone()} x2={x.clone()} y1={tenths(BASE)} y2={tenths(BASE + 6.0)} />
                <text {x} y={tenths(BASE + 20.0)} text-anchor={anchor}>{points[nth].text("label")}</text>
            </>
        }
    });
    html! {
        <figure class="plot">
            <figcaption>
                <b>{title}</b>
                {for lines.iter().map(|line| html! { <span class={line.class}>{line.label}</span> })}
                if safe.contains(&true) {
                    <span class="safe">{"Safe"}</span>
                }
            </figcaption>
            <svg width="100%" height="148" role="img" aria-label={format!("{title}. The numbers are in the table below.")}>
                {for bands}
                <line class="grid" x1="0" x2="100%" y1={tenths(TOP)} y2={tenths(TOP)} />
                <line class="axis" x1="0" x2="100%" y1={tenths(BASE)} y2={tenths(BASE)} />
                <text x="0" y={tenths(TOP - 7.0)}>{words(top)}</text>
                {for labels}
                {for drawn}
            </svg>
        </figure>
    }
}

fn tenths(number: f64) -> String {
    let tenths = (number.max(0.0) * 10.0).round() as u64;
    format!("{}.{}", tenths / 10, tenths % 10)
}

fn percent(number: f64) -> String {
    tenths(number) + "%"
}

fn round_up(peak: f64, units: &[f64]) -> f64 {
    let unit = units.iter().copied().rfind(|unit| *unit <= peak).unwrap_or(1.0);
    let rounds = (0..20).flat_map(|power| [1.0, 2.0, 3.0, 5.0].map(|step| step * 10_f64.powi(power) * unit));
    rounds.into_iter().find(|round| *round >= peak).unwrap_or(peak)
}

/// The points that get a label: the edges of safe stretches, then the ends, then whatever else has room.
fn labelled(xs: &[f64], safe: &[bool]) -> Vec<usize> {
    let last = xs.len().saturating_sub(1);
    let edges = (1..last).filter(|nth| safe[*nth] && !(safe[nth - 1] && safe[nth + 1]));
    let mut chosen: Vec<usize> = Vec::new();
    for nth in edges.chain([0, last]).chain(0..last).filter(|nth| *nth < xs.len()) {
        if chosen.iter().all(|other| (xs[*other] - xs[nth]).abs() >= LABEL_GAP) {
            chosen.push(nth);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_safe_edge_is_labelled_before_its_neighbours() {
        let xs = [2.0, 20.0, 60.0, 62.0, 80.0, 98.0];
        assert_eq!(labelled(&xs, &[false, false, false, true, true, true]), [3, 0, 5]);
    }

    #[test]
    fn an_axis_ends_on_a_round_number_of_its_unit() {
        assert_eq!([0.0, 0.4, 7.0, 90_000.0].map(|peak| round_up(peak, &[1.0, 1e3, 6e4])), [1.0, 1.0, 10.0, 120_000.0]);
    }
}
