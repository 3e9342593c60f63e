use yew::prelude::*;

use super::banner::Banner;
use crate::browser::tasks::{Task, next_task};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Does a few milliseconds of the work, and gives its progress from 0 to 1, or `None` if there is none left.
    pub on_slice: Callback<(), Option<f32>>,
    pub on_cancel: Callback<()>,
}

/// Drives a large run for as long as it is mounted, and shows how far that has got.
///
/// The progress is its own state, so that the rest of the figure is not rendered again for each slice.
#[component]
pub fn ProgressBanner(Props { on_slice, on_cancel }: &Props) -> Html {
    let progress = use_state_eq(|| None);
    use_effect_with(on_slice.clone(), {
        let progress = progress.setter();
        move |on_slice| {
            let on_slice = on_slice.clone();
            let task = Task::spawn(async move {
                // It does not stop at `None`, since another run may begin before the banner is taken down.
                loop {
                    next_task().await;
                    progress.set(on_slice.emit(()));
                }
            });
            move || drop(task)
        }
    });

    let text = match *progress {
        Some(share) => format!("Running {}%", (100.0 * share).floor()),
        None => "Running".into(),
    };
    html! {
        <Banner {text} button="Cancel" on_press={on_cancel}>
            <progress aria-label="Running the simulation" value={progress.map(|share| share.to_string())} />
        </Banner>
    }
}
