//! Keeps keyboard focus somewhere sensible while messages come and go and the panel opens and shuts.

use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, ShadowRoot};

#[derive(Default)]
pub struct Keeper {
    /// What had focus before the view changed.
    held: Option<Element>,
    /// What opened the panel.
    opener: Option<Element>,
    wanted: Option<Wanted>,
}

enum Wanted {
    Panel,
    Opener,
    /// Focus stays in the panel, but the page scrolls to the opener, whose number has just changed.
    Result,
}

pub fn find(root: &Element, selector: &str) -> Option<Element> {
    root.query_selector(selector).ok().flatten()
}

pub fn focus(element: &Element) {
    // SVG elements have the same method. An element that refuses focus leaves it where it was.
    let _ = element.unchecked_ref::<HtmlElement>().focus();
}

impl Keeper {
    pub fn remember(&mut self, root: &Element) {
        // On a slow device, the next change can come between losing focus and restoring it.
        self.held = root
            .get_root_node()
            .unchecked_ref::<ShadowRoot>()
            .active_element()
            .or(self.held.take().filter(|held| !held.is_connected()));
    }

    pub fn enter_panel(&mut self) {
        if self.held.as_ref().is_some_and(|held| held.has_attribute("data-target")) {
            self.opener.clone_from(&self.held);
        }
        self.wanted = Some(Wanted::Panel);
    }

    pub fn show_result(&mut self) {
        self.wanted = Some(Wanted::Result);
    }

    pub fn leave_panel(&mut self) {
        self.wanted = Some(Wanted::Opener);
    }

    pub fn restore(&mut self, root: &Element) {
        let lost = self.held.take().is_some_and(|held| !held.is_connected());
        let scroll = matches!(self.wanted, Some(Wanted::Panel | Wanted::Opener));
        let next = match self.wanted.take() {
            Some(Wanted::Panel) => find(root, ".panel"),
            Some(Wanted::Result) => {
                self.opener.iter().for_each(focus);
                find(root, ".panel")
            }
            Some(Wanted::Opener) => self.opener.take().filter(|opener| opener.is_connected()),
            None if lost => None,
            None => return,
        };
        if let Some(next) = next.or_else(|| find(root, ".play")) {
            // A reader who did nothing to lose focus may have scrolled on, so the page must not move.
            let options = FocusOptions::new();
            options.set_prevent_scroll(!scroll);
            let _ = next.unchecked_ref::<HtmlElement>().focus_with_options(&options);
        }
    }
}
