//! Feeds the page's `<queue-scope>`, and says so whenever what it plays is not the draft.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use queuescope_core::Time;
use queuescope_format::Setting;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::ModelProps;
use crate::browser::scroll;
use crate::browser::stage::{StageElement, StartAt};
use crate::model::draft::State;
use crate::model::{Action, Preview, StageStart};

/// Typing a number passes through other numbers, which need not be run.
const DEBOUNCE_MS: u32 = 150;

#[component]
pub fn Stage(props: &ModelProps) -> Html {
    let model = &props.model;
    let stage_changes = use_stage(model.on_stage().cloned(), model.stage_start);
    use_effect_with(model.preview.clone(), |preview| {
        if preview.is_some() {
            scroll::into_view(".stage .banner");
        }
    });

    let banner = |words: &'static str, button: Html| html! { <div class="banner"><p>{words}</p>{button}</div> };
    let button =
        |label: &'static str, action| html! { <button class="chip" onclick={props.on(action)}>{label}</button> };
    let back = || button("Back to my system", Action::Preview(None));
    let is_empty = model.on_stage().is_none();
    let banner = match &model.preview {
        _ if is_empty => Html::default(),
        Some(Preview::Witness(_)) => banner("This is a witness from the check. Your draft is unchanged.", back()),
        Some(Preview::Pinned(_)) => banner("This is the pinned run. Your draft is unchanged.", back()),
        None if model.draft.state != State::Runs => banner("This is the last version that ran.", Html::default()),
        // The line keeps its room, so that the stage does not jump at each slip in the typing.
        None if stage_changes.is_empty() => html! { <p class="banner live">{"Live. Each edit runs at once."}</p> },
        None => {
            let keep = button("Keep in the draft", Action::Set(stage_changes));
            banner("What you did on the stage is not in the draft.", keep)
        }
    };
    html! {
        <>
            <div role="status">{banner}</div>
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

/// Keeps this text on the stage. Gives what the reader has since changed there, by sliders and clicks.
#[hook]
fn use_stage(text: Option<Rc<str>>, start: StageStart) -> Vec<Setting> {
    let changes = use_state_eq(Vec::new);
    let element = use_memo(changes.setter(), |changes| {
        let changes = changes.clone();
        StageElement::find(Callback::from(move |settings| changes.set(settings)))
    });
    let shown_start = use_mut_ref(|| None);

    let changes_setter = changes.setter();
    use_effect_with((text, start), move |(text, _)| {
        changes_setter.set(Vec::new());
        let (start_at, delay_ms) = match start.at {
            _ if *shown_start.borrow() == Some(start) => (StartAt::SamePlace, DEBOUNCE_MS),
            None | Some(Time(0)) => (StartAt::Beginning, 0),
            Some(time) => (StartAt::Paused(time), 0),
        };
        let pending = text.clone().map(|text| {
            Timeout::new(delay_ms, move || {
                shown_start.replace(Some(start));
                spawn_local(async move {
                    if let Some(element) = &*element {
                        element.show(&text, start_at).await;
                    }
                });
            })
        });
        move || drop(pending)
    });
    (*changes).clone()
}
