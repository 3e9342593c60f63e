use std::rc::Rc;

use queuescope_scene::{Arrangement, Features, Fit, Room};
use yew::prelude::*;

use super::author_controls::AuthorControls;
use super::narration::{Challenge, Narration};
use super::notices::Notices;
use super::prose::direction_of;
use super::steady_body::SteadyBody;
use super::tools::Tools;
use super::transport_bar::TransportBar;
use super::viewer::Viewer;
use crate::boundary::Attributes;
use crate::controller::Controller;
use crate::player::{Command, PlayerView};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub controller: Same<Controller>,
    pub view: Same<PlayerView>,
    pub attributes: Same<Attributes>,
    pub room: Room,
    pub in_use: bool,
    pub on_command: Callback<Command>,
    pub on_open_in_playground: Callback<()>,
    pub on_share: Callback<()>,
}

/// The figure from its title to its controls, fitted to its room.
#[component]
pub fn Figure(props: &Props) -> Html {
    let Props { controller, view, attributes, room, in_use, on_command, on_open_in_playground, on_share } = props;
    let (run, room, in_use) = (&view.run, *room, *in_use);
    // Yew renders many figures in one go, and laying one out is work that could trap.
    controller.host.enter();

    // A change may disable a control, so the names in `controls` are judged by the figure as it opened.
    let opening_figure = use_memo((), |()| run.figure.clone());
    let chosen = use_memo(attributes.clone(), |attributes| {
        let (features, error) = attributes.features(&opening_figure);
        (Rc::new(features), error.map(|error| error.to_string()))
    });
    let (features, attribute_error) = &*chosen;
    let arrangement =
        *use_memo((room.width, features.clone()), |(width, features)| Arrangement::of(run, *width, features));
    let fit = use_memo((run.clone(), room, features.clone()), |(run, room, features)| {
        Fit::new(run, arrangement, *room, features)
    });

    let (title, caption) = (&run.figure.title, &run.figure.caption);
    let has_rail = arrangement == Arrangement::Rail;
    let tools_by_title = arrangement == Arrangement::Column && features.heading && !title.is_empty();
    let tools = features.interactive.then(|| {
        html! {
            <Tools
                in_menu={!has_rail && !tools_by_title}
                can_undo={view.can_undo}
                can_reset={view.can_reset}
                can_share={features.share}
                {on_command}
                {on_open_in_playground}
                {on_share}
            />
        }
    });
    let (tools_in_bar, tools_by_title) = if tools_by_title { (None, tools) } else { (tools, None) };
    let bar = html! {
        <div class="bar">
            <div class="playback"><TransportBar view={view.clone()} {on_command} /></div>
            {tools_in_bar}
        </div>
    };
    let (bar_in_dock, bar_under_all) = if has_rail { (None, Some(bar)) } else { (Some(bar), None) };

    let label = if title.is_empty() { "Simulation" } else { title };
    html! {
        <figure class={classes(&fit, room, features)} aria-label={label.to_owned()} aria-busy={view.busy.then_some("true")}>
            if fit.heading_height > 0.0 {
                <figcaption>
                    <b class="title" dir={direction_of(title)}>{title}</b>
                    <span class="caption" dir={direction_of(caption)}>{caption}</span>
                </figcaption>
            }
            <SteadyBody {room} height={fit.body_height} is_edited={view.can_reset}>
                <Viewer {controller} {view} fit={fit.clone()} {features} {in_use} {on_command} />
                <div class="dock">
                    <div class="sentence"><Narration {view} {in_use} {on_command} /></div>
                    {bar_in_dock}
                    <Challenge {run} {in_use} />
                    <AuthorControls {run} figure={view.latest_figure.clone()} {features} {on_command} />
                </div>
                {bar_under_all}
            </SteadyBody>
            {tools_by_title}
            <Notices {run} />
            <pre class="problem" role="alert">{view.problem.clone().or_else(|| attribute_error.clone())}</pre>
        </figure>
    }
}

fn classes(fit: &Fit, room: Room, features: &Features) -> Classes {
    classes!(
        fit.arrangement.name(),
        fit.shows_hints.then_some("with-hints"),
        (fit.body_height > room.height).then_some("too-tall"),
        (!features.interactive).then_some("bare"),
        (!features.play).then_some("no-play"),
        (!features.scrubber).then_some("no-scrubber"),
    )
}
