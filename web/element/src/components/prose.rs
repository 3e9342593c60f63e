use queuescope_explain::{Sentence, Span};
use queuescope_scene::PreparedRun;
use yew::prelude::*;

use crate::same::Same;
use crate::styles::ink_class;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub sentence: Sentence,
}

/// A sentence in which jobs and messages wear their colours from the picture.
#[component]
pub fn Prose(Props { run, sentence }: &Props) -> Html {
    let spans = sentence.spans().iter().map(|span| {
        let text = span.plain(&run.figure.scenario);
        match span {
            Span::Text(_) => html! { {text} },
            Span::Job(job) => html! { <b class={ink_class(run.job_paint(*job))}>{text}</b> },
            Span::Message(_) => html! { <b class="message">{text}</b> },
        }
    });
    spans.collect()
}
