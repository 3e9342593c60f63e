use queuescope_explain::{Step, roughly};
use queuescope_scene::{Action, PreparedRun};
use yew::prelude::*;

use super::chip::Chip;
use super::prose::Prose;
use crate::player::{Command, StoryView};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    pub view: Same<StoryView>,
    pub on_command: Callback<Command>,
}

/// What happened to one message for one job, with buttons to mend that and to ask the other jobs.
#[component]
pub fn Story(Props { run, view, on_command }: &Props) -> Html {
    let send = |command| on_command.reform(move |()| command);
    let fixes = view.fixes.iter().enumerate().map(|(index, fix)| {
        html! { <Chip label={format!("Try: {}", fix.label)} on_press={send(Command::Fix(index))} /> }
    });
    let other_jobs = view.other_jobs.iter().map(|job| {
        let label = format!("Ask {}", run.figure.scenario.job(*job).label);
        html! { <Chip {label} on_press={send(Command::Act(Action::Ask(*job, view.message)))} /> }
    });
    html! {
        <>
            if let Some(story) = &view.story {
                <ol class="steps">{for story.steps.iter().map(|step| list_item(run, step))}</ol>
                <p class="lesson"><Prose run={run.clone()} sentence={story.lesson.clone()} /></p>
            }
            <div class="actions">
                {fixes.collect::<Html>()}
                <span class="others">{for other_jobs}</span>
            </div>
        </>
    }
}

fn list_item(run: &Same<PreparedRun>, step: &Step) -> Html {
    html! {
        <li class={step.deciding.then_some("deciding")}>
            <span class="when">{roughly(step.at.since_start())}</span>
            <span>
                if step.deciding {
                    <span class="unseen">{"The deciding step: "}</span>
                }
                <Prose run={run.clone()} sentence={step.sentence.clone()} />
            </span>
        </li>
    }
}
