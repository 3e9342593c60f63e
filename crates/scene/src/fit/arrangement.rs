//! Where the sentence and the controls go, at each width.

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
    /// For a figure of this width.
    pub fn at(width: f32) -> Self {
        match width {
            RAIL_FROM.. => Self::Rail,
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
