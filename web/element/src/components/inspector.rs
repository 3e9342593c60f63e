use queuescope_explain::Inspection;
use queuescope_scene::PreparedRun;
use yew::prelude::*;

use super::prose::Prose;
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub inspection: Same<Inspection>,
}

/// A producer's, broker's or job's settings, and what it holds at the playhead.
#[component]
pub fn Inspector(Props { run, inspection }: &Props) -> Html {
    let settings = inspection.settings.iter().map(|(name, value)| html! { <><dt>{name}</dt><dd>{value}</dd></> });
    let contents = inspection.contents.iter().map(|sentence| {
        html! { <li><Prose run={run.clone()} sentence={sentence.clone()} /></li> }
    });
    html! {
        <div class="details">
            <dl>{for settings}</dl>
            <div>
                <b>{&inspection.heading}</b>
                <ul>{for contents}</ul>
            </div>
        </div>
    }
}
