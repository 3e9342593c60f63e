mod segments;

use queuescope_core::Duration;
use queuescope_explain::later;
use queuescope_scene::{Position, PreparedRun, Px};
use yew::prelude::*;

use super::scrubber_marks::ScrubberMarks;
use super::track::{Track, slider_value};
use crate::player::{Command, Transport};
use crate::same::Same;
use segments::Segments;

/// The slider's resolution. An arrow key moves it by one.
const NOTCHES: u64 = 200;
/// For sizing the label of a squeezed wait, in pixels.
const LETTER_WIDTH: f32 = 7.0;
const LABEL_PADDING: f32 = 14.0;
/// From the middle of the thumb.
const LABEL_OFFSET: f32 = 13.0;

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

/// The timeline: a native slider, over a track that marks what happens or shows the steps of a tour.
#[component]
pub fn Scrubber(Props { run, position, clock, squeezed_wait, on_command }: &Props) -> Html {
    let oninput = use_callback((on_command.clone(), run.clone()), |event: InputEvent, (on_command, run)| {
        let position = run.timeline.position_along(slider_value(&event) as f64 / NOTCHES as f64);
        on_command.emit(Command::Transport(Transport::Scrub(position)));
    });
    let along = run.timeline.how_far_along(*position);
    let notch = (along * NOTCHES as f64).round();
    let place = AttrValue::from(format!("{}%", Px(100.0 * along as f32)));
    let wait = squeezed_wait.map(|wait| wait_label(wait, &place, along as f32));
    let is_tour = !run.timeline.tour.is_empty();
    html! {
        <div class={classes!("slider", "scrubber", is_tour.then_some("with-tour"))}>
            if is_tour {
                <Segments {run} {position} {on_command} />
                <svg class="track" aria-hidden="true">{wait}</svg>
            } else {
                <Track filled={place}><ScrubberMarks {run} />{wait}</Track>
            }
            <input type="range" min="0" max={NOTCHES.to_string()} value={notch.to_string()}
                aria-label="Time" aria-valuetext={clock} {oninput} />
        </div>
    }
}

/// `place` is the thumb's, as a percentage, and `along` the same from 0 to 1.
fn wait_label(wait: Duration, place: &AttrValue, along: f32) -> Html {
    let text = later(wait);
    let width = text.len() as f32 * LETTER_WIDTH + LABEL_PADDING;
    // It lies on the track, on whichever side of the thumb has more room.
    let left = if along < 0.5 { LABEL_OFFSET } else { -LABEL_OFFSET - width };
    html! {
        <svg class="later" x={place}>
            <rect x={Px(left).to_string()} y="-10" width={Px(width).to_string()} height="20" rx="10" />
            <text x={Px(left + width / 2.0).to_string()} y="4">{text}</text>
        </svg>
    }
}
