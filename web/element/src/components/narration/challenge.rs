use queuescope_scene::{ChallengeResult, PreparedRun};
use yew::prelude::*;

use crate::components::liveness;
use crate::components::prose::{Prose, direction};
use crate::same::Same;

const FLAG: &str = "M-3 5V-4.5h7.5L2.5-2l2 2.5H-3";
const TICK: &str = "M-4 .3l2.7 2.7L4-3";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub in_use: bool,
}

/// The figure's goal, if it has one, or what the author says once the run meets it.
#[component]
pub fn Challenge(Props { run, in_use }: &Props) -> Html {
    let Some(ChallengeResult { goal, solved, longest_text }) = &run.challenge else { return Html::default() };
    let (icon, heading, sentence) = match solved {
        Some(solved) => (TICK, "Solved", solved),
        None => (FLAG, "Challenge", goal),
    };
    html! {
        <div class={classes!("challenge", solved.is_some().then_some("solved"))}>
            <svg viewBox="-10 -10 20 20" aria-hidden="true"><circle r="10" /><path d={icon} /></svg>
            <div class="reserved">
                <p dir={direction(sentence.is_right_to_left())} aria-live={liveness(*in_use)} aria-atomic="true">
                    <b class="challenge-state">{heading}{":"}</b>{" "}<Prose {run} sentence={sentence.clone()} />
                </p>
                <p class="spacer" aria-hidden="true" data-text={format!("Challenge: n {longest_text}")} />
            </div>
        </div>
    }
}
