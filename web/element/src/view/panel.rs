//! A message's story with its fixes, or a place's settings and contents.

use queuescope_scene::{Action, Fix, Inspection, Show, Story, roughly};
use yew::prelude::*;

use super::Same;
use super::controls::chip;
use super::narration::sentence;
use super::transport::button;
use crate::player::{Command, Content};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub show: Same<Show>,
    pub content: Same<Content>,
    pub send: Callback<Command>,
}

#[component]
pub fn PanelView(Props { show: Same(show), content: Same(content), send }: &Props) -> Html {
    let scenario = &show.figure.scenario;
    let (title, body) = match &**content {
        Content::Story { job, message, neighbours, story, fixes } => {
            let others = neighbours.iter().filter(|other| *other != job).map(|other| {
                let label = format!("Ask {}", scenario.job(*other).label);
                chip(label.into(), None, send, Command::Act(Action::Ask(*other, *message)))
            });
            let actions = html! { <div class="actions">{offers(fixes, send)}<span class="others">{others.collect::<Html>()}</span></div> };
            match story {
                Some(story) => (sentence(show, &story.title), html! { <>{steps(show, story)}{actions}</> }),
                None => {
                    let (job, message) = (&scenario.job(*job).label, scenario.message_name(*message));
                    (format!("{job} is not owed {message} at this point.").into(), actions)
                }
            }
        }
        Content::Inspection(inspection) => (
            html! { <>{&inspection.title}{" "}<span class="kind">{&inspection.kind}</span></> },
            details(show, inspection),
        ),
        Content::Gone => ("That is no longer part of this run.".into(), Html::default()),
    };
    let close = send.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.emit(Command::Close);
        }
    };
    html! {
        <div class="panel" role="group" aria-labelledby="panel-title" tabindex="-1" {onkeydown}>
            <p class="title" id="panel-title">{title}</p>
            {body}
            {button("round close", "Close", "M-4-4l8 8m0-8l-8 8", send.reform(|_| Command::Close))}
        </div>
    }
}

fn offers(fixes: &[Fix], send: &Callback<Command>) -> Html {
    let offer =
        |(index, fix): (usize, &Fix)| chip(format!("Try: {}", fix.label).into(), None, send, Command::Fix(index));
    fixes.iter().enumerate().map(offer).collect()
}

fn steps(show: &Show, story: &Story) -> Html {
    let steps = story.steps.iter().map(|step| {
        html! {
            <li class={step.deciding.then_some("deciding")}>
                <span class="when">{roughly(step.at.since_start())}</span>
                <span>
                    if step.deciding { <span class="unseen">{"The deciding step: "}</span> }
                    {sentence(show, &step.sentence)}
                </span>
            </li>
        }
    });
    html! { <><ol class="steps">{steps.collect::<Html>()}</ol><p class="lesson">{sentence(show, &story.lesson)}</p></> }
}

fn details(show: &Show, inspection: &Inspection) -> Html {
    let settings = inspection.settings.iter().map(|(name, value)| html! { <><dt>{name}</dt><dd>{value}</dd></> });
    let contents = inspection.contents.iter().map(|line| html! { <li>{sentence(show, line)}</li> });
    html! {
        <div class="details">
            <dl>{settings.collect::<Html>()}</dl>
            <div><b>{&inspection.heading}</b><ul>{contents.collect::<Html>()}</ul></div>
        </div>
    }
}
