//! The element's methods, in the player's terms.

use js_sys::JSON;
use queuescope_core::Time;
use queuescope_format::{Error, Setting};
use queuescope_scene::Playhead;
use wasm_bindgen::JsValue;

use crate::boundary::{Call, PlayState};
use crate::player::{Command, Player, Transport};

pub fn apply(player: &mut Player, call: Call) -> Result<(), Error> {
    match call {
        Call::Play => player.apply(Command::Transport(Transport::Play)),
        Call::Pause => player.apply(Command::Transport(Transport::Pause)),
        Call::Seek(milliseconds) => seek(player, milliseconds),
        Call::Set { path, value } => player.set(&[read_setting(&path, &value)?])?,
        Call::RestoreEdits(edits) => player.restore(edits)?,
        Call::RestorePlayState(PlayState { milliseconds, playing }) => {
            // One that had not begun is left to start by itself when it comes into view.
            if milliseconds > 0.0 {
                seek(player, milliseconds);
                player.apply(Command::Transport(Transport::Pause));
            }
            if playing {
                player.apply(Command::Transport(Transport::Play));
            }
        }
    }
    Ok(())
}

/// Makes every call that the scenario takes. The error tells of all the others.
pub fn apply_all(player: &mut Player, calls: Vec<Call>) -> Result<(), Error> {
    let refusals: Vec<String> =
        calls.into_iter().filter_map(|call| apply(player, call).err()).map(|error| error.to_string()).collect();
    if refusals.is_empty() { Ok(()) } else { Err(Error::new(refusals.join("\n"), None)) }
}

fn seek(player: &mut Player, milliseconds: f64) {
    player.seek(Playhead::after(Time((milliseconds * 1_000.0).round() as u64)));
}

/// The page's value is read as `--set` reads one, so that it meets the same limits and gets the same errors.
fn read_setting(path: &str, value: &JsValue) -> Result<Setting, Error> {
    let json = JSON::stringify(value).ok().and_then(|json| json.as_string()).ok_or_else(|| {
        let hint = "Give text, a number, a flag, a list or a plain object.";
        Error::new(format!("the value for `{path}` cannot be part of a scenario"), Some(hint.into()))
    })?;
    Setting::parse(&format!("{path}={json}"))
}
