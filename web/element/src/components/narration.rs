mod challenge;
mod tour_buttons;

use queuescope_explain::Sentence;
use queuescope_scene::PreparedRun;
use yew::prelude::*;

pub use challenge::Challenge;
pub use tour_buttons::TourButtons;

use super::liveness;
use super::prose::{Prose, direction};
use crate::player::{Command, PlayerView, Transport};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<PlayerView>,
    pub in_use: bool,
    pub on_command: Callback<Command>,
}

/// The sentence about what is shown and, in a tour, the way to the other steps.
#[component]
pub fn Narration(Props { view, in_use, on_command }: &Props) -> Html {
    let PlayerView { run, narration, at_question, position, .. } = &**view;
    let step = run.timeline.step_at(*position);
    html! { <Card {run} sentence={narration.clone()} {at_question} {step} {in_use} {on_command} /> }
}

#[derive(Properties, PartialEq)]
struct CardProps {
    run: Same<PreparedRun>,
    sentence: Option<Sentence>,
    at_question: bool,
    /// An index into the tour, if there is one.
    step: Option<usize>,
    in_use: bool,
    on_command: Callback<Command>,
}

/// The view changes in every frame, but this only with the sentence.
#[component]
fn Card(CardProps { run, sentence, at_question, step, in_use, on_command }: &CardProps) -> Html {
    let tour = &run.timeline.tour;
    let play = on_command.reform(|_| Command::Transport(Transport::Play));
    let spacers = run.timeline.longest_narrations().iter().map(|text| {
        html! { <p class="spacer" aria-hidden="true" data-text={text.clone()} /> }
    });
    html! {
        <div class={classes!("narration", step.map(|_| "with-tour"))}>
            if let Some(step) = *step {
                <div class="tour-head" aria-hidden="true">
                    <span>{"Guided tour"}</span>
                    <b>{format!("{} of {}", step + 1, tour.len())}</b>
                </div>
                <span class="unseen" aria-live={liveness(*in_use)} aria-atomic="true">
                    {format!("Guided tour, step {} of {}: {}.", step + 1, tour.len(), tour[step].title)}
                </span>
            }
            <div class="reserved">
                <p dir={direction(sentence.as_ref().is_some_and(Sentence::is_right_to_left))}>
                    <span class="said" aria-live={liveness(*in_use)} aria-atomic="true">
                        if let Some(sentence) = sentence {
                            <Prose {run} sentence={sentence.clone()} />
                        }
                    </span>
                    if *at_question {
                        {" "}<button class="answer" onclick={play}>{"Show me"}</button>
                    }
                </p>
                {for spacers}
            </div>
            if let Some(step) = *step {
                <TourButtons {step} steps={tour.len()} {on_command} />
            }
        </div>
    }
}
