//! One finding of a check, with its witness to play and its fixes to apply.

use queuescope_check::{Decider, Finding, ProvenFix};
use queuescope_format::Setting;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub finding: Finding,
    /// Whether it is of an earlier version, and so only there to be read.
    pub is_stale: bool,
    /// Given the witness, as TOML.
    pub on_play: Callback<String>,
    pub on_apply: Callback<ProvenFix>,
}

#[component]
pub fn FindingCard(Props { finding, is_stale, on_play, on_apply }: &Props) -> Html {
    let witness = finding.witness.clone();
    let deciders: Vec<_> = finding.deciders.iter().map(Decider::words).collect();
    let fixes_with_edits: Vec<_> = finding.fixes.iter().filter(|fix| !fix.edits.is_empty()).collect();
    let edits = |fix: &&ProvenFix| html! { <li>{format!("For {}: {}.", fix.label, fix.edits.join(". "))}</li> };
    let fix_button = |fix: &ProvenFix| {
        let title = fix.settings.iter().map(Setting::to_string).collect::<Vec<_>>().join("\n");
        let applied = fix.clone();
        html! {
            <button type="button" class="finding-fix" {title} onclick={on_apply.reform(move |_| applied.clone())}>
                {format!("Apply: {}", fix.label)}
            </button>
        }
    };
    html! {
        <li class={classes!("finding", is_stale.then_some("stale"))}>
            <h3>{&finding.title}{" "}<code>{finding.harm.name()}</code></h3>
            <p class="finding-trigger">{&finding.trigger}</p>
            <p>{&finding.explanation}</p>
            if !is_stale && !deciders.is_empty() {
                <p class="finding-places">{format!("In your files: {}.", deciders.join("; "))}</p>
            }
            if !is_stale && !fixes_with_edits.is_empty() {
                <ul class="finding-edits">{for fixes_with_edits.iter().map(edits)}</ul>
            }
            <div class="finding-actions" hidden={*is_stale}>
                <button type="button" onclick={on_play.reform(move |_| witness.clone())}>{"Play witness"}</button>
                {for finding.fixes.iter().map(fix_button)}
                if finding.fixes.is_empty() {
                    <span>{"None of the usual fixes stopped it."}</span>
                }
            </div>
        </li>
    }
}
