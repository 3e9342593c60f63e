//! Says that a fix or a swept value went into the draft. It floats, since the button may be anywhere in a long page.

use yew::prelude::*;

use crate::model::Action;
use crate::model::screen::{Applied, ScreenAction};
use crate::view::ModelProps;
use crate::view::icons::{CLOSE, icon_button};

#[component]
pub fn AppliedNotice(props: &ModelProps) -> Html {
    let notice = |applied: &Applied| {
        let lead = if applied.changed_nothing { "Already so: " } else { "Applied: " };
        html! {
            <div class="toast applied">
                <p>
                    <b>{lead}</b>{&applied.label}{"."}
                    if applied.kept_stage_changes {
                        {" Your changes on the stage are now in the draft too."}
                    }
                </p>
                if !applied.changed_nothing {
                    <button class="chip" aria-label="Undo what was applied" onclick={props.on(Action::Undo)}>{"Undo"}</button>
                }
                {icon_button("Dismiss", CLOSE, props.on(Action::Screen(ScreenAction::DismissApplied)))}
            </div>
        }
    };
    html! { <div role="status">{props.model.screen.applied.as_ref().map(notice)}</div> }
}
