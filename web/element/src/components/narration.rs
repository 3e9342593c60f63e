use yew::prelude::*;

use super::liveness;
use super::prose::Prose;
use crate::player::{Command, PlayerView, Transport};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<PlayerView>,
    pub in_use: bool,
    pub on_command: Callback<Command>,
}

/// The sentence under the diagram.
#[component]
pub fn Narration(Props { view, in_use, on_command }: &Props) -> Html {
    let PlayerView { run, narration: sentence, at_question, .. } = &**view;
    let play = on_command.reform(|_| Command::Transport(Transport::Play));
    html! {
        <div class="narration">
            <p>
                <span class="said" aria-live={liveness(*in_use)} aria-atomic="true">
                    if let Some(sentence) = sentence {
                        <Prose run={run.clone()} sentence={sentence.clone()} />
                    }
                </span>
                if *at_question {
                    {" "}<button class="answer" onclick={play}>{"Show me"}</button>
                }
            </p>
            // The longest sentence lies unseen in the same place, so that nothing moves as sentences change.
            <p class="spacer" aria-hidden="true" data-text={run.timeline.longest_narration().to_owned()} />
        </div>
    }
}
