//! One sentence under the board: what to do next, or what is wrong.

use queuescope_format::Error;
use yew::prelude::*;

use super::ModelProps;
use super::prose::{explain, prose};
use crate::model::draft::State;
use crate::model::tree::is_within;
use crate::model::{Model, form};

#[component]
pub fn Prompt(ModelProps { model, .. }: &ModelProps) -> Html {
    let (class, words) = match (&model.draft.state, model.connecting_part()) {
        (State::Unreadable(error), _) => {
            let line = error.place.line.as_ref().map_or(1, |line| line.number);
            ("wrong", prose(&format!("Line {line} of the TOML cannot be read. Mend it or undo, and carry on here.")))
        }
        (_, Some(from)) => {
            let name = &model.draft.diagram.parts[from].name;
            ("next", prose(&format!("Now click the part that `{name}` leads to.")))
        }
        (State::Invalid(error), None) if is_shown_in_form(model, error) => {
            ("wrong", prose(&format!("`{}` needs mending, below.", error.path)))
        }
        (State::Invalid(error), None) => ("wrong", explain(error)),
        (State::Runs | State::Unfinished, None) => match next_step(model) {
            Some(step) => ("next", prose(&step)),
            None => ("", prose("Click a part to edit it, or the dot under it to connect it to another.")),
        },
    };
    html! { <p class={classes!("prompt", class)} role="status">{words}</p> }
}

fn is_shown_in_form(model: &Model, error: &Error) -> bool {
    let Some(part) = model.selected_part() else { return false };
    form::of_part(&model.draft.tree, &model.draft.diagram, part).iter().any(|row| is_within(&error.path, &row.path))
}

fn next_step(model: &Model) -> Option<String> {
    let diagram = &model.draft.diagram;
    if model.connecting {
        return Some("Click one part, then the next. Press Connect again when you are done.".into());
    }
    if diagram.parts.is_empty() {
        return Some("Start with a producer, then a broker and a job.".into());
    }
    // A system runs with an unconnected broker, so the other parts are more urgent.
    let missing = diagram.missing_connections();
    let urgent = missing.iter().find(|missing| !diagram.parts[missing.part].kind.takes_writes());
    urgent.or(missing.first()).map(|missing| missing.advice.clone())
}
