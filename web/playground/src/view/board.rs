//! The parts as buttons, over a drawing of their wires. Unlike the stage, it can show a system that is half built.

use yew::prelude::*;

use super::Props;
use super::icons::glyph;
use crate::browser;
use crate::model::diagram::{Wire, WireKind};
use crate::model::kind::PartKind;
use crate::model::layout::Layout;
use crate::model::tree::is_within;
use crate::model::{Action, wiring};

const LONGEST_ON_ONE_LINE: usize = 11;

#[component]
pub fn Board(props: &Props) -> Html {
    let (model, diagram) = (&props.model, &props.model.draft.diagram);
    let (layout, loose, chosen) = (Layout::new(diagram), diagram.missing_connections(), model.chosen());
    let source = model.source.as_deref().and_then(|path| diagram.at(path));
    use_effect_with((chosen, model.stage_start), |_| browser::centre(".part[aria-pressed=true]"));
    let selects = !model.connecting && source.is_none();

    let part = |&at: &usize| {
        let part = &diagram.parts[at];
        let class = classes!(
            "part",
            part.kind.key(),
            (part.kind == PartKind::Job).then(|| format!("job-{}", diagram.colour(part) + 1)),
            (layout.tight || part.name.len() > LONGEST_ON_ONE_LINE).then_some("long"),
            (!part.enabled).then_some("off"),
            loose.iter().any(|end| end.part == at).then_some("unconnected"),
            model.draft.state.error().is_some_and(|error| is_within(&error.path, &part.path)).then_some("faulty"),
            source.filter(|source| *source != at).map(|source| {
                if wiring::plan(diagram, source, at).is_ok() { "connectable" } else { "unconnectable" }
            }),
        );
        let pressed = if model.connecting || source.is_some() { source } else { chosen } == Some(at);
        let onclick = props.on(Action::ClickPart(part.path.clone())).reform(move |event: MouseEvent| {
            // On a short screen the form would open out of sight. A key press leaves the focus to lead the way.
            if selects && event.detail() > 0 {
                browser::peek(".inspector");
            }
            event
        });
        let port = format!("Connect from {}", part.name);
        html! {
            <div class="place" key={&*part.path}>
                <button {class} aria-pressed={pressed.to_string()} title={part.name.clone()} {onclick}>
                    <b>{&part.name}</b>{" "}
                    <small>{glyph(part.kind)}<span>{if part.enabled { part.kind.short_title() } else { "Off" }}</span></small>
                </button>
                <button class="port" aria-label={port.clone()} title={port} aria-pressed={(source == Some(at)).to_string()}
                    onclick={props.on(Action::ConnectFrom(part.path.clone()))} />
            </div>
        }
    };
    let wire = |wire: &Wire| {
        let class = classes!(
            matches!(wire.kind, WireKind::DeadLetter | WireKind::OnFailure).then_some("dead"),
            [Some(wire.from), Some(wire.to)].contains(&chosen).then_some("near"),
        );
        html! { <path {class} d={layout.curve(wire)} /> }
    };
    let row = |row: &Vec<usize>| html! { <div class="row">{row.iter().map(part).collect::<Html>()}</div> };
    html! {
        <div class={classes!("board", layout.tight.then_some("tight"))} role="group" aria-label="Parts" tabindex="-1">
            <svg width={layout.width.to_string()} height={layout.height.to_string()} aria-hidden="true">
                {diagram.wires.iter().map(wire).collect::<Html>()}
            </svg>
            <div class="rows">{layout.rows.iter().map(row).collect::<Html>()}</div>
        </div>
    }
}
