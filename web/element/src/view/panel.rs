//! A message's story with its fixes, or a place's settings and contents.

use queuescope_scene::{Action, PreparedRun};
use yew::prelude::*;

use super::controls::chip;
use super::narration::{liveness, sentence};
use super::transport::button;
use crate::player::{Command, Part};

pub fn view(show: &PreparedRun, answer: Part, in_use: bool, send: &Callback<Command>) -> Html {
    let close = send.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.emit(Command::Close);
        }
    };
    html! {
        <div class="panel" role="group" aria-labelledby="panel-title" tabindex="-1" {onkeydown}>
            // The answer may come after the focus has.
            <p class="title" id="panel-title" aria-live={liveness(in_use)}>
                {prose(show, answer.get("title"))}
                if answer.has("kind") { {" "}<span class="kind">{answer.text("kind")}</span> }
            </p>
            if answer.has("steps") { {steps(show, answer)} }
            if answer.has("fixes") { {actions(answer, send)} }
            if answer.has("settings") { {details(show, answer)} }
            {button("round close", "Close", "M-4-4l8 8m0-8l-8 8", send.reform(|_| Command::Close))}
        </div>
    }
}

fn prose(show: &PreparedRun, part: Part) -> Html {
    sentence(show, &part.sentence())
}

fn actions(answer: Part, send: &Callback<Command>) -> Html {
    let offer = |part: Part, command| chip(part.text("label").into(), None, send, command);
    let fixes = answer.items("fixes").enumerate().map(|(index, fix)| offer(fix, Command::Fix(index)));
    let others = answer.items("others").map(|ask| offer(ask, Command::Act(Action::Ask(ask.job(), ask.message()))));
    html! { <div class="actions">{fixes.collect::<Html>()}<span class="others">{others.collect::<Html>()}</span></div> }
}

fn steps(show: &PreparedRun, answer: Part) -> Html {
    let steps = answer.items("steps").map(|step| {
        html! {
            <li class={step.has("deciding").then_some("deciding")}>
                <span class="when">{step.text("when")}</span>
                <span>
                    if step.has("deciding") { <span class="unseen">{"The deciding step: "}</span> }
                    {prose(show, step.get("sentence"))}
                </span>
            </li>
        }
    });
    html! { <><ol class="steps">{steps.collect::<Html>()}</ol><p class="lesson">{prose(show, answer.get("lesson"))}</p></> }
}

fn details(show: &PreparedRun, answer: Part) -> Html {
    let settings =
        answer.items("settings").map(|it| html! { <><dt>{it.text("name")}</dt><dd>{it.text("value")}</dd></> });
    let contents = answer.items("contents").map(|line| html! { <li>{prose(show, line)}</li> });
    html! {
        <div class="details">
            <dl>{settings.collect::<Html>()}</dl>
            <div><b>{answer.text("heading")}</b><ul>{contents.collect::<Html>()}</ul></div>
        </div>
    }
}
