//! SVG to pixels.

use std::sync::OnceLock;

use queuescope_format::{Error, words};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;

use crate::{cannot_render, fonts, typeset};

/// At four bytes each, 160 MB of memory.
pub const MOST_PIXELS: usize = 40_000_000;
/// The most that a GIF's header can state.
const MOST_ROWS: u32 = u16::MAX as u32;

/// Sets `missing_character` to a character that no font has, if it meets one.
pub fn draw(svg: &str, missing_character: &OnceLock<char>) -> Result<Pixmap, Error> {
    let tree = if fonts::inter_has(svg) {
        Tree::from_str(svg, &fonts::inter_only())
    } else {
        let typeset = typeset::with_fallback_fonts(svg, missing_character).map_err(cannot_render)?;
        Tree::from_str(&typeset, &fonts::inter_and_system())
    };
    let tree = tree.map_err(cannot_render)?;
    let size = tree.size().to_int_size();
    let mut pixels = allocate(size.width(), size.height())?;
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    Ok(pixels)
}

fn allocate(width: u32, height: u32) -> Result<Pixmap, Error> {
    let too_large = || {
        let [width, height] = [width, height].map(|side| words::count(side.into()));
        let advice = "Ask for an SVG, another width, or a scenario with fewer parts.";
        Error::new(format!("a picture of {width} by {height} pixels is too large"), Some(advice.into()))
    };
    if height > MOST_ROWS || width as usize * height as usize > MOST_PIXELS {
        return Err(too_large());
    }
    Pixmap::new(width, height).ok_or_else(too_large)
}
