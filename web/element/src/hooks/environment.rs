use std::cell::Cell;
use std::rc::Rc;

use gloo_utils::document;
use web_sys::{AbortSignal, Element, MediaQueryList};
use yew::prelude::*;

use crate::browser::dom::media_query;
use crate::browser::observers::{PageListener, ViewportObserver};
use crate::player::Environment;

/// A figure starts by itself once it reaches the part of the screen where people read.
const READING_AREA: &str = "-10% 0px -30%";

/// Reports the figure's [`Environment`] once it is mounted, and whenever that may have changed.
///
/// `signal` must abort when the figure is taken down.
#[hook]
pub fn use_environment(root: &NodeRef, signal: AbortSignal, on_change: Callback<Environment>) {
    use_effect_with((root.clone(), on_change), move |(root, on_change)| {
        let subscriptions = root.cast().map(|root| subscribe(&root, &signal, on_change.clone()));
        move || drop(subscriptions)
    });
}

struct Reporter {
    on_screen: Cell<bool>,
    reached: Cell<bool>,
    reduced_motion: Option<MediaQueryList>,
    on_change: Callback<Environment>,
}

impl Reporter {
    fn report(&self) {
        self.on_change.emit(Environment {
            visible: self.on_screen.get() && !document().hidden(),
            reached: self.reached.get(),
            reduced_motion: self.reduced_motion.as_ref().is_some_and(MediaQueryList::matches),
        });
    }
}

/// Reports until the result is dropped.
fn subscribe(root: &Element, signal: &AbortSignal, on_change: Callback<Environment>) -> impl Sized + use<> {
    let reporter = Rc::new(Reporter {
        on_screen: Cell::new(false),
        reached: Cell::new(false),
        reduced_motion: media_query("(prefers-reduced-motion: reduce)"),
        on_change,
    });
    reporter.report();

    let screen = ViewportObserver::new(root, "0px", {
        let reporter = reporter.clone();
        move |inside| {
            reporter.on_screen.set(inside);
            reporter.report();
        }
    });
    let reading_area = ViewportObserver::new(root, READING_AREA, {
        let reporter = reporter.clone();
        move |inside| {
            if inside {
                reporter.reached.set(true);
                reporter.report();
            }
        }
    });
    let report_on = |target: &web_sys::EventTarget, event| {
        let reporter = reporter.clone();
        PageListener::new(target, event, signal, move || reporter.report())
    };
    let tab = report_on(&document(), "visibilitychange");
    let motion = reporter.reduced_motion.as_ref().map(|query| report_on(query, "change"));
    (screen, reading_area, tab, motion)
}
