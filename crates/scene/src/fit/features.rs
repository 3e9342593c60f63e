//! What a page chooses to show of a figure, apart from its lanes and its sentence.

use queuescope_format::{Control, Error, Figure, closest};

use crate::run::PreparedRun;

const FEATURE_NAMES: [&str; 5] = ["play", "scrubber", "legend", "charts", "share"];

/// The parts of a figure that a page can do without. By default all are shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Features {
    /// The title and the caption.
    pub heading: bool,
    /// The playback buttons, the clock and the speed.
    pub play: bool,
    pub scrubber: bool,
    pub legend: bool,
    pub charts: bool,
    /// Share, and the way to the playground.
    pub share: bool,
    /// Whether the reader can press the picture, and so has something to undo.
    pub interactive: bool,
    /// The names of the author's controls to show. `None` is all of them.
    controls: Option<Vec<String>>,
}

impl Default for Features {
    fn default() -> Self {
        Self {
            heading: true,
            play: true,
            scrubber: true,
            legend: true,
            charts: true,
            share: true,
            interactive: true,
            controls: None,
        }
    }
}

impl Features {
    /// Only the picture and its words.
    pub fn without_controls() -> Self {
        Self { interactive: false, ..Self::from_names(&["legend", "charts"]) }
    }

    /// Reads names that are set apart by spaces or commas. Each must be a feature, or one of the figure's controls.
    pub fn from_list(list: &str, figure: &Figure) -> Result<Self, Error> {
        let names: Vec<&str> = list.split(',').flat_map(str::split_whitespace).collect();
        let controls = figure.controls.iter().map(|control| control.name.as_str());
        let known: Vec<&str> = FEATURE_NAMES.into_iter().chain(controls).collect();
        let Some(unknown) = names.iter().find(|name| !known.contains(name)) else {
            return Ok(Self::from_names(&names));
        };
        let guess = closest(unknown, &known).map(|known| format!("Did you mean `{known}`? ")).unwrap_or_default();
        let hint = format!("{guess}Write `false`, or any of: {}.", known.join(", "));
        Err(Error::new(format!("`controls` names `{unknown}`, which this figure does not have"), Some(hint)))
    }

    fn from_names(names: &[&str]) -> Self {
        let [play, scrubber, legend, charts, share] = FEATURE_NAMES.map(|feature| names.contains(&feature));
        let controls = Some(names.iter().map(|name| name.to_string()).collect());
        Self { heading: true, play, scrubber, legend, charts, share, interactive: true, controls }
    }

    pub fn shows(&self, control: &Control) -> bool {
        self.controls.as_ref().is_none_or(|names| names.contains(&control.name))
    }

    /// Whether it shows any of the controls that the stage draws.
    pub(super) fn shows_stage_buttons(&self, run: &PreparedRun) -> bool {
        let mut drawn = run.figure.controls.iter().enumerate().filter(|(index, _)| run.draws_control(*index));
        self.controls.is_none() || drawn.any(|(_, control)| self.shows(control))
    }

    /// The controls that go beside or under the stage, with their indices. `figure` may be ahead of the run.
    pub fn listed_controls<'a>(&self, run: &PreparedRun, figure: &'a Figure) -> Vec<(usize, &'a Control)> {
        let controls = figure.controls.iter().enumerate();
        controls.filter(|(index, control)| self.shows(control) && !run.draws_control(*index)).collect()
    }
}
