//! The TOML: a transparent text box, over a coloured copy that numbers its lines and marks the one at fault.

use queuescope_format::Excerpt;
use web_sys::{FocusOptions, HtmlTextAreaElement};
use yew::prelude::*;

use super::ModelProps;
use super::prose::explain;
use crate::browser::scroll;
use crate::model::Action;
use crate::model::draft::{State, follow_caret};
use crate::model::highlight::{Token, header, tokens};
use crate::model::tree::is_within;

/// Past this many, colours and numbers would make each keystroke slow.
const MAX_HIGHLIGHTED_LINES: usize = 3_000;

#[component]
pub fn Editor(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let text_box = use_node_ref();
    use_effect_with(props.model.selected.clone(), |_| scroll::text_to_line(".line.chosen"));

    use_effect({
        let (text_box, text) = (text_box.clone(), draft.text.clone());
        move || show_text(&text_box, &text)
    });

    let error = draft.state.error();
    let error_line = error.and_then(|error| error.place.line.clone());
    let lines: Vec<_> = draft.text.split('\n').collect();
    let faulty = error_line.as_ref().map(|line| line.number.clamp(1, lines.len()) - 1);
    let copy = if lines.len() <= MAX_HIGHLIGHTED_LINES {
        highlighted_copy(&lines, faulty, props.model.selected.as_deref())
    } else {
        plain_copy(&lines, faulty)
    };

    let oninput = props.dispatch.reform(|event: InputEvent| Action::Type {
        text: event.target_unchecked_into::<HtmlTextAreaElement>().value(),
        now_ms: event.time_stamp(),
    });
    let line_button = error_line.map(|line| {
        let label = format!("Line {}", line.number);
        let text_box = text_box.clone();
        html! { <><button onclick={move |_| put_caret_at(&text_box, &line)}>{label}</button>{" "}</> }
    });
    let verdict = match &draft.state {
        State::Runs => html! { <p class="runs">{"This runs."}</p> },
        State::Unfinished => html! { <p>{"Not finished: every producer needs a broker, and every job a source."}</p> },
        State::Invalid(error) | State::Unreadable(error) => {
            html! { <p class="problem">{line_button}{explain(error)}</p> }
        }
    };
    html! {
        <section class="editor" aria-label="Text">
            <div class="scroll">
                <div class="sheet">
                    <div class="copy" aria-hidden="true">{copy}</div>
                    <textarea ref={text_box} aria-label="Scenario as TOML" aria-describedby="verdict"
                        aria-invalid={error.map(|_| "true")} spellcheck="false" autocomplete="off" autocapitalize="off"
                        {oninput}
                        placeholder="Type or paste a scenario, or build one from the palette." />
                </div>
            </div>
            <div id="verdict" role="status">{verdict}</div>
        </section>
    }
}

/// `faulty` is an index into `lines`, and `selected` the path of the part whose lines are to be marked.
fn highlighted_copy(lines: &[&str], faulty: Option<usize>, selected: Option<&str>) -> Html {
    let mut in_selected_table = false;
    let line = |(index, text): (usize, &&str)| {
        if let Some(path) = header(text) {
            in_selected_table = selected.is_some_and(|selected| is_within(path, selected));
        }
        let is_chosen = in_selected_table && !text.trim().is_empty() && !text.starts_with('#');
        let class = classes!("line", is_chosen.then_some("chosen"), (faulty == Some(index)).then_some("faulty"));
        html! { <div {class}>{for tokens(text).into_iter().map(coloured)}</div> }
    };
    lines.iter().enumerate().map(line).collect()
}

fn coloured((token, text): (Token, &str)) -> Html {
    match token {
        Token::Plain => html! { {text} },
        Token::Header => html! { <span class="header">{text}</span> },
        Token::Text => html! { <span class="text">{text}</span> },
        Token::Comment => html! { <span class="comment">{text}</span> },
    }
}

/// In at most three blocks: the faulty line, and all before and after it.
fn plain_copy(lines: &[&str], faulty: Option<usize>) -> Html {
    let (before, rest) = lines.split_at(faulty.unwrap_or(lines.len()));
    let (marked, after) = rest.split_at(rest.len().min(1));
    let blocks = [("", before), ("faulty", marked), ("", after)].into_iter().filter(|(_, lines)| !lines.is_empty());
    blocks.map(|(class, lines)| html! { <div {class}>{lines.join("\n") + "\n"}</div> }).collect()
}

/// Setting a box's value sends its caret to the end, so an undo has to put the caret back.
fn show_text(text_box: &NodeRef, text: &str) {
    let Some(text_box) = text_box.cast::<HtmlTextAreaElement>() else { return };
    let (shown, caret) = (text_box.value(), text_box.selection_end());
    if shown == text {
        return;
    }
    text_box.set_value(text);
    // Safari gives the focus to a box whose selection is set.
    if let (Ok(Some(caret)), Ok(true)) = (caret, text_box.matches(":focus")) {
        let caret = u32::try_from(follow_caret(&shown, text, caret as usize)).unwrap_or(u32::MAX);
        text_box.set_selection_range(caret, caret).ok();
    }
}

fn put_caret_at(text_box: &NodeRef, place: &Excerpt) {
    let Some(text_box) = text_box.cast::<HtmlTextAreaElement>() else { return };
    let text = text_box.value();
    let mut lines = text.split_inclusive('\n');
    // The browser counts in UTF-16.
    let line_start: usize = lines.by_ref().take(place.number - 1).map(|line| line.encode_utf16().count()).sum();
    let in_line: usize = lines.next().unwrap_or_default().chars().take(place.column - 1).map(char::len_utf16).sum();
    let caret = u32::try_from(line_start + in_line).unwrap_or(u32::MAX);
    text_box.set_selection_range(caret, caret).ok();
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    text_box.focus_with_options(&options).ok();
    scroll::text_to_line(".copy .faulty");
}
