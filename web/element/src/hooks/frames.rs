use gloo_timers::future::TimeoutFuture;
use yew::prelude::*;

use crate::browser::tasks::{Task, next_frame, now};

/// With reduced motion nothing travels, so a few frames a second are enough.
const SLOW_FRAME_MS: u32 = 120;
/// After a stall the figure carries on from where it was, and does not leap.
const LONGEST_FRAME_MS: f64 = 250.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Nothing is scheduled, so a figure that is not playing costs nothing.
    Stopped,
    EveryFrame,
    Slow,
}

/// Calls `on_frame` at this pace, with the milliseconds since the call before.
#[hook]
pub fn use_frames(pace: Pace, on_frame: Callback<f64>) {
    use_effect_with((pace, on_frame), |(pace, on_frame)| {
        let task = (*pace != Pace::Stopped).then(|| Task::spawn(tick(*pace, on_frame.clone())));
        move || drop(task)
    });
}

async fn tick(pace: Pace, on_frame: Callback<f64>) {
    let mut last = now();
    loop {
        if pace == Pace::Slow {
            TimeoutFuture::new(SLOW_FRAME_MS).await;
        } else {
            next_frame().await;
        }
        let time = now();
        on_frame.emit((time - last).min(LONGEST_FRAME_MS));
        last = time;
    }
}
