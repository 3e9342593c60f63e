//! What happens along the way, and a button for each kind of event that this system can have.

use queuescope_core::Value;
use yew::prelude::*;

use super::Props;
use super::form::Form;
use super::icons::{CLOSE, icon_button};
use crate::browser;
use crate::model::draft::State;
use crate::model::events::{VERBS, targets};
use crate::model::{Action, form};

/// A scenario may have thousands, which are for the text to show.
const MAX_SHOWN: usize = 50;

#[component]
pub fn Events(props: &Props) -> Html {
    let draft = &props.model.draft;
    let count = draft.tree.get("event").map_or(&[][..], Value::items).len();
    let event = |index: usize| {
        let (title, rows) = form::of_event(&draft.tree, &draft.diagram, index);
        let remove = props.on(Action::RemoveEvent(index)).reform(|event: MouseEvent| {
            browser::focus(".events h2");
            event
        });
        html! {
            <div class="event" role="group" aria-label={format!("Event {}", index + 1)}>
                <div class="heading">
                    <h3>{title}</h3>
                    {icon_button(format!("Remove event {}", index + 1), CLOSE, remove)}
                </div>
                <Form {rows} shared={props.clone()} />
            </div>
        }
    };
    let possible: Vec<_> = VERBS.into_iter().filter(|(verb, _)| !targets(&draft.diagram, verb).is_empty()).collect();
    let add = |(verb, title): (&'static str, &'static str)| {
        let onclick = props.on(Action::AddEvent(verb));
        html! { <button class="chip add" aria-label={format!("Add event: {title}")} {onclick}>{title}</button> }
    };
    html! {
        <fieldset class="events" aria-label="Events" hidden={possible.is_empty() && count == 0}
            disabled={matches!(draft.state, State::Unreadable(_))}>
            <div class="heading"><h2 tabindex="-1">{"Events"}</h2></div>
            if count > MAX_SHOWN {
                <p class="aside">{format!("These are the last {MOST_SHOWN} of {count}. The TOML has them all.")}</p>
            }
            <div>{(count.saturating_sub(MAX_SHOWN)..count).map(event).collect::<Html>()}</div>
            <div class="chips">{possible.iter().copied().map(add).collect::<Html>()}</div>
        </fieldset>
    }
}
