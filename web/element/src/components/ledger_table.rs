use std::rc::Rc;

use queuescope_explain::Noun;
use queuescope_scene::{LedgerRow, PreparedRun};
use yew::prelude::*;

use crate::same::Same;

const HEADINGS: [&str; 8] = ["Job", "Shows", "Owed", "Once", "Repeated", "Missed", "Dead-lettered", "Waiting"];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub rows: Rc<Vec<LedgerRow>>,
}

/// The ledger up to the playhead, and the charts in words, for screen readers only.
#[component]
pub fn LedgerTable(Props { run, rows }: &Props) -> Html {
    let charts = use_memo(run.clone(), |run| run.chart_descriptions().collect::<Vec<_>>());
    let noun = Noun::of(&run.figure.scenario);
    html! {
        <div class="unseen">
            <table>
                <caption>{format!("What became of each job's {}: {}", noun.many, run.figure.title)}</caption>
                <thead>
                    <tr>
                        {for HEADINGS.map(|heading| html! { <th scope="col">{heading}</th> })}
                        <th scope="col">{noun.heading()}</th>
                    </tr>
                </thead>
                <tbody>{for rows.iter().map(table_row)}</tbody>
            </table>
            {for charts.iter().map(|description| html! { <p>{description}</p> })}
        </div>
    }
}

fn table_row(row: &LedgerRow) -> Html {
    let counts = [row.owed, row.once, row.duplicated, row.missed, row.dead_lettered, row.pending];
    html! {
        <tr>
            <th scope="row">{&row.job}</th>
            <td>{&row.effects}</td>
            {for counts.map(|count| html! { <td>{count}</td> })}
            <td>{&row.fates}</td>
        </tr>
    }
}
