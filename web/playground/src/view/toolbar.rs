//! The page's header, and the dialogs that its buttons open.

use yew::prelude::*;

use super::Props;
use super::dialog::Dialog;
use super::gallery::Gallery;
use super::icons::{REDO, UNDO, icon};
use super::library::Library;
use super::share::Share;
use crate::browser;
use crate::model::{Action, open};

#[derive(Clone, Copy, PartialEq)]
enum OpenDialog {
    Library,
    Gallery,
    Share,
}

#[component]
pub fn Toolbar(props: &Props) -> Html {
    let sheet = use_state_eq(|| None);
    let switch_to = |wanted: Option<OpenDialog>| {
        let sheet = sheet.setter();
        Callback::from(move |()| sheet.set(wanted))
    };
    let opener = |class: &'static str, label: &'static str, wanted| {
        html! { <button {class} aria-haspopup="dialog" onclick={switch_to(Some(wanted)).reform(drop)}>{label}</button> }
    };
    let close = switch_to(None);
    let closing = props.send.reform({
        let close = close.clone();
        move |action| {
            close.emit(());
            action
        }
    });
    let step = |label: &'static str, path, possible: bool, action| {
        html! {
            <button class="round" aria-label={label} title={label} aria-disabled={(!possible).to_string()}
                onclick={props.on(action)}>{icon(path)}</button>
        }
    };
    let draft = &props.model.draft;
    let (text, tree) = (draft.text.clone(), draft.tree.clone());
    let download = move |_| browser::download(&open::file_name(&tree), &text);
    let (title, content) = match *sheet {
        None => ("", Html::default()),
        Some(OpenDialog::Library) => ("Open", html! { <Library model={props.model.clone()} send={closing} /> }),
        Some(OpenDialog::Gallery) => ("Ten incidents to diagnose", html! { <Gallery send={closing} /> }),
        Some(OpenDialog::Share) => ("Share this system", html! { <Share ..props.clone() /> }),
    };
    html! {
        <header>
            <a class="home" href="../index.html">{"queuescope"}</a>
            <h1>{"Playground"}</h1>
            <div class="history">
                {step("Undo edit", UNDO, draft.can_undo(), Action::Undo)}
                {step("Redo edit", REDO, draft.can_redo(), Action::Redo)}
            </div>
            <div class="actions">
                <button class="quiet" onclick={props.on(Action::Open(Ok(open::nothing())))}>{"New"}</button>
                {opener("quiet", "Open", OpenDialog::Library)}
                <button class="quiet" aria-haspopup="dialog" onclick={props.on(Action::AskImport(true))}>{"Import"}</button>
                {opener("quiet", "Incidents", OpenDialog::Gallery)}
                <button class="quiet" onclick={download}>{"Download"}</button>
            </div>
            {opener("chip solid", "Share link", OpenDialog::Share)}
            <Dialog open={sheet.is_some()} {title} {close}>{content}</Dialog>
        </header>
    }
}
