use std::rc::Rc;

use queuescope_scene::LedgerRow;
use yew::prelude::*;

const HEADINGS: [&str; 9] =
    ["Job", "Shows", "Owed", "Once", "Repeated", "Missed", "Dead-lettered", "Waiting", "Messages"];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    pub rows: Rc<Vec<LedgerRow>>,
}

/// The ledger up to the playhead, for screen readers only.
#[component]
pub fn LedgerTable(Props { title, rows }: &Props) -> Html {
    html! {
        <div class="unseen">
            <table>
                <caption>{"What became of each job's messages: "}{title}</caption>
                <thead>
                    <tr>{for HEADINGS.map(|heading| html! { <th scope="col">{heading}</th> })}</tr>
                </thead>
                <tbody>{for rows.iter().map(table_row)}</tbody>
            </table>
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
