//! How tall each built-in figure will be, so that nothing jumps when it loads.
//!
//! That depends on its width, and on the height that it may take, by which it chooses among its [`Fit`]s. The element
//! reads this from a script, in any page. The essay also has it as CSS, which holds before any script has run.

use std::path::Path;
use std::{fs, io};

use queuescope_scene::{Arrangement, Features, Fit, NARROWEST, PreparedRun};

/// The essay's figures grow no wider.
const WIDEST: u16 = 1286;
/// Heights are taken to hold between two widths this far apart at which they agree. That saves most of the layouts.
const STRIDE: u16 = 24;

/// One figure's heights at every width.
pub struct FigureHeights {
    name: String,
    with_controls: Vec<Step>,
    without_controls: Vec<Step>,
}

/// It holds up to the next step's width.
struct Step {
    from_width: u16,
    heights: Heights,
}

#[derive(PartialEq)]
struct Heights {
    heading: f32,
    /// One for each fit, tallest first.
    bodies: Vec<f32>,
}

pub fn write(site: &Path, figures: &[FigureHeights]) -> io::Result<()> {
    fs::write(site.join("figures/figure-heights.css"), figures.iter().map(FigureHeights::css).collect::<String>())?;
    let entries: String = figures.iter().map(FigureHeights::script_entry).collect();
    fs::write(site.join("queuescope-heights.js"), format!("export default {{\n{entries}}};\n"))
}

impl FigureHeights {
    pub fn measure(name: &str, run: &PreparedRun) -> Self {
        Self {
            name: name.into(),
            with_controls: steps(run, &Features::default()),
            without_controls: steps(run, &Features::without_controls()),
        }
    }

    /// Rules that set `--figure-height`: the element's least height, and the greatest of its fallback picture.
    fn css(&self) -> String {
        let name = &self.name;
        let mut rules = format!(
            "#{name}{{--room:calc(var(--qs-max-height,100svh) - var(--heading));\
             --figure-height:calc(var(--heading) + var(--body))}}\n\
             #{name}[heading=false]{{--heading:0px}}\n"
        );
        for Step { from_width, heights } in &self.with_controls {
            rules += &format!("@container (width>={from_width}px){{#{name}{{{}}}}}\n", heights.declarations());
        }
        rules
    }

    /// As `web/element/types/heights.d.ts` declares it.
    fn script_entry(&self) -> String {
        let list = |steps: &[Step]| steps.iter().map(Step::script_array).collect::<Vec<_>>().join(",");
        let (with, without) = (list(&self.with_controls), list(&self.without_controls));
        format!("{:?}:{{withControls:[{with}],withoutControls:[{without}]}},\n", self.name)
    }
}

impl Step {
    fn script_array(&self) -> String {
        let bodies: String = self.heights.bodies.iter().map(|body| format!(",{body}")).collect();
        format!("[{},{}{bodies}]", self.from_width, self.heights.heading)
    }
}

impl Heights {
    fn at(run: &PreparedRun, width: u16, features: &Features) -> Self {
        let width = f32::from(width);
        let fits: Vec<Fit> = Fit::candidates(run, Arrangement::of(run, width, features), width, features).collect();
        Self { heading: fits[0].heading_height, bodies: fits.iter().map(|fit| fit.body_height).collect() }
    }

    /// `--body` chooses among the fits as the element will.
    fn declarations(&self) -> String {
        let (shortest, taller) = self.bodies.split_last().expect("there is always a way to show a figure");
        // Each term is its height if that fits the room, and otherwise no more than zero.
        let term = |body| format!(",min({body}px,(var(--room) - {body}px + .5px)*9999)");
        let terms: String = taller.iter().map(term).collect();
        format!("--heading:{}px;--body:max({shortest}px{terms})", self.heading)
    }
}

fn steps(run: &PreparedRun, features: &Features) -> Vec<Step> {
    let step = |from_width| Step { from_width, heights: Heights::at(run, from_width, features) };
    std::iter::successors(Some(step(NARROWEST as u16)), |last| {
        next_change(last.from_width, |wider| Heights::at(run, wider, features) != last.heights).map(step)
    })
    .collect()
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
