//! How tall a figure will be in the essay, so that nothing jumps when it loads.
//!
//! That depends on its width, which container queries follow, and on the height that it may take, among whose
//! [`Fit`]s a CSS expression chooses as the element will.

use queuescope_scene::{Arrangement, Features, Fit, NARROWEST, PreparedRun};

/// The essay's figures grow no wider.
const WIDEST: u16 = 1286;
/// Heights are taken to hold between two widths this far apart at which they agree. That saves most of the layouts.
const STRIDE: u16 = 24;

/// Rules that set `--figure-height`: the element's least height, and the greatest of its fallback picture.
pub fn rules(name: &str, run: &PreparedRun) -> String {
    let mut rules = format!(
        "#{name}{{--room:calc(var(--qs-max-height,100svh) - var(--heading));\
         --figure-height:calc(var(--heading) + var(--body))}}\n\
         #{name}[heading=false]{{--heading:0px}}\n"
    );
    let mut width = NARROWEST as u16;
    loop {
        let declarations = declarations(run, width);
        rules += &format!("@container (width>={width}px){{#{name}{{{declarations}}}}}\n");
        match next_change(width, |wider| self::declarations(run, wider) != declarations) {
            Some(wider) => width = wider,
            None => return rules,
        }
    }
}

/// The least width above `from` that `differs`.
fn next_change(from: u16, differs: impl Fn(u16) -> bool) -> Option<u16> {
    let mut same = from;
    while same < WIDEST {
        let ahead = (same + STRIDE).min(WIDEST);
        if differs(ahead) {
            let between: Vec<u16> = (same + 1..ahead).collect();
            return Some(same + 1 + between.partition_point(|width| !differs(*width)) as u16);
        }
        same = ahead;
    }
    None
}

fn declarations(run: &PreparedRun, width: u16) -> String {
    let (width, features) = (f32::from(width), Features::default());
    let fits: Vec<Fit> = Fit::candidates(run, Arrangement::of(run, width, &features), width, &features).collect();
    let (shortest, taller) = fits.split_last().expect("there is always a way to show a figure");
    // Each term is its height if that fits the room, and otherwise no more than zero.
    let term = |fit: &Fit| format!(",min({0}px,(var(--room) - {0}px + .5px)*9999)", fit.body_height);
    let terms: String = taller.iter().map(term).collect();
    format!("--heading:{}px;--body:max({}px{terms})", shortest.heading_height, shortest.body_height)
}
