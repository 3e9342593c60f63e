use queuescope_scene::Action;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::dom::{find, focus, focus_without_scrolling, shadow_root};
use crate::player::Command;

/// Keeps keyboard focus somewhere sensible while messages come and go and the panel opens and closes.
///
/// The callback must hear each command before its result is drawn.
#[hook]
pub fn use_focus_keeper(root: &NodeRef) -> Callback<Command> {
    let keeper = use_mut_ref(FocusKeeper::default);
    // This is the last chance to see what has focus, before the render removes it.
    if let Some(root) = root.cast() {
        keeper.borrow_mut().note_focus(&root);
    }
    use_effect({
        let (root, keeper) = (root.clone(), keeper.clone());
        move || {
            if let Some(root) = root.cast() {
                keeper.borrow_mut().move_focus(&root);
            }
        }
    });
    use_callback(root.clone(), move |command, root| {
        if let Some(root) = root.cast() {
            keeper.borrow_mut().plan(&root, command);
        }
    })
}

#[derive(Default)]
struct FocusKeeper {
    /// What had focus before the render.
    focused: Option<Element>,
    /// The part of the diagram that opened the panel.
    opener: Option<Element>,
    planned: Option<Move>,
}

enum Move {
    IntoPanel,
    BackToOpener,
    /// Focus stays in the panel, but the page scrolls to the opener, whose number a fix has just changed.
    ShowResult,
}

impl FocusKeeper {
    fn note_focus(&mut self, root: &Element) {
        // On a slow device, the next render can come between losing focus and moving it.
        let lost = self.focused.take().filter(|focused| !focused.is_connected());
        self.focused = shadow_root(root).and_then(|shadow| shadow.active_element()).or(lost);
    }

    fn plan(&mut self, root: &Element, command: Command) {
        match command {
            Command::Act(Action::Ask(..) | Action::Inspect(_)) => {
                self.note_focus(root);
                if self.focused.as_ref().is_some_and(|focused| focused.has_attribute("data-target")) {
                    self.opener.clone_from(&self.focused);
                }
                self.planned = Some(Move::IntoPanel);
            }
            Command::Fix(_) => self.planned = Some(Move::ShowResult),
            Command::ClosePanel => self.planned = Some(Move::BackToOpener),
            Command::Act(_) | Command::Transport(_) | Command::Choose { .. } | Command::Undo | Command::Reset => {}
        }
    }

    fn move_focus(&mut self, root: &Element) {
        let lost = self.focused.take().is_some_and(|focused| !focused.is_connected());
        let play_button = || find(root, ".play");
        let panel = || find(root, ".panel").or_else(play_button);
        match self.planned.take() {
            Some(Move::IntoPanel) => panel().iter().for_each(focus),
            Some(Move::BackToOpener) => {
                let opener = self.opener.take().filter(|opener| opener.is_connected());
                opener.or_else(play_button).iter().for_each(focus);
            }
            Some(Move::ShowResult) => {
                self.opener.iter().for_each(focus);
                panel().iter().for_each(focus_without_scrolling);
            }
            // A reader who did nothing to lose focus may have scrolled on, so the page must not move.
            None if lost => play_button().iter().for_each(focus_without_scrolling),
            None => {}
        }
    }
}
