//! Says which values a connection has set aside, and why.

use yew::prelude::*;

use crate::model::Action;
use crate::model::authoring::AuthorAction;
use crate::model::wiring::set_aside::{self, SetAside};
use crate::view::ModelProps;
use crate::view::prose::prose;

#[component]
pub fn SetAsideNotice(props: &ModelProps) -> Html {
    let all = use_memo(props.model.draft.text.clone(), |text| set_aside::read(text));
    let item = |aside: &SetAside| {
        let (table, reason) = (&aside.table, &aside.reason);
        let sentence = if aside.switches_off() {
            format!("`{table}` is off: it {reason}.")
        } else {
            format!("`{}` of `{}` {reason}.", aside.assignment(), table.rsplit('.').next().unwrap_or_default())
        };
        html! { <li>{prose(&sentence)}</li> }
    };
    let forget = props.on_click_then_focus(Action::Author(AuthorAction::ForgetSetAside), ".board");
    html! {
        <div class="set-aside" role="status">
            if !all.is_empty() {
                <div class="heading">
                    <b>{"Set aside until you reconnect"}</b>
                    <button class="quiet" aria-label="Forget what is set aside" onclick={forget}>{"Forget"}</button>
                </div>
                <ul>{for all.iter().map(item)}</ul>
            }
        </div>
    }
}
