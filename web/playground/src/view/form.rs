//! A table's fields: the foremost, and the rest on request.

use yew::prelude::*;

use super::field::Field;
use crate::model::form::Row;
use crate::model::tree::is_within;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub rows: Vec<Row>,
    pub shared: super::Props,
    #[prop_or("More settings".into())]
    pub more: AttrValue,
}

#[component]
pub fn Form(Props { rows, shared, more }: &Props) -> Html {
    let wanted = use_state_eq(|| false);
    let error = |row: &Row| shared.model.draft.state.error().filter(|error| is_within(&error.path, &row.path)).cloned();
    let field = |row: &Row| html! { <Field key={row.name} row={row.clone()} error={error(row)} send={&shared.send} /> };
    let (prominent, rest): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.prominent);
    let hides_error = rest.iter().any(|row| error(row).is_some());
    use_effect_with(hides_error, {
        let wanted = wanted.setter();
        move |hides_error| hides_error.then(|| wanted.set(true)).unwrap_or_default()
    });
    let set: Vec<_> = rest.iter().filter(|row| !row.value.is_empty()).map(|row| row.name).collect();
    let (open, toggle) = (*wanted, wanted.setter());
    html! {
        <>
            <div>{prominent.into_iter().map(field).collect::<Html>()}</div>
            if !rest.is_empty() {
                <button class="more" aria-expanded={open.to_string()} onclick={move |_| toggle.set(!open)}>
                    {more}
                    if !set.is_empty() && !open { {" "}<span class="tag">{set.join(", ")}</span> }
                </button>
            }
            <div>{rest.into_iter().filter(|_| open).map(field).collect::<Html>()}</div>
        </>
    }
}
