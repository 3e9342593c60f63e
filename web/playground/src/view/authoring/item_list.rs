//! One list of notes, controls, options, lanes or charts: a line for each, of which one can be open as a form.

use yew::prelude::*;

use crate::browser;
use crate::model::Action;
use crate::model::authoring::items::{self, CHALLENGE, OPTIONS, Summary};
use crate::model::authoring::{AuthorAction, NewItem, forms};
use crate::model::tree::is_within;
use crate::view::ModelProps;
use crate::view::form::Form;
use crate::view::icons::{DOWN, UP, icon};
use crate::view::prose::explain;

/// A scenario may have thousands of notes, which are for the text to show.
const MAX_SHOWN: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub shared: ModelProps,
    /// The list's path.
    pub list: AttrValue,
    /// What can be added to it.
    pub new_items: Vec<NewItem>,
}

/// What pressing a button does: the edit, then which item is open, and the selector of what takes the focus.
struct Step {
    action: AuthorAction,
    open: Option<usize>,
    focus: String,
}

#[component]
pub fn ItemList(Props { shared, list, new_items }: &Props) -> Html {
    let draft = &shared.model.draft;
    let paths = items::paths(&draft.tree, list);
    let id = format!("list-{}", list.replace('.', "-"));

    let open = use_state_eq(|| None);
    let error = draft.state.error();
    let faulty = error.and_then(|error| paths.iter().position(|path| is_within(&error.path, path)));
    use_effect_with((faulty, open.setter()), |(faulty, open)| {
        if faulty.is_some() {
            open.set(*faulty);
        }
    });
    // What is to take the focus is there only once the edit has been drawn.
    let next_focus = use_mut_ref(|| None::<String>);
    use_effect({
        let next_focus = next_focus.clone();
        move || next_focus.take().into_iter().for_each(|selector| browser::focus(&selector))
    });
    let on_click = |step: Step| {
        let (open, next_focus) = (open.setter(), next_focus.clone());
        shared.dispatch.reform(move |_: MouseEvent| {
            open.set(step.open);
            next_focus.replace(Some(step.focus.clone()));
            Action::Author(step.action.clone())
        })
    };

    let move_button = |index: usize, to: Option<usize>, label: &'static str, picture| {
        let onclick = to.filter(|to| *to < paths.len()).map(|to| {
            let action = AuthorAction::Swap(paths[index].clone(), paths[to].clone());
            on_click(Step { action, open: Some(to), focus: format!("#{id} > .open > .tools [title='{label}']") })
        });
        let disabled = onclick.is_none().to_string();
        html! { <button class="round" aria-label={label} title={label} aria-disabled={disabled} {onclick}>{icon(picture)}</button> }
    };
    let form = |index: usize| {
        let path = &paths[index];
        let rows = forms::of_item(&draft.tree, &draft.diagram, path);
        let options = format!("{path}.{OPTIONS}");
        let option_paths = items::paths(&draft.tree, &options);
        let has_no_other_place = |error: &&queuescope_format::Error| {
            !rows.iter().any(|row| row.has(error)) && !option_paths.iter().any(|option| is_within(&error.path, option))
        };
        let own_error = error.filter(|_| faulty == Some(index)).filter(has_no_other_place);
        let remove =
            Step { action: AuthorAction::Remove(path.clone()), open: None, focus: format!("#{id} + .chips button") };
        let is_only_option = list.ends_with(OPTIONS) && paths.len() == 1;
        html! {
            <>
                if let Some(error) = own_error { <div class="about"><p class="problem">{explain(error)}</p></div> }
                <Form {rows} shared={shared.clone()} />
                if !option_paths.is_empty() {
                    <div role="group" aria-label="Options">
                        <ItemList shared={shared.clone()} list={options.clone()} new_items={vec![NewItem::Option(options)]} />
                    </div>
                }
                <div class="tools">
                    <code>{path}</code>
                    if paths.len() > 1 {
                        {move_button(index, index.checked_sub(1), "Move up", UP)}
                        {move_button(index, Some(index + 1), "Move down", DOWN)}
                    }
                    if !is_only_option { <button class="quiet danger" onclick={on_click(remove)}>{"Remove"}</button> }
                </div>
            </>
        }
    };
    let item = |index: usize| {
        let Summary { tag, text, enabled } = items::summary(&draft.tree, &paths[index]);
        let is_open = *open == Some(index);
        let toggle = {
            let open = open.setter();
            move |_| open.set((!is_open).then_some(index))
        };
        html! {
            <li key={index} class={classes!("item", is_open.then_some("open"), (faulty == Some(index)).then_some("faulty"))}>
                <button class="more" aria-expanded={is_open.to_string()} onclick={toggle}>
                    if !enabled { <span class="tag off">{"Off"}</span>{" "} }
                    if !tag.is_empty() { <span class="tag">{tag}</span>{" "} }
                    <span class="words">{text}</span>
                </button>
                if is_open { {form(index)} }
            </li>
        }
    };
    let add_button = |new_item: &NewItem| {
        let focus = format!("#{id} > .open .text-box");
        let onclick = on_click(Step { action: AuthorAction::Add(new_item.clone()), open: Some(paths.len()), focus });
        html! { <button class="chip" {onclick}>{format!("Add {}", new_item.noun())}</button> }
    };
    let is_full = *list == CHALLENGE && !paths.is_empty();
    html! {
        <>
            if paths.len() > MAX_SHOWN {
                <p class="aside">{format!("These are the last {MAX_SHOWN} of {}. The TOML has them all.", paths.len())}</p>
            }
            <ul id={id.clone()} class="items">{for (paths.len().saturating_sub(MAX_SHOWN)..paths.len()).map(item)}</ul>
            <div class="chips" hidden={is_full}>{for new_items.iter().map(add_button)}</div>
        </>
    }
}
