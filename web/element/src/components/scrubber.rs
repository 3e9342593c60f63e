use queuescope_core::Duration;
use queuescope_explain::later;
use queuescope_scene::{Position, PreparedRun};
use yew::prelude::*;

use super::scrubber_marks::ScrubberMarks;
use super::track::{Track, percent, slider_value};
use crate::player::{Command, Transport};
use crate::same::Same;

/// The slider's resolution. An arrow key moves it by one.
const NOTCHES: u64 = 200;
/// For sizing the label of a squeezed wait, in pixels.
const LETTER_WIDTH: u64 = 7;
const LABEL_PADDING: u64 = 14;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub position: Position,
    /// The simulated time, in words.
    pub clock: AttrValue,
    /// The length of the long wait that is passing, if one is.
    pub squeezed_wait: Option<Duration>,
    pub on_command: Callback<Command>,
}

/// The timeline: a native slider, over a track that marks what happens.
#[component]
pub fn Scrubber(Props { run, position, clock, squeezed_wait, on_command }: &Props) -> Html {
    let (position, length) = (*position, run.timeline.length());
    let oninput = use_callback((on_command.clone(), length), |event: InputEvent, (on_command, length)| {
        let position = slider_value(&event) * u64::from(*length) / NOTCHES;
        on_command.emit(Command::Transport(Transport::Scrub(position as Position)));
    });
    html! {
        <div class="slider scrubber">
            <Track filled={percent(position, length)}>
                <ScrubberMarks run={run.clone()} />
                if let Some(wait) = squeezed_wait {
                    {wait_label(*wait, position, length)}
                }
            </Track>
            <input type="range" min="0" max={NOTCHES.to_string()} value={nearest_notch(position, length).to_string()}
                aria-label="Time" aria-valuetext={clock} {oninput} />
        </div>
    }
}

/// The slider's value at this position.
pub fn nearest_notch(position: Position, length: Position) -> u64 {
    (u64::from(position) * NOTCHES + u64::from(length) / 2) / u64::from(length.max(1))
}

fn wait_label(wait: Duration, position: Position, length: Position) -> Html {
    let text = later(wait);
    let width = text.len() as u64 * LETTER_WIDTH + LABEL_PADDING;
    // It slides from right of the thumb to left of it, and so never passes an end of the track.
    let left = -((width * u64::from(position) / u64::from(length.max(1))) as i64);
    let middle = left + width as i64 / 2;
    html! {
        <svg class="later" x={percent(position, length)}>
            <rect x={left.to_string()} y="-31" width={width.to_string()} height="20" rx="10" />
            <text x={middle.to_string()} y="-17">{text}</text>
        </svg>
    }
}
