//! One sentence under the board: what to do next, or what is wrong.

use yew::prelude::*;

use super::Props;
use super::prose::{explain, prose};
use crate::model::draft::State;
use crate::model::form;
use crate::model::tree::is_within;

#[component]
pub fn Prompt(Props { model, .. }: &Props) -> Html {
    let (draft, diagram) = (&model.draft, &model.draft.diagram);
    let source = model.source.as_deref().and_then(|path| diagram.at(path)).map(|at| &diagram.parts[at].name);
    let loose = diagram.missing_connections();
    // What stops the run comes before what only looks forgotten.
    let next = loose.iter().find(|end| !diagram.parts[end.part].kind.takes_writes()).or(loose.first());
    let (class, words) = match (&draft.state, source, next) {
        (State::Unreadable(error), ..) => {
            let line = error.place.line.as_ref().map_or(1, |line| line.number);
            ("wrong", prose(&format!("Line {line} of the TOML cannot be read. Mend it or undo, and carry on here.")))
        }
        (_, Some(source), _) => ("next", prose(&format!("Now click the part that `{source}` leads to."))),
        (State::Invalid(error), ..) => {
            let rows = model.chosen().map(|part| form::of_part(&draft.tree, diagram, part)).unwrap_or_default();
            let is_beside_field = rows.iter().any(|row| is_within(&error.path, &row.path));
            (
                "wrong",
                if is_beside_field {
                    prose(&format!("`{}` needs mending, below.", error.path))
                } else {
                    explain(error)
                },
            )
        }
        _ if model.connecting => {
            ("next", prose("Click one part, then the next. Press Connect again when you are done."))
        }
        (.., Some(end)) => ("next", prose(&end.advice)),
        _ if diagram.parts.is_empty() => ("next", prose("Start with a producer, then a broker and a job.")),
        _ => ("", prose("Click a part to edit it, or the dot under it to connect it to another.")),
    };
    html! { <p class={classes!("prompt", class)} role="status">{words}</p> }
}
