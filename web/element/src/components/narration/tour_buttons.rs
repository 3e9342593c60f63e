use yew::prelude::*;

use crate::player::{Command, Transport};

const LEFT: &str = "M2-4.5L-2.5 0 2 4.5";
const RIGHT: &str = "M-2-4.5L2.5 0-2 4.5";

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The index of the tour's current step.
    pub step: usize,
    pub steps: usize,
    pub on_command: Callback<Command>,
}

/// Back and Next. Neither is ever removed or disabled outright, so that it keeps the focus when it is pressed.
#[component]
pub fn TourButtons(Props { step, steps, on_command }: &Props) -> Html {
    let go_to = |step| on_command.reform(move |_: MouseEvent| Command::Transport(Transport::TourStep(step)));
    let is_last = step + 1 == *steps;
    html! {
        <div class="tour-buttons" role="group" aria-label="Guided tour">
            <button class="tour-back" aria-label="Back" aria-disabled={(*step == 0).to_string()}
                onclick={step.checked_sub(1).map(go_to)}>
                {chevron(LEFT)}<span>{"Back"}</span>
            </button>
            <span class="tour-count" aria-hidden="true">{format!("{} of {steps}", step + 1)}</span>
            <button class={classes!("tour-next", is_last.then_some("again"))} onclick={go_to((step + 1) % steps)}>
                if is_last {
                    {"Replay"}
                } else {
                    {"Next"}{chevron(RIGHT)}
                }
            </button>
        </div>
    }
}

fn chevron(path: &'static str) -> Html {
    html! { <svg viewBox="-6 -6 12 12" aria-hidden="true"><path d={path} /></svg> }
}
