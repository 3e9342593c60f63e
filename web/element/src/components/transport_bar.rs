use queuescope_explain::roughly;
use yew::prelude::*;

use super::scrubber::Scrubber;
use super::speed_menu::SpeedMenu;
use super::transport_buttons::TransportButtons;
use crate::player::{Command, PlayerView};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<PlayerView>,
    pub on_command: Callback<Command>,
}

/// Everything that moves the playhead, and the clock.
#[component]
pub fn TransportBar(Props { view, on_command }: &Props) -> Html {
    let clock = AttrValue::from(roughly(view.moment.time.since_start()));
    html! {
        <div class="transport">
            <TransportButtons playing={view.playing} {on_command} />
            <Scrubber
                run={view.run.clone()}
                position={view.position}
                clock={&clock}
                squeezed_wait={view.moment.skipping}
                {on_command}
            />
            <span class="clock"><span>{clock}</span></span>
            <SpeedMenu chosen={view.speed} {on_command} />
        </div>
    }
}
