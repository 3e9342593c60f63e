//! The ledger as a table, for screen readers.

use queuescope_scene::{LedgerRow, PreparedRun};
use yew::prelude::*;

pub const MOST_MESSAGES: usize = 24;

pub fn view(show: &PreparedRun, rows: &[LedgerRow]) -> Html {
    let headings = ["Job", "Shows", "Owed", "Once", "Repeated", "Missed", "Dead-lettered", "Waiting", "Messages"];
    let headings = headings.iter().map(|heading| html! { <th scope="col">{*heading}</th> });
    let rows = rows.iter().map(|LedgerRow { job, cells }| {
        html! { <tr><th scope="row">{job}</th>{cells.iter().map(|cell| html! { <td>{cell}</td> }).collect::<Html>()}</tr> }
    });
    html! {
        <div class="unseen">
            <table>
                <caption>{"What became of each job's messages: "}{&show.figure.title}</caption>
                <thead><tr>{headings.collect::<Html>()}</tr></thead>
                <tbody>{rows.collect::<Html>()}</tbody>
            </table>
        </div>
    }
}
