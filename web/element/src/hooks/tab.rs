use queuescope_scene::{Fit, PreparedRun, Tab, changed_lanes};
use yew::prelude::*;

use crate::same::Same;

struct Choice {
    tab: Tab,
    /// The run and the lanes in focus that `tab` was last brought up to date with.
    run: Same<PreparedRun>,
    focus: Vec<usize>,
}

/// The chosen tab, and the callback by which the reader chooses.
///
/// It also moves by itself: to a hidden lane that a change has touched, and to the lanes in `focus` when those change.
#[hook]
pub fn use_tab(run: &Same<PreparedRun>, fit: &Fit, focus: &[usize]) -> (Tab, Callback<Tab>) {
    let choice = use_mut_ref(|| Choice { tab: Tab::default(), run: run.clone(), focus: Vec::new() });
    let redraw = use_force_update();
    let on_choose = use_callback((), {
        let choice = choice.clone();
        move |tab, ()| {
            choice.borrow_mut().tab = tab;
            redraw.force_update();
        }
    });

    let mut choice = choice.borrow_mut();
    if choice.focus != focus {
        choice.tab = fit.tab_showing(focus, choice.tab);
        choice.focus = focus.to_vec();
    }
    if choice.run != *run {
        // A reader who is looking at the charts can see the change there.
        if matches!(fit.nearest_tab(choice.tab), Tab::Lane(_)) {
            choice.tab = fit.tab_showing(&changed_lanes(&choice.run, run), choice.tab);
        }
        choice.run = run.clone();
    }
    (fit.nearest_tab(choice.tab), on_choose)
}
