//! A list from which one word is chosen.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub id: AttrValue,
    pub described_by: AttrValue,
    pub invalid: bool,
    /// Each word, after the heading that it stands under, which may be empty. The empty word reads "not set".
    pub words: Vec<(&'static str, String)>,
    pub chosen: String,
    pub on_choose: Callback<String>,
}

#[component]
pub fn Select(Props { id, described_by, invalid, words, chosen, on_choose }: &Props) -> Html {
    let node = use_node_ref();
    // Once a list has been used, its options' attributes no longer say which is chosen.
    use_effect({
        let (node, chosen) = (node.clone(), chosen.clone());
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&chosen);
            }
        }
    });
    let mut headings = Vec::new();
    for (heading, _) in words {
        if !headings.contains(heading) {
            headings.push(*heading);
        }
    }
    let option = |word: &String| html! { <option value={word.clone()}>{if word.is_empty() { "not set" } else { word }}</option> };
    let group = |heading: &'static str| {
        let options: Html = words.iter().filter(|(own, _)| *own == heading).map(|(_, word)| option(word)).collect();
        if heading.is_empty() {
            options
        } else {
            html! { <optgroup label={heading}>{options}</optgroup> }
        }
    };
    let onchange = on_choose.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <select ref={node} {id} aria-describedby={described_by} aria-invalid={invalid.then_some("true")} {onchange}>
            {for headings.into_iter().map(group)}
            // A value that the list lacks still has to show, beside its error.
            if words.iter().all(|(_, word)| word != chosen) { {option(chosen)} }
        </select>
    }
}
