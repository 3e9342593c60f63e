use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::browser::dom::focus;
use crate::share::clipboard;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub id: &'static str,
    pub name: &'static str,
    pub hint: &'static str,
    pub text: AttrValue,
    /// Hears whether the text was copied, in words.
    pub on_status: Callback<Result<String, String>>,
}

/// Text to copy, with its label and its button.
#[component]
pub fn CopyField(Props { id, name, hint, text, on_status }: &Props) -> Html {
    let (field, button) = (use_node_ref(), use_node_ref());
    let onfocus = |event: FocusEvent| clipboard::select_all(&event.target_unchecked_into());
    let onclick = {
        let (field, button, name, on_status) = (field.clone(), button.clone(), *name, on_status.clone());
        move |_| {
            let Some(field) = field.cast::<HtmlTextAreaElement>() else { return };
            let (button, on_status) = (button.clone(), on_status.clone());
            spawn_local(async move {
                if clipboard::copy(&field).await {
                    button.cast().iter().for_each(focus);
                    on_status.emit(Ok(format!("{name} copied.")));
                } else {
                    on_status.emit(Err("The browser would not copy. The text is selected for you.".into()));
                }
            });
        }
    };

    let field_id = format!("share-{id}");
    html! {
        <div class={classes!("field", *id)}>
            <label for={field_id.clone()}><b>{name}</b>{" "}<span class="kind">{hint}</span></label>
            <textarea ref={field} id={field_id} rows={text.lines().count().to_string()} value={text}
                readonly=true wrap="off" spellcheck="false" {onfocus} />
            <button ref={button} class="chip" aria-label={format!("Copy {}", name.to_lowercase())} {onclick}>
                {"Copy"}
            </button>
        </div>
    }
}
