use crate::boundary::{FigureEvent, Host, Notice, PlayState};
use crate::player::{Player, PlayerView};

/// Remembers what the element has been told, and tells it what has changed since.
#[derive(Default)]
pub struct Announcer {
    /// Whether the element's `ready` is pending.
    working: bool,
    appeared: bool,
    revision: u32,
    play_state: PlayState,
}

impl Announcer {
    pub fn working(&mut self, host: &Host) {
        if !self.working {
            self.working = true;
            host.notify(Notice::Working);
        }
    }

    pub fn cancelled(&mut self, host: &Host) {
        self.working = false;
        host.notify(Notice::Cancelled);
    }

    /// `view` is now in the page. The player may have begun another change since it gave that.
    pub fn drawn(&mut self, host: &Host, view: &PlayerView, player: &Player) {
        if !self.appeared {
            self.appeared = true;
            host.notify(Notice::Appeared);
        }
        if self.working && !view.busy && !player.is_busy() {
            self.working = false;
            host.notify(Notice::Drawn);
        }

        let dispatch = |name| host.notify(Notice::Event { name });
        if view.revision != self.revision {
            self.revision = view.revision;
            host.notify(Notice::Edited { edits: player.edits().clone() });
            dispatch(FigureEvent::Change);
        }

        let state = PlayState { milliseconds: view.playhead.time.0 as f64 / 1_000.0, playing: view.playing };
        let before = std::mem::replace(&mut self.play_state, state);
        if state != before {
            host.notify(Notice::Moved { state });
        }
        if state.playing && !before.playing {
            dispatch(FigureEvent::Play);
        } else if before.playing && !state.playing {
            dispatch(FigureEvent::Pause);
            if view.position >= view.run.timeline.length() {
                dispatch(FigureEvent::Ended);
            }
        }
    }
}
