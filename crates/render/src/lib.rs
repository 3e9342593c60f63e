//! Picture files of a run. All three kinds start from the scene's SVG, so they show what the page shows.

mod animation;
mod colours;
mod fonts;
mod raster;
mod typeset;

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::OnceLock;

use queuescope_format::Error;
use queuescope_scene::export::{MARGIN, magnified};
use queuescope_scene::{NARROWEST, Position, PreparedRun, Stage};

/// The widest layout. A wider picture is this one magnified, which is how to get a sharper one.
pub const FULL_WIDTH: u16 = 960;
pub const WIDTHS: RangeInclusive<u16> = (NARROWEST + 2.0 * MARGIN) as u16..=4 * FULL_WIDTH;

/// A show, framed for pictures of one width and theme.
pub struct Renderer {
    stage: Stage,
    zoom: f32,
    dark: bool,
    missing: OnceLock<char>,
}

impl Renderer {
    /// `width` is in pixels, and is brought within [`WIDTHS`].
    pub fn new(run: Rc<PreparedRun>, width: u16, dark: bool) -> Self {
        let width = width.clamp(*WIDTHS.start(), *WIDTHS.end());
        let laid_out = f32::from(width.min(FULL_WIDTH));
        Self {
            stage: Stage::new(run, laid_out - 2.0 * MARGIN),
            zoom: f32::from(width) / laid_out,
            dark,
            missing: OnceLock::new(),
        }
    }

    pub fn svg(&mut self, position: Position) -> String {
        magnified(&mut self.stage, position, self.dark, self.zoom)
    }

    pub fn png(&mut self, position: Position) -> Result<Vec<u8>, Error> {
        raster::draw(&self.svg(position), &self.missing)?.encode_png().map_err(failure)
    }

    /// The whole run, at the pace at which the page plays it. `progress` is told the frames done, and their total.
    pub fn gif(&mut self, progress: &mut dyn FnMut(usize, usize)) -> Result<Vec<u8>, Error> {
        animation::film(self, progress)
    }

    /// A character that a PNG or GIF showed as a box, because no font has it.
    pub fn missing_character(&self) -> Option<char> {
        self.missing.get().copied()
    }
}

fn failure(error: impl std::error::Error) -> Error {
    Error::new(format!("the picture cannot be made: {error}"), None)
}
