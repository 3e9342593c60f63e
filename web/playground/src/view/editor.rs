//! The TOML: a plain text box, over a coloured copy that numbers its lines and marks the one at fault.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::Props;
use super::prose::explain;
use crate::browser;
use crate::model::Action;
use crate::model::draft::State;
use crate::model::highlight::{Token, header, pieces};
use crate::model::tree::is_within;

/// Past this many, colours and numbers would make each keystroke slow.
const MAX_HIGHLIGHTED_LINES: usize = 3_000;

#[component]
pub fn Editor(props: &Props) -> Html {
    let (draft, selected) = (&props.model.draft, props.model.selected.clone());
    let error = draft.state.error();
    let at_fault = error.and_then(|error| error.place.line.as_ref());
    use_effect_with(selected.clone(), |_| browser::reveal(".line.chosen"));

    let lines: Vec<_> = draft.text.split('\n').collect();
    let faulty = at_fault.map(|line| line.number.clamp(1, lines.len()) - 1);
    let copy: Html = if lines.len() <= MAX_HIGHLIGHTED_LINES {
        let mut chosen = false;
        let line = |(at, text): (usize, &&str)| {
            chosen = header(text).map_or(chosen, |path| selected.as_ref().is_some_and(|it| is_within(path, it)));
            let is_chosen = chosen && !text.trim().is_empty() && !text.starts_with('#');
            let class = classes!("line", is_chosen.then_some("chosen"), (faulty == Some(at)).then_some("faulty"));
            html! { <div {class}>{pieces(text).into_iter().map(piece).collect::<Html>()}</div> }
        };
        lines.iter().enumerate().map(line).collect()
    } else {
        let (before, rest) = lines.split_at(faulty.unwrap_or(lines.len()));
        let (marked, after) = rest.split_at(rest.len().min(1));
        let blocks = [("", before), ("faulty", marked), ("", after)].into_iter().filter(|(_, lines)| !lines.is_empty());
        blocks.map(|(class, lines)| html! { <div {class}>{lines.join("\n") + "\n"}</div> }).collect()
    };
    let oninput = props.send.reform(|event: InputEvent| {
        Action::Type(event.target_unchecked_into::<HtmlTextAreaElement>().value(), event.time_stamp())
    });
    let go_to = at_fault.map(|line| {
        let (number, column) = (line.number, line.column);
        html! { <><button onclick={move |_| browser::go_to_line(number, column)}>{format!("Line {number}")}</button>{" "}</> }
    });
    let verdict = match (error, &draft.state) {
        (Some(error), _) => html! { <p class="problem">{go_to}{explain(error)}</p> },
        (_, State::Runs) => html! { <p class="runs">{"This runs."}</p> },
        _ => html! { <p>{"Not finished: every producer needs a broker, and every job a source."}</p> },
    };
    html! {
        <section class="editor" aria-label="Text">
            <div class="scroll">
                <div class="sheet">
                    <div class="copy" aria-hidden="true">{copy}</div>
                    <textarea aria-label="Scenario as TOML" aria-describedby="verdict" aria-invalid={error.map(|_| "true")}
                        spellcheck="false" autocomplete="off" autocapitalize="off" value={draft.text.clone()} {oninput}
                        placeholder="Type or paste a scenario, or build one from the palette." />
                </div>
            </div>
            <div id="verdict" role="status">{verdict}</div>
        </section>
    }
}

fn piece((token, text): (Token, &str)) -> Html {
    match token {
        Token::Plain => html! { {text} },
        Token::Header => html! { <span class="header">{text}</span> },
        Token::Text => html! { <span class="text">{text}</span> },
        Token::Comment => html! { <span class="comment">{text}</span> },
    }
}
