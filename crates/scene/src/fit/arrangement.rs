//! Where the sentence and the controls go.

use super::Features;
use super::surround::Surround;
use crate::layout::{Layout, Shown};
use crate::run::PreparedRun;

const RAIL_FROM: f32 = 1000.0;
const PHONE_BELOW: f32 = 600.0;
pub(super) const RAIL_WIDTH: f32 = 292.0;
const RAIL_GAP: f32 = 24.0;

/// Where the sentence and the controls go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Beside the stage.
    Rail,
    /// Under the stage, with the controls side by side.
    Column,
    /// Under the stage, with a row for each control.
    Phone,
}

impl Arrangement {
    /// For a figure of this width. A wide one has a rail, unless that would tower over a short stage.
    ///
    /// Keep the answer while the reader changes the run, or the controls could move from under their hand.
    pub fn of(run: &PreparedRun, width: f32, features: &Features) -> Self {
        let whole_height = |arrangement: Self| {
            let stage = Layout::of(run, arrangement.stage_width(width), &Shown::all(run));
            Surround::new(run, arrangement, width, features).body_height(stage.height)
        };
        match width {
            RAIL_FROM.. if whole_height(Self::Rail) <= whole_height(Self::Column) => Self::Rail,
            PHONE_BELOW.. => Self::Column,
            _ => Self::Phone,
        }
    }

    /// What the stage gets of a figure's width.
    pub fn stage_width(self, width: f32) -> f32 {
        match self {
            Self::Rail => width - RAIL_WIDTH - RAIL_GAP,
            Self::Column | Self::Phone => width,
        }
    }

    /// Its class in the element's style sheet.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rail => "rail",
            Self::Column => "column",
            Self::Phone => "phone",
        }
    }
}
