//! SVG to pixels, in a font that comes with the program.

use std::sync::{Arc, LazyLock, OnceLock};

use queuescope_format::{Error, words};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, FaceInfo, ID, Source, Style, Weight};
use resvg::usvg::{FontResolver, Options, Tree};

use crate::failure;

/// 160 MB of memory for each picture in the making.
pub const MOST_PIXELS: usize = 40_000_000;

static INTER: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let faces: [&[u8]; 2] =
        [include_bytes!("../fonts/Inter-Regular.otf"), include_bytes!("../fonts/Inter-SemiBold.otf")];
    let mut fonts = Database::new();
    for face in faces {
        fonts.load_font_source(Source::Binary(Arc::new(face)));
    }
    Arc::new(fonts)
});

/// Read only when Inter lacks a character, so that most pictures are the same on every machine.
static WITH_SYSTEM_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&INTER);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// Notes in `missing` a character that no font has.
pub fn draw(svg: &str, missing: &OnceLock<char>) -> Result<Pixmap, Error> {
    let font_resolver = FontResolver {
        select_font: Box::new(|font, _| {
            INTER.faces().find(|face| is_bold(face.weight) == is_bold(Weight(font.weight()))).map(|face| face.id)
        }),
        select_fallback: Box::new(|character, tried, fonts| {
            let face = fallback(character, tried, fonts);
            if face.is_none() {
                missing.get_or_init(|| character);
            }
            face
        }),
    };
    let options = Options { fontdb: INTER.clone(), font_resolver, ..Options::default() };
    let tree = Tree::from_str(svg, &options).map_err(failure)?;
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

fn is_bold(weight: Weight) -> bool {
    weight >= Weight::SEMIBOLD
}

/// A face that has the character: upright and about as heavy as the one first tried, if there is such a one.
fn fallback(character: char, tried: &[ID], fonts: &mut Arc<Database>) -> Option<ID> {
    *fonts = WITH_SYSTEM_FONTS.clone();
    let weight = fonts.face(*tried.first()?)?.weight;
    let is_unlike = |face: &&FaceInfo| face.style != Style::Normal || face.weight.0.abs_diff(weight.0) > 100;
    let unlike = fonts.faces().filter(is_unlike).map(|face| face.id);
    let passed_over: Vec<ID> = tried.iter().copied().chain(unlike).collect();
    let select = FontResolver::default_fallback_selector();
    select(character, &passed_over, fonts).or_else(|| select(character, tried, fonts))
}
