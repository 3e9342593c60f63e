//! What was opened and the way back from it, an incident's answer, and anything that was refused.

use queuescope_format::words::printable;
use yew::prelude::*;

use super::icons::{CLOSE, icon_button};
use super::prose::{explain, prose};
use crate::model::Action;
use crate::model::import::Caveats;
use crate::model::open::Opened;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub shared: super::Props,
    pub unsaved: bool,
}

#[component]
pub fn Notices(Props { shared, unsaved }: &Props) -> Html {
    let model = &shared.model;
    let dismiss = || icon_button("Dismiss", CLOSE, shared.on(Action::Dismiss));
    let opened = |opened: &Opened| {
        html! {
            <div class="notice" key={opened.answer.as_deref().unwrap_or_default()}>
                if let Some(answer) = &opened.answer {
                    <div>
                        <b>{"What went wrong? "}</b>
                        {"Watch the run, click a red cell to ask why, and change a setting to test your idea."}
                        <details><summary>{"Show the answer"}</summary><p>{answer}</p></details>
                    </div>
                } else if let Some(Caveats { summary, warnings }) = &opened.caveats {
                    <div>
                        <b>{prose(&format!("Imported {}. ", opened.source))}</b>
                        {summary}{" No file gives traffic or handler time: set yours on the sliders, keep them in the draft and check again. "}
                        {"The TOML says where each value came from."}
                        <ul class="warnings" tabindex={(!warnings.is_empty()).then_some("0")}>
                            {for warnings.iter().map(|(kind, text)| html! { <li><b>{*kind}{": "}</b>{prose(text)}</li> })}
                        </ul>
                    </div>
                    <button class="chip" onclick={shared.on(Action::AskImport(true))}>{"Set variables"}</button>
                } else {
                    <p>{prose(&format!("You opened {}. Your own draft is kept.", opened.source))}</p>
                }
                if model.own_draft.is_some() {
                    <button class="chip" onclick={shared.on(Action::Back)}>{"Back to my draft"}</button>
                }
                {dismiss()}
            </div>
        }
    };
    let refusal = model.refusal.as_ref().map(|error| {
        let line = error.place.line.as_ref().map(|line| format!(", line {}", line.number)).unwrap_or_default();
        let place = (!error.place.file.is_empty()).then(|| format!("{}{line}: ", printable(&error.place.file)));
        html! { <div class="toast"><p><b>{place}</b>{explain(error)}</p>{dismiss()}</div> }
    });
    let worth_saying =
        |opened: &&Opened| opened.answer.is_some() || opened.caveats.is_some() || model.own_draft.is_some();
    html! {
        <div class="notices">
            <div role="status">{model.opened.iter().filter(worth_saying).map(opened).collect::<Html>()}</div>
            <div role="alert">
                if *unsaved {
                    <p class="notice problem">
                        {"This browser is not keeping your draft. Download it, or make room by deleting drafts under Open."}
                    </p>
                }
                {refusal}
            </div>
        </div>
    }
}
