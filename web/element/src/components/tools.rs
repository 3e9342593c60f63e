use yew::prelude::*;

use crate::player::Command;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub can_undo: bool,
    pub can_reset: bool,
    pub on_command: Callback<Command>,
    pub on_open_in_playground: Callback<()>,
    pub on_share: Callback<()>,
}

/// The buttons that every figure has.
#[component]
pub fn Tools(Props { can_undo, can_reset, on_command, on_open_in_playground, on_share }: &Props) -> Html {
    let undo = on_command.reform(|_| Command::Undo);
    let reset = on_command.reform(|_| Command::Reset);
    let open_in_playground = on_open_in_playground.reform(drop);
    html! {
        <div class="tools">
            // With `disabled`, a button would lose focus just as it was pressed for the last time.
            <button class="tool" aria-disabled={(!can_undo).to_string()} onclick={undo}>{"Undo"}</button>
            <button class="tool" aria-disabled={(!can_reset).to_string()} onclick={reset}>{"Reset"}</button>
            <button class="tool" part="playground" aria-label="Open in playground" onclick={open_in_playground}>
                <span>{"Open in "}</span>{"playground"}
            </button>
            <button class="tool share" aria-haspopup="dialog" onclick={on_share.reform(drop)}>{"Share"}</button>
        </div>
    }
}
