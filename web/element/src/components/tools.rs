use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use yew::prelude::*;

use crate::browser::dom::focus;
use crate::player::Command;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Where there is no room for them, they wait behind one button.
    pub in_menu: bool,
    pub can_undo: bool,
    pub can_reset: bool,
    pub can_share: bool,
    pub on_command: Callback<Command>,
    pub on_open_in_playground: Callback<()>,
    pub on_share: Callback<()>,
}

/// The buttons that every figure has.
#[component]
pub fn Tools(props: &Props) -> Html {
    let Props { in_menu, can_undo, can_reset, can_share, on_command, on_open_in_playground, on_share } = props;
    let undo = on_command.reform(|_| Command::Undo);
    let reset = on_command.reform(|_| Command::Reset);
    let open_in_playground = on_open_in_playground.reform(drop);
    let tools = html! {
        <div class="tools">
            // With `disabled`, a button would lose focus just as it was pressed for the last time.
            <button class="tool" aria-disabled={(!can_undo).to_string()} onclick={undo}>{"Undo"}</button>
            <button class="tool" aria-disabled={(!can_reset).to_string()} onclick={reset}>{"Reset"}</button>
            if *can_share {
                <button class="tool" part="playground" aria-label="Open in playground" onclick={open_in_playground}>
                    {if *in_menu { "Open in playground" } else { "Playground" }}
                </button>
                <button class="tool share" aria-haspopup="dialog" onclick={on_share.reform(drop)}>{"Share"}</button>
            }
        </div>
    };
    if *in_menu {
        html! { <Menu>{tools}</Menu> }
    } else {
        tools
    }
}

#[derive(Properties, PartialEq)]
struct MenuProps {
    children: Html,
}

/// A button that shows its children, until Escape is pressed or focus goes elsewhere.
#[component]
fn Menu(MenuProps { children }: &MenuProps) -> Html {
    let (menu, button) = (use_node_ref(), use_node_ref());
    let is_open = use_state_eq(|| false);
    let toggle = {
        let (is_open, button) = (is_open.clone(), button.clone());
        move |_| {
            // Safari does not focus a button that is clicked, and then there would be no focus to lose.
            button.cast().iter().for_each(focus);
            is_open.set(!*is_open);
        }
    };
    let onkeydown = {
        let (is_open, button) = (is_open.clone(), button.clone());
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                button.cast().iter().for_each(focus);
                is_open.set(false);
            }
        }
    };
    let onfocusout = {
        let (is_open, menu) = (is_open.clone(), menu.clone());
        move |event: FocusEvent| {
            let next = event.related_target().and_then(|next| next.dyn_into::<Node>().ok());
            is_open.set(*is_open && menu.cast::<Element>().is_some_and(|menu| menu.contains(next.as_ref())));
        }
    };
    html! {
        <div class="menu" ref={menu} tabindex="-1" {onkeydown} {onfocusout}>
            <button class="more" ref={button} aria-label="More" title="More" aria-expanded={is_open.to_string()} onclick={toggle}>
                <svg viewBox="-10 -10 20 20" aria-hidden="true"><path d="M0-6v0M0 0v0M0 6v0" /></svg>
            </button>
            if *is_open {
                {children.clone()}
            }
        </div>
    }
}
