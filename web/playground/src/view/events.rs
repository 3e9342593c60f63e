//! What happens along the way, and a button for each kind of event that this system can have.

use yew::prelude::*;

use super::ModelProps;
use super::form::Form;
use super::icons::{CLOSE, icon_button};
use crate::model::Action;
use crate::model::events::Verb;
use crate::model::form::{self, EventForm};
use crate::model::tree::events;

/// A scenario may have thousands, which are for the text to show.
const MAX_SHOWN: usize = 50;

#[component]
pub fn Events(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let count = events(&draft.tree).len();
    let event = |index: usize| {
        let EventForm { title, rows } = form::of_event(&draft.tree, &draft.diagram, index);
        let remove = props.on_click_then_focus(Action::RemoveEvent(index), ".events h2");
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
    let possible: Vec<_> = Verb::ALL.into_iter().filter(|verb| !verb.targets(&draft.diagram).is_empty()).collect();
    let add_button = |verb: &Verb| {
        let onclick = props.on(Action::AddEvent(*verb));
        html! { <button class="chip add" aria-label={format!("Add event: {}", verb.title())} {onclick}>{verb.title()}</button> }
    };
    html! {
        <fieldset class="events" aria-label="Events" hidden={possible.is_empty() && count == 0}
            disabled={draft.state.is_unreadable()}>
            <div class="heading"><h2 tabindex="-1">{"Events"}</h2></div>
            if count > MAX_SHOWN {
                <p class="aside">{format!("These are the last {MAX_SHOWN} of {count}. The TOML has them all.")}</p>
            }
            <div>{for (count.saturating_sub(MAX_SHOWN)..count).map(event)}</div>
            <div class="chips">{for possible.iter().map(add_button)}</div>
        </fieldset>
    }
}
