use std::cell::RefCell;
use std::rc::Rc;

use queuescope_scene::{Arrangement, Scene, Stage};
use yew::prelude::*;

use super::author_controls::AuthorControls;
use super::diagram::Diagram;
use super::ledger_table::LedgerTable;
use super::narration::Narration;
use super::notices::Notices;
use super::panel::Panel;
use super::tools::Tools;
use super::transport_bar::TransportBar;
use crate::controller::Controller;
use crate::player::{Command, PlayerView};
use crate::same::Same;

/// How many messages the table for screen readers names for each job.
const MOST_MESSAGES_IN_LEDGER: usize = 24;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub controller: Same<Controller>,
    pub view: Same<PlayerView>,
    /// In CSS pixels.
    pub width: i32,
    pub in_use: bool,
    pub on_command: Callback<Command>,
    pub on_open_in_playground: Callback<()>,
    pub on_share: Callback<()>,
}

/// The figure from its title to its panel, laid out for one width.
#[component]
pub fn Figure(props: &Props) -> Html {
    let Props { controller, view, width, in_use, on_command, on_open_in_playground, on_share } = props;
    let (run, in_use) = (&view.run, *in_use);
    // Yew renders many figures in one go, and drawing a scene is work that could trap.
    controller.host.enter();

    let arrangement = Arrangement::at(*width as f32);
    let stage_width = arrangement.stage_width(*width as f32);
    let stage = use_memo((run.clone(), stage_width), |(run, width)| RefCell::new(Stage::new(run.0.clone(), *width)));
    let rows = stage.borrow_mut().ledger(view.moment, MOST_MESSAGES_IN_LEDGER);
    let Scene { width, height, parts, targets } = stage.borrow_mut().scene(view.position, view.moment);

    let title = &run.figure.title;
    let label = if title.is_empty() { "Simulation" } else { title };
    html! {
        <figure class={arrangement.name()} aria-label={label.to_owned()} aria-busy={view.busy.then_some("true")}>
            <figcaption>
                <b class="title">{title}</b>
                <span class="caption">{&run.figure.caption}</span>
            </figcaption>
            <div class="viewer">
                <Diagram {width} {height} parts={Same::new(parts)} targets={Rc::new(targets)} {on_command} />
                if view.panel.is_some() {
                    <Panel view={view.clone()} {in_use} {on_command} />
                }
            </div>
            <div class="sentence"><Narration view={view.clone()} {in_use} {on_command} /></div>
            <div class="playback"><TransportBar view={view.clone()} {on_command} /></div>
            <AuthorControls run={run.clone()} figure={view.latest_figure.clone()} {on_command} />
            <Notices run={run.clone()} />
            <pre class="problem" role="alert">{view.problem.clone()}</pre>
            <Tools
                can_undo={view.can_undo}
                can_reset={view.can_reset}
                {on_command}
                {on_open_in_playground}
                {on_share}
            />
            <LedgerTable title={title.clone()} {rows} />
        </figure>
    }
}
