//! Feeds the page's `<queue-scope>`, and says so whenever what it plays is not the draft.

use gloo_timers::callback::Timeout;
use queuescope_core::Time;
use queuescope_format::Setting;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::ModelProps;
use crate::browser::scroll;
use crate::browser::stage::{StageElement, StartAt};
use crate::model::Action;
use crate::model::draft::State;
use crate::model::screen::{Load, Preview, ScreenAction};

/// Typing a number passes through other numbers, which need not be run.
const DEBOUNCE_MS: u32 = 150;

#[component]
pub fn Stage(props: &ModelProps) -> Html {
    let (screen, draft) = (&props.model.screen, &props.model.draft);
    use_stage(screen.load(draft), screen.changes_on_stage(), props.dispatch.reform(Action::Screen));
    use_effect_with(screen.preview.as_ref().and(screen.load(draft)), |preview| {
        if preview.is_some() {
            scroll::to_stage();
        }
    });
    // It stays one when its notice is dismissed, or the stage would move away.
    let is_incident =
        *use_memo(screen.drafts_opened, |_| props.model.opened.as_ref().is_some_and(|opened| opened.answer.is_some()));
    use_effect_with(is_incident.then_some(screen.drafts_opened), |incident| {
        if incident.is_some() {
            scroll::to_top();
        }
    });

    let banner = |words: &'static str, button: Html| html! { <div class="banner"><p>{words}</p>{button}</div> };
    let button = |label: &'static str, action| {
        html! { <button class="chip" onclick={props.on(Action::Screen(action))}>{label}</button> }
    };
    let back = || button("Back to my system", ScreenAction::Preview(None));
    let is_empty = screen.on_stage(draft).is_none();
    let is_changed = !screen.changes_on_stage().is_empty();
    let banner = match &screen.preview {
        _ if is_empty => Html::default(),
        Some(Preview::Witness(_)) if is_changed => {
            banner("You changed this witness. Your system is unchanged.", back())
        }
        Some(Preview::Witness(_)) => banner("This is a witness from the check. Your system is unchanged.", back()),
        Some(Preview::Pinned(_)) if is_changed => banner("You changed this run, so it is not the pinned one.", back()),
        Some(Preview::Pinned(_)) => banner("This is the pinned run. Your system is unchanged.", back()),
        None if draft.state != State::Runs => banner("This is the last version that ran.", Html::default()),
        None if is_changed => banner(
            "Your changes here are checked and shared, but not saved.",
            button("Keep in the draft", ScreenAction::Keep),
        ),
        // The line keeps its room, so that the stage does not jump at each slip in the typing.
        None => html! { <p class="banner live">{"Live. Each edit runs at once."}</p> },
    };
    html! {
        <>
            <div role="status" class={classes!(is_incident.then_some("of-incident"))}>{banner}</div>
            if is_empty {
                <div class="empty-stage">
                    <div aria-hidden="true"><i>{"o1"}</i><i>{"o2"}</i><i /></div>
                    <b>{"Nothing runs yet"}</b>
                    <p>{"Connect a producer to a broker, and the broker to a job. It plays here as you build."}</p>
                </div>
            }
        </>
    }
}

/// Gives the element each new load, with the changes that are known by then.
#[hook]
fn use_stage(load: Option<Load>, changes: &[Setting], on_change: Callback<ScreenAction>) {
    let element = use_memo((), |()| StageElement::find(on_change));
    let shown_start = use_mut_ref(|| None);
    let changes = changes.to_vec();
    use_effect_with(load, move |load| {
        let pending = load.clone().map(|load| {
            let (start_at, delay_ms) = match load.start.at {
                _ if *shown_start.borrow() == Some(load.start) => (StartAt::SamePlace, DEBOUNCE_MS),
                None | Some(Time(0)) => (StartAt::Beginning, 0),
                Some(time) => (StartAt::Paused(time), 0),
            };
            Timeout::new(delay_ms, move || {
                shown_start.replace(Some(load.start));
                spawn_local(async move {
                    if let Some(element) = &*element {
                        element.show(load, changes, start_at).await;
                    }
                });
            })
        });
        move || drop(pending)
    });
}
