//! The page's toolbar, and the dialogs that its buttons open.

use yew::prelude::*;

use super::ModelProps;
use super::dialog::Dialog;
use super::gallery::Gallery;
use super::icons::{REDO, UNDO, icon};
use super::library::Library;
use super::share::Share;
use crate::browser::files;
use crate::model::{Action, open};

#[derive(Clone, Copy, PartialEq)]
enum DialogKind {
    Library,
    Gallery,
    Share,
}

#[component]
pub fn Toolbar(props: &ModelProps) -> Html {
    let dialog = use_state_eq(|| None);
    let dialog_button = |class: &'static str, label: &'static str, kind: DialogKind| {
        let dialog = dialog.setter();
        html! { <button {class} aria-haspopup="dialog" onclick={move |_| dialog.set(Some(kind))}>{label}</button> }
    };
    let on_close = use_callback(dialog.setter(), |(), dialog| dialog.set(None));
    let close_and_dispatch = props.dispatch.reform({
        let on_close = on_close.clone();
        move |action| {
            on_close.emit(());
            action
        }
    });
    let (title, content) = match *dialog {
        None => ("", Html::default()),
        Some(DialogKind::Library) => {
            ("Open", html! { <Library model={props.model.clone()} dispatch={close_and_dispatch} /> })
        }
        Some(DialogKind::Gallery) => ("Ten incidents to diagnose", html! { <Gallery dispatch={close_and_dispatch} /> }),
        Some(DialogKind::Share) => ("Share this system", html! { <Share ..props.clone() /> }),
    };

    let draft = &props.model.draft;
    // These stay enabled for the browser, so that they keep the focus at the end of the history.
    let history_button = |label: &'static str, drawing, possible: bool, action| {
        html! {
            <button class="round" aria-label={label} title={label} aria-disabled={(!possible).to_string()}
                onclick={props.on(action)}>{icon(drawing)}</button>
        }
    };
    let (text, tree) = (draft.text.clone(), draft.tree.clone());
    let download = move |_| files::download_toml(&open::file_name(&tree), &text);
    html! {
        <section class="toolbar" aria-label="Toolbar">
            <h1>{"Playground"}</h1>
            <div class="history">
                {history_button("Undo edit", UNDO, draft.can_undo(), Action::Undo)}
                {history_button("Redo edit", REDO, draft.can_redo(), Action::Redo)}
            </div>
            <div class="actions">
                <button class="quiet" onclick={props.on(Action::Open(Ok(open::empty())))}>{"New"}</button>
                {dialog_button("quiet", "Open", DialogKind::Library)}
                <button class="quiet" aria-haspopup="dialog" onclick={props.on(Action::OpenImportDialog)}>{"Import"}</button>
                {dialog_button("quiet", "Incidents", DialogKind::Gallery)}
                <button class="quiet" onclick={download}>{"Download"}</button>
            </div>
            {dialog_button("chip solid", "Share link", DialogKind::Share)}
            <Dialog open={dialog.is_some()} {title} {on_close}>{content}</Dialog>
        </section>
    }
}
