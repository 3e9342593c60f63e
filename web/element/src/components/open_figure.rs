use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::figure::Figure;
use super::progress_banner::ProgressBanner;
use super::share_dialog::ShareDialog;
use crate::boundary::Attributes;
use crate::browser::dom::{find, focus};
use crate::controller::Controller;
use crate::hooks::{Pace, use_environment, use_focus_keeper, use_frames, use_in_use, use_room};
use crate::player::{Player, PlayerView};
use crate::same::Same;
use crate::share::iframe::DialogBounds;
use crate::share::{self, Shareable};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub controller: Same<Controller>,
    pub view: Same<PlayerView>,
    pub attributes: Same<Attributes>,
    /// These two are for a change whose run is large.
    pub on_slice: Callback<(), Option<f32>>,
    pub on_cancel: Callback<()>,
}

/// A figure with a run to show. It connects the player to the page: its size, its clock, and the reader's focus.
#[component]
pub fn OpenFigure(Props { controller, view, attributes, on_slice, on_cancel }: &Props) -> Html {
    let root = use_node_ref();
    let gauge = use_node_ref();
    let room = use_room(&root, &gauge);
    let in_use = use_in_use(&root);
    let sharing = use_state(|| None);

    let on_environment = use_callback(controller.clone(), |environment, controller| {
        controller.0.update(|player| player.set_environment(environment));
    });
    use_environment(&root, controller.host.signal(), on_environment);

    let on_frame = use_callback(controller.clone(), |milliseconds, controller| {
        controller.0.update(|player| player.advance(milliseconds));
    });
    use_frames(pace(view), on_frame);

    let plan_focus = use_focus_keeper(&root);
    let on_command = use_callback((controller.clone(), plan_focus), |command, (controller, plan_focus)| {
        plan_focus.emit(command);
        controller.0.update(|player| player.apply(command));
    });

    use_effect({
        let (controller, view) = (controller.clone(), view.clone());
        move || {
            if room.is_some() {
                controller.drawn(&view);
            }
        }
    });

    let on_open_in_playground = use_callback(controller.clone(), |(), controller| {
        if let Some(shared) = controller.read(Player::shared) {
            share::open_in_playground(&controller.site, &shared);
        }
    });
    let on_share = use_callback(controller.clone(), {
        let sharing = sharing.setter();
        move |(), controller| spawn_local(open_share_dialog(controller.clone(), sharing.clone()))
    });
    let on_share_closed = use_callback(root.clone(), {
        let sharing = sharing.setter();
        move |(), root| {
            // Safari does not focus a button that is clicked, so the dialog has nothing to give focus back to.
            root.cast().and_then(|root| find(&root, ".share, .more")).iter().for_each(focus);
            sharing.set(None);
        }
    });

    html! {
        <>
            if view.busy {
                <ProgressBanner {on_slice} {on_cancel} />
            }
            <div class="root" ref={root}>
                <div class="gauge"><div ref={gauge} /></div>
                if let Some(room) = room {
                    <Figure
                        controller={controller.clone()}
                        view={view.clone()}
                        {attributes}
                        {room}
                        {in_use}
                        {on_command}
                        {on_open_in_playground}
                        {on_share}
                    />
                }
            </div>
            if let Some(Sharing { shareable, .. }) = &*sharing {
                <ShareDialog {shareable} on_closed={on_share_closed} />
            }
        </>
    }
}

fn pace(view: &PlayerView) -> Pace {
    if !view.needs_frames {
        Pace::Stopped
    } else if view.reduced_motion {
        Pace::Slow
    } else {
        Pace::EveryFrame
    }
}

/// What lasts for as long as the Share dialog is open.
struct Sharing {
    shareable: Same<Shareable>,
    _bounds: Option<DialogBounds>,
}

async fn open_share_dialog(controller: Same<Controller>, sharing: UseStateSetter<Option<Sharing>>) {
    let bounds = DialogBounds::measure(&controller.container).await;
    match Shareable::capture(&controller).await {
        Ok(shareable) => sharing.set(Some(Sharing { shareable: Same::new(shareable), _bounds: bounds })),
        Err(error) => {
            controller.0.update(|player| player.show_problem(&error));
        }
    }
}
