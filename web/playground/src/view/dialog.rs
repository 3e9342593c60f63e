//! A modal dialog. It stays in the page when closed, so that the browser can hand the focus back.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::icons::{CLOSE, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub open: bool,
    pub title: &'static str,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(Props { open, title, on_close, children }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), *open), |(node, open)| match node.cast::<HtmlDialogElement>() {
        // It fails only if the dialog is open already.
        Some(dialog) if *open => dialog.show_modal().unwrap_or_default(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    html! {
        <dialog ref={node} aria-label={*title} onclose={on_close.reform(drop)}>
            <div class="heading">
                <h2>{*title}</h2>
                {icon_button("Close", CLOSE, on_close.reform(drop))}
            </div>
            {children.clone()}
        </dialog>
    }
}
