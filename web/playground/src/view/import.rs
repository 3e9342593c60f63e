//! The form for importing: a pasted template or chosen files, and values for their variables.

use queuescope_format::words::printable;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::Props;
use super::dialog::Dialog;
use crate::browser;
use crate::model::Action;
use crate::model::import::File;

/// A button that opens files, or all of a `folder`'s.
pub fn chooser(label: &'static str, folder: bool, send: &Callback<Action>) -> Html {
    let send = send.clone();
    let onchange = move |event: Event| {
        browser::open_files(
            browser::chosen(
                &event.target_unchecked_into::<Element>(),
                browser::MOST_BYTES,
                queuescope_format::INFRASTRUCTURE_EXTENSIONS,
            ),
            send.clone(),
        );
    };
    html! {
        <label class="chip">
            {label}
            <input class="visually-hidden" type="file" multiple=true webkitdirectory={folder} {onchange} />
        </label>
    }
}

#[component]
pub fn ImportForm(props: &Props) -> Html {
    let import = &props.model.import;
    // What is typed here replaces the files, but not until it is sent.
    let typed = use_state(|| None::<String>);
    use_effect_with((import.attempt, typed.setter()), |(_, typed)| typed.set(None));
    let (pasted, names) = match &*import.files {
        [only] if *only == File::pasted(&only.text) => (only.text.clone(), Vec::new()),
        files => (String::new(), files.iter().map(|file| printable(&file.name)).collect()),
    };
    let files = match typed.as_deref() {
        Some(text) if !text.trim().is_empty() => [File::pasted(text)].into(),
        _ => import.files.clone(),
    };
    let is_empty = files.is_empty();
    let onsubmit = props.send.reform(move |event: SubmitEvent| {
        event.prevent_default();
        Action::Import(files.clone())
    });
    let value = |event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value();
    let setter = typed.setter();
    html! {
        <Dialog open={import.asking} title="Import your infrastructure" close={props.on(Action::AskImport(false))}>
            <form class="import" {onsubmit}>
                <p class="aside">
                    {"CloudFormation, SAM, CDK output, Terraform, serverless.yml, or a Kafka consumer's or Spring's settings. \
                      Nothing is uploaded, and only the settings that are simulated are kept."}
                </p>
                <label>
                    {"Paste a file"}
                    <textarea rows="9" spellcheck="false" required={is_empty} value={(*typed).clone().unwrap_or(pasted)}
                        oninput={move |event| setter.set(Some(value(event)))} />
                </label>
                <div class="sources">
                    {chooser("Choose files", false, &props.send)}
                    {chooser("Choose a folder", true, &props.send)}
                    <span class="aside">{names.join(", ")}</span>
                </div>
                <label>
                    {"Parameters and variables, one to a line"}
                    <textarea rows="2" spellcheck="false" placeholder="Stage=prod" value={import.variables.clone()}
                        oninput={props.send.reform(move |event| Action::ImportVariables(value(event)))} />
                </label>
                <pre class="problem" role="alert">{import.refusal.clone()}</pre>
                <button class="chip solid">{"Import and check"}</button>
            </form>
        </Dialog>
    }
}
