//! What turns a system into a figure: its notes, controls, lanes and charts. It stays folded until it is asked for.

mod item_list;

use yew::prelude::*;

use super::ModelProps;
use super::form::Form;
use super::icons::{SLIDER, icon};
use crate::model::authoring::items::{self, CHALLENGE, CHARTS, CONTROLS, LANES, NOTES};
use crate::model::authoring::{NewItem, forms};
use crate::model::tree::is_within;
use item_list::ItemList;

#[component]
pub fn Authoring(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let expanded = use_state_eq(|| false);
    let lists = [NOTES, CONTROLS, LANES, CHARTS, CHALLENGE];
    let has_error = draft.state.error().is_some_and(|error| lists.iter().any(|list| is_within(&error.path, list)));
    use_effect_with((has_error, expanded.setter()), |(has_error, expanded)| {
        if *has_error {
            expanded.set(true);
        }
    });
    let toggle = {
        let expanded = expanded.clone();
        move |_| expanded.set(!*expanded)
    };
    let section = |heading: &'static str, about: Html, list: &'static str, new_items: Vec<NewItem>| {
        html! {
            <div class="list" role="group" aria-label={heading}>
                <h3>{heading}</h3>
                <p class="about">{about}</p>
                <ItemList shared={props.clone()} {list} {new_items} />
            </div>
        }
    };
    let counts = items::counts(&draft.tree);
    let about_controls =
        html! { <>{"What the reader can change. "}{icon(SLIDER)}{" in any number’s box makes it a slider."}</> };
    html! {
        <fieldset class="authoring" aria-label="Figure" hidden={draft.diagram.parts.is_empty() && counts.is_empty()}
            disabled={draft.state.is_unreadable()}>
            <h2>
                <button class="more" aria-label="Make it a figure" aria-describedby="figure-counts"
                    aria-expanded={expanded.to_string()} onclick={toggle}>
                    {"Make it a figure"}
                    <span id="figure-counts">{if counts.is_empty() { "Notes, sliders, charts" } else { &counts }}</span>
                </button>
            </h2>
            if *expanded {
                <Form rows={forms::of_figure(&draft.tree)} shared={props.clone()} />
                {section("Notes", "Your own words, in place of the generated sentences.".into(), NOTES, vec![NewItem::Note])}
                {section("Controls", about_controls, CONTROLS, vec![NewItem::Slider, NewItem::Choice, NewItem::Button])}
                {section("Lanes", "Designs side by side, under your titles.".into(), LANES, vec![NewItem::Lane])}
                {section("Charts", "Measures over the whole run.".into(), CHARTS, vec![NewItem::Chart])}
                {section("Challenge", "A goal to reach with the controls.".into(), CHALLENGE, vec![NewItem::Challenge])}
            }
        </fieldset>
    }
}
