//! SVG to pixels.

use std::sync::OnceLock;

use queuescope_format::{Error, words};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;

use crate::{failure, fonts, typeset};

/// 160 MB of memory for each picture in the making.
pub const MOST_PIXELS: usize = 40_000_000;

/// Notes in `missing` a character that no font has.
pub fn draw(svg: &str, missing: &OnceLock<char>) -> Result<Pixmap, Error> {
    let reset = typeset::foreign_text(svg, missing).map_err(failure)?;
    let tree = Tree::from_str(reset.as_deref().unwrap_or(svg), &fonts::options(reset.is_some())).map_err(failure)?;
    let size = tree.size().to_int_size();
    let (width, height) = (size.width(), size.height());
    let fits = height <= u16::MAX.into() && width as usize * height as usize <= MOST_PIXELS;
    let mut pixels = fits.then(|| Pixmap::new(width, height)).flatten().ok_or_else(|| {
        let [width, height] = [width, height].map(|side| words::count(side.into()));
        let advice = "Ask for an SVG, another width, or a scenario with fewer parts.";
        Error::new(format!("a picture of {width} by {height} pixels is too large"), Some(advice.into()))
    })?;
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    Ok(pixels)
}
