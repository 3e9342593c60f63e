//! The timeline: a native slider over a track that marks publishes, crashes, losses and squeezed waits.

use queuescope_explain::later;
use queuescope_scene::{MarkKind, Position, Px, Timeline};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Same;
use super::memo::memo;
use crate::player::{Command, Player, Transport};

/// The slider's resolution. An arrow key moves it by one.
const NOTCHES: u64 = 200;

/// Lengths are attributes and not styles, which a strict content security policy would block.
pub fn percent(part: u32, whole: u32) -> String {
    format!("{}%", Px(100.0 * part as f32 / whole.max(1) as f32))
}

/// A slider's rail, filled as far as its thumb, with `extras` drawn on it.
pub fn track(filled: String, extras: Html) -> Html {
    html! {
        <svg class="track" aria-hidden="true">
            <rect class="fill-tray rail" x="-10" y="-3" width="100%" height="6" rx="3" />
            <line class="stroke-ink" x1="-7" x2={filled} stroke-width="6" />
            {extras}
        </svg>
    }
}

pub fn notch(event: &InputEvent) -> u64 {
    event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64
}

pub fn view(player: &Player, clock: &str, send: &Callback<Command>) -> Html {
    let (length, position) = (player.show.timeline.length(), player.playback.position);
    let oninput = send.reform(move |event| {
        Command::Transport(Transport::Scrub((notch(&event) * u64::from(length) / NOTCHES) as Position))
    });
    let value = (u64::from(position) * NOTCHES + u64::from(length) / 2) / u64::from(length.max(1));
    let skipping = player.moment().skipping.map(|wait| {
        let text = later(wait);
        let width = text.len() as i32 * 7 + 14;
        // It slides from right of the thumb to left of it, and so never passes an end of the track.
        let left = -((width as u64 * u64::from(position) / u64::from(length.max(1))) as i32);
        html! {
            <svg class="later" x={percent(position, length)}>
                <rect x={left.to_string()} y="-31" width={width.to_string()} height="20" rx="10" />
                <text x={(left + width / 2).to_string()} y="-17">{text}</text>
            </svg>
        }
    });
    let extras =
        html! { <>{memo(Same(player.show.clone()), |show| marks(&show.0.timeline))}{skipping.unwrap_or_default()}</> };
    html! {
        <div class="slider scrubber">
            {track(percent(position, length), extras)}
            <input type="range" min="0" max={NOTCHES.to_string()} value={value.to_string()}
                aria-label="Time" aria-valuetext={clock.to_owned()} {oninput} />
        </div>
    }
}

fn marks(timeline: &Timeline) -> Html {
    let place = |position| percent(position, timeline.length());
    let squeezes = timeline.squeezes().take(100).map(|(from, to, _)| {
        html! { <line class="squeeze" x1={place(from)} x2={place(to)} /> }
    });
    let marks = timeline.marks.iter().map(|mark| {
        let (class, d) = match mark.kind {
            // By far the commonest, and quicker to lay out without an `svg` of its own.
            MarkKind::Publish => {
                return html! { <circle class="fill-message" cx={place(mark.position)} cy="-16" r="3.5" /> };
            }
            MarkKind::Crash => ("fill-bad", "M0-5l5 5-5 5-5-5z"),
            MarkKind::Loss => ("stroke-bad", "M-3-3l6 6m0-6l-6 6"),
            MarkKind::Repeat => ("stroke-bad", "M-2-3.5v7m4-7v7"),
        };
        html! { <svg class="mark" x={place(mark.position)} y="-16"><path {class} {d} /></svg> }
    });
    squeezes.chain(marks).collect()
}
