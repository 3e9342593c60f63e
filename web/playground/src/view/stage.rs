//! Feeds the page's `<queue-scope>`, and says so whenever what it plays is not the draft.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use queuescope_format::{Origin, Setting, Shared, lookup};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Props;
use crate::browser;
use crate::model::draft::State;
use crate::model::{Action, Preview};

/// Typing a number passes through other numbers, which need not be run.
const SETTLE_MS: u32 = 150;
const STAGE: &str = "queue-scope";

#[component]
pub fn Stage(props: &Props) -> Html {
    let model = &props.model;
    let (shown_start, stage_changes) = (use_mut_ref(|| None), use_state_eq(Vec::new));
    let text = model.on_stage().cloned();

    use_effect_with((text.clone(), model.stage_start), {
        let stage_changes = stage_changes.setter();
        move |(text, stage_start)| {
            stage_changes.set(Vec::new());
            let (stage_start, afresh) = (*stage_start, *shown_start.borrow() != Some(*stage_start));
            let pending = browser::find(STAGE).zip(text.clone()).map(|(stage, text)| {
                Timeout::new(if afresh { 0 } else { SETTLE_MS }, move || {
                    shown_start.replace(Some(stage_start));
                    browser::show(&stage, &text, afresh, stage_start.at.map(|at| at.0 as f64 / 1_000.0));
                })
            });
            move || drop(pending)
        }
    });
    use_effect_with(model.preview.clone(), |preview| preview.iter().for_each(|_| browser::reveal(".stage .banner")));

    use_effect_with(stage_changes.setter(), |stage_changes| {
        let listen = |name| {
            let stage_changes = stage_changes.clone();
            let stage = browser::find(STAGE)?;
            Some(EventListener::new(&stage.clone(), name, move |_| {
                let (stage_changes, stage) = (stage_changes.clone(), stage.clone());
                spawn_local(async move {
                    browser::settled(&stage).await;
                    stage_changes.set(changes_on_stage().unwrap_or_default());
                });
            }))
        };
        let listeners = ["click", "input", "keyup"].map(listen);
        move || drop(listeners)
    });
    let banner = |words: &'static str, button: Option<(&'static str, Action)>| {
        let button =
            button.map(|(label, action)| html! { <button class="chip" onclick={props.on(action)}>{label}</button> });
        html! { <div class="banner"><p>{words}</p>{button}</div> }
    };
    let back = Some(("Back to my system", Action::Preview(None)));
    let banner = match (&model.preview, &model.draft.state) {
        _ if text.is_none() => Html::default(),
        (Some(Preview::Witness(_)), _) => banner("This is a witness from the check. Your draft is unchanged.", back),
        (Some(Preview::Pinned(_)), _) => banner("This is the pinned run. Your draft is unchanged.", back),
        // The line keeps its room, so that the stage does not jump at each slip in the typing.
        (None, State::Runs) if stage_changes.is_empty() => {
            html! { <p class="banner live">{"Live. Each edit runs at once."}</p> }
        }
        (None, State::Runs) => {
            let keep = ("Keep in the draft", Action::Set((*stage_changes).clone()));
            banner("What you did on the stage is not in the draft.", Some(keep))
        }
        (None, _) => banner("This is the last version that ran.", None),
    };
    html! {
        <>
            <div role="status">{banner}</div>
            if text.is_none() {
                <div class="empty-stage">
                    <div aria-hidden="true"><i>{"o1"}</i><i>{"o2"}</i><i /></div>
                    <b>{"Nothing runs yet"}</b>
                    <p>{"Connect a producer to a broker, and the broker to a job. It plays here as you build."}</p>
                </div>
            }
        </>
    }
}

/// The sliders that were moved and the clicks that were made, as settings.
fn changes_on_stage() -> Option<Vec<Setting>> {
    let Shared { origin, edits, .. } = Shared::from_json(&browser::snapshot(&browser::find(STAGE)?)?).ok()?;
    let Origin::Scenario(tree) = origin else { return None };
    Some(edits.flatten(&tree).into_iter().filter(|it| lookup(&tree, &it.path) != Some(&it.value)).collect())
}
