use queuescope_scene::Theme;
use yew::prelude::*;

use super::banner::Banner;
use super::open_figure::OpenFigure;
use super::progress_banner::ProgressBanner;
use crate::boundary::Attributes;
use crate::controller::Controller;
use crate::player::PlayerView;
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub controller: Same<Controller>,
    pub attributes: Same<Attributes>,
    pub content: Content,
}

#[derive(PartialEq)]
pub enum Content {
    /// The first run is a large one, and is under way.
    Opening,
    /// The reader gave it up.
    Cancelled,
    Open(Same<PlayerView>),
}

/// The frame, which sets the colours, and whatever there is to show in it.
#[component]
pub fn App(AppProps { controller, attributes, content }: &AppProps) -> Html {
    let on_slice = use_callback(controller.clone(), |(), controller| controller.0.run_slice());
    let on_cancel = use_callback(controller.clone(), |(), controller| controller.0.cancel());
    let on_run_again = use_callback(controller.clone(), |(), controller| controller.0.open());

    let content = match content {
        Content::Opening => html! { <ProgressBanner {on_slice} {on_cancel} /> },
        Content::Cancelled => html! { <Banner text="Cancelled." button="Run again" on_press={on_run_again} /> },
        Content::Open(view) => html! {
            <OpenFigure controller={controller.clone()} view={view.clone()} {attributes} {on_slice} {on_cancel} />
        },
    };
    let theme = attributes.theme().map(|theme| match theme {
        Theme::Light => "light",
        Theme::Dark => "dark",
    });
    html! { <div class={classes!("frame", theme)}>{content}</div> }
}
