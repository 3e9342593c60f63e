use queuescope_scene::{Position, PreparedRun};
use yew::prelude::*;

use crate::components::track::percent;
use crate::player::{Command, Transport};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub position: Position,
    pub on_command: Callback<Command>,
}

/// A tour's track: a labelled segment for each step, filled as far as the playhead.
#[component]
pub fn Segments(Props { run, position, on_command }: &Props) -> Html {
    let current = run.timeline.step_at(*position);
    let segments = run.timeline.tour.iter().enumerate().map(|(index, step)| {
        let played = position.clamp(&step.span.start, &step.span.end) - step.span.start;
        let filled = percent(played, step.span.end - step.span.start);
        html! { <Segment {run} {index} {filled} is_current={current == Some(index)} {on_command} /> }
    });
    html! { <div class="tour-segments">{for segments}</div> }
}

#[derive(Properties, PartialEq)]
struct SegmentProps {
    run: Same<PreparedRun>,
    index: usize,
    /// A [`percent`].
    filled: AttrValue,
    is_current: bool,
    on_command: Callback<Command>,
}

/// Its label is no tab stop, as Back and Next lead to the same places.
#[component]
fn Segment(SegmentProps { run, index, filled, is_current, on_command }: &SegmentProps) -> Html {
    let index = *index;
    let title = &run.timeline.tour[index].title;
    let onclick = on_command.reform(move |_| Command::Transport(Transport::TourStep(index)));
    html! {
        <div class="tour-segment">
            <svg aria-hidden="true"><rect class="fill-ink" width={filled} height="6" /></svg>
            <button tabindex="-1" title={title.clone()} aria-current={is_current.then_some("step")} {onclick}>
                <b>{index + 1}</b>{" "}{title}
            </button>
        </div>
    }
}
