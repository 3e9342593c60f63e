//! The parts as buttons, over a drawing of their wires. Unlike the stage, it can show a system that is half built.

use yew::prelude::*;

use super::ModelProps;
use super::board_part::BoardPart;
use crate::browser::scroll;
use crate::model::board_layout::BoardLayout;
use crate::model::diagram::Wire;

#[component]
pub fn Board(props: &ModelProps) -> Html {
    let model = &props.model;
    let diagram = &model.draft.diagram;
    let layout = BoardLayout::new(diagram);
    let missing = diagram.missing_connections();
    let selected = model.selected_part();

    let board = use_node_ref();
    use_effect_with((board.clone(), selected, model.stage_start), |(board, ..)| {
        if let Some(board) = board.cast() {
            scroll::board_to_selection(&board);
        }
    });

    let part = |&index: &usize| {
        let unconnected = missing.iter().any(|missing| missing.part == index);
        html! {
            <BoardPart key={&*diagram.parts[index].path} shared={props.clone()} {index} {unconnected} tight={layout.tight} />
        }
    };
    let wire = |wire: &Wire| {
        let class = classes!(
            wire.kind.carries_dead_letters().then_some("dead"),
            selected.is_some_and(|part| wire.touches(part)).then_some("near"),
        );
        html! { <path {class} d={layout.curve(wire)} /> }
    };
    let row = |row: &Vec<usize>| html! { <div class="row">{for row.iter().map(part)}</div> };
    html! {
        <div ref={board} class={classes!("board", layout.tight.then_some("tight"))} role="group" aria-label="Parts"
            tabindex="-1">
            <svg width={layout.width.to_string()} height={layout.height.to_string()} aria-hidden="true">
                {for diagram.wires.iter().map(wire)}
            </svg>
            <div class="rows">{for layout.rows.iter().map(row)}</div>
        </div>
    }
}
