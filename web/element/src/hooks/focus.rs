mod double_click;

use js_sys::Reflect;
use queuescope_scene::Action;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use self::double_click::SecondClickGuard;
use crate::browser::dom::{children, find, focus, focus_without_scrolling, shadow_root};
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
    /// The key of the diagram's target that opened the panel. Its element may not last, as lanes come and go.
    opener: Option<String>,
    planned: Option<Move>,
    /// Each move shifts what is under the pointer.
    guard: Option<SecondClickGuard>,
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
                let key = self.focused.as_ref().and_then(|focused| focused.get_attribute("data-target"));
                self.opener = key.or(self.opener.take());
                self.planned = Some(Move::IntoPanel);
            }
            Command::Fix(_) => self.planned = Some(Move::ShowResult),
            Command::ClosePanel => self.planned = Some(Move::BackToOpener),
            Command::Act(_) | Command::Transport(_) | Command::Choose { .. } | Command::Undo | Command::Reset => return,
        }
        self.guard = Some(SecondClickGuard::new());
    }

    fn move_focus(&mut self, root: &Element) {
        let lost = self.focused.take().is_some_and(|focused| !focused.is_connected());
        let play_button = || find(root, ".play");
        let panel = || find(root, ".panel").or_else(play_button);
        match self.planned.take() {
            Some(Move::IntoPanel) => {
                panel().iter().for_each(focus_without_scrolling);
                // Where not all of them fit in the window, the later wins.
                [
                    panel(),
                    find(root, ".stage"),
                    self.opener(root),
                    find(root, ".panel .lead"),
                    find(root, ".panel .title"),
                ]
                .iter()
                .flatten()
                .for_each(reveal);
            }
            Some(Move::BackToOpener) => {
                self.opener(root).or_else(play_button).iter().for_each(focus);
                self.opener = None;
            }
            Some(Move::ShowResult) => {
                panel().iter().for_each(focus_without_scrolling);
                [find(root, ".stage"), find(root, ".panel .title"), self.opener(root)]
                    .iter()
                    .flatten()
                    .for_each(reveal);
            }
            // A reader who did nothing to lose focus may have scrolled on, so the page must not move.
            None if lost => play_button().iter().for_each(focus_without_scrolling),
            None => {}
        }
    }

    fn opener(&self, root: &Element) -> Option<Element> {
        let key = self.opener.as_ref()?;
        children(&find(root, ".targets")?).find(|target| target.get_attribute("data-target").as_ref() == Some(key))
    }
}

/// Scrolls as little as will bring it into view, through any frames around the page.
fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    // On a page that scrolls smoothly, each call would otherwise start from where the first did.
    let _ = Reflect::set(&options, &"behavior".into(), &"instant".into());
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
