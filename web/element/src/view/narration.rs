//! The sentence under the stage, and sentences in general.

use queuescope_explain::{Sentence, Span};
use queuescope_scene::PreparedRun;
use yew::prelude::*;

use crate::player::{Command, Player, Transport};

pub fn sentence(show: &PreparedRun, sentence: &Sentence) -> Html {
    let spans = sentence.0.iter().map(|span| {
        let text = span.plain(&show.figure.scenario);
        let class = match span {
            Span::Text(_) => return text.into(),
            Span::Job(job) => format!("ink-{}", Paint::Job(show.topology.colour(*job)).swatch().name),
            Span::Message(_) => "message".into(),
        };
        html! { <b {class}>{text}</b> }
    });
    spans.collect()
}

/// Only the figure in use speaks to a screen reader.
pub fn liveness(in_use: bool) -> &'static str {
    if in_use { "polite" } else { "off" }
}

pub fn view(player: &Player, in_use: bool, send: &Callback<Command>) -> Html {
    let (show, playback) = (&*player.show, &player.playback);
    let onclick = send.reform(|_| Command::Transport(Transport::Play));
    html! {
        <div class="narration">
            <p>
                <span class="said" aria-live={liveness(in_use)} aria-atomic="true">
                    {playback.line(&show.timeline).map(|line| sentence(show, &line.sentence))}
                </span>
                if playback.answer(&show.timeline).is_some() {
                    {" "}<button class="answer" {onclick}>{"Show me"}</button>
                }
            </p>
            // The longest sentence holds the room open, so that nothing moves as sentences change.
            <p class="spacer" aria-hidden="true" data-text={show.timeline.longest_line.clone()} />
        </div>
    }
}
