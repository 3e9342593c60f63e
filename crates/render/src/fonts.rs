//! Inter, which comes with the program, and the system's fonts for what Inter lacks.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use resvg::usvg::fontdb::{Database, FaceInfo, Source, Stretch, Style};
use resvg::usvg::{FontFamily, FontResolver, Options};
use skrifa::charmap::Charmap;
use skrifa::{FontRef, MetadataProvider};

/// The regular face, then the bold.
const INTER_FILES: [&[u8]; 2] =
    [include_bytes!("../fonts/Inter-Regular.otf"), include_bytes!("../fonts/Inter-SemiBold.otf")];

static INTER: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for face in INTER_FILES {
        fonts.load_font_source(Source::Binary(Arc::new(face)));
    }
    Arc::new(fonts)
});

/// Read only when Inter lacks a character, so that most pictures are the same on every machine.
static INTER_AND_SYSTEM: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&INTER);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

const REGULAR_WEIGHT: u16 = 400;
/// The weight of the scene's bold text, and of Inter's bold face.
const SEMIBOLD_WEIGHT: u16 = 600;
/// Between semibold and bold, so that a system face of either weight is as good a match.
const FALLBACK_BOLD_WEIGHT: u16 = 650;
const FAMILY_PREFIX: &str = "face-";

/// An index into the font database, which starts with Inter's two faces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Face(usize);

impl Face {
    pub fn inter(bold: bool) -> Self {
        Self(bold.into())
    }

    /// A `font-family` that selects exactly this face.
    pub fn family(self) -> String {
        format!("{FAMILY_PREFIX}{}", self.0)
    }

    fn from_family(family: &str) -> Option<Self> {
        family.strip_prefix(FAMILY_PREFIX)?.parse().ok().map(Self)
    }
}

pub fn inter_only() -> Options<'static> {
    options(INTER.clone())
}

pub fn inter_and_system() -> Options<'static> {
    options(INTER_AND_SYSTEM.clone())
}

/// Text is drawn in Inter unless it names a [`Face`]. resvg's own fallback is off: `typeset` says why.
fn options(fontdb: Arc<Database>) -> Options<'static> {
    let font_resolver = FontResolver {
        select_font: Box::new(|font, fonts| {
            let named = match font.families() {
                [FontFamily::Named(family)] => Face::from_family(family),
                _ => None,
            };
            let Face(index) = named.unwrap_or(Face::inter(font.weight() >= SEMIBOLD_WEIGHT));
            fonts.faces().nth(index).map(|face| face.id)
        }),
        select_fallback: Box::new(|_, _, _| None),
    };
    Options { fontdb, font_resolver, ..Options::default() }
}

/// Whether a font needs a glyph for it.
pub fn is_drawn(character: char) -> bool {
    let joins_or_directs = matches!(
        character,
        '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
    );
    let selects_a_variant = matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}');
    !(character.is_control() || joins_or_directs || selects_a_variant)
}

pub fn inter_has(text: &str) -> bool {
    static CHARACTERS: LazyLock<Option<Charmap>> = LazyLock::new(|| Some(FontRef::new(INTER_FILES[0]).ok()?.charmap()));
    let has = |character| CHARACTERS.as_ref().is_some_and(|known| known.map(character).is_some());
    text.chars().all(|character: char| character.is_ascii() || has(character))
}

/// The face most like Inter that has every character of this grapheme cluster.
pub fn face_for(cluster: &str, bold: bool) -> Option<Face> {
    type Cache = HashMap<(String, bool), Option<Face>>;
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    if inter_has(cluster) {
        return Some(Face::inter(bold));
    }
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    *cache.entry((cluster.into(), bold)).or_insert_with(|| {
        let wanted = Wanted {
            emoji: cluster.contains(|character| matches!(character, '\u{fe0f}' | '\u{1f000}'..'\u{20000}')),
            weight: if bold { FALLBACK_BOLD_WEIGHT } else { REGULAR_WEIGHT },
        };
        let mut faces: Vec<_> = INTER_AND_SYSTEM.faces().enumerate().collect();
        faces.sort_by_key(|(_, face)| wanted.mismatch(face));
        faces.into_iter().find(|(_, face)| covers(face, cluster)).map(|(index, _)| Face(index))
    })
}

struct Wanted {
    emoji: bool,
    weight: u16,
}

/// How far a face is from what is wanted. The fields are in order of importance, and the least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch<'a> {
    wrong_about_emoji: bool,
    styled: bool,
    serif: bool,
    weight_gap: u16,
    /// Breaks ties, so that the choice does not depend on the order in which fonts were found.
    name: &'a str,
}

impl Wanted {
    fn mismatch<'a>(&self, face: &'a FaceInfo) -> Mismatch<'a> {
        let name = face.post_script_name.as_str();
        Mismatch {
            wrong_about_emoji: name.contains("Emoji") != self.emoji,
            styled: face.style != Style::Normal || face.stretch != Stretch::Normal || face.monospaced,
            serif: !["Inter", "Sans", "Gothic", "Hei", "UI"].iter().any(|word| name.contains(word)),
            weight_gap: face.weight.0.abs_diff(self.weight),
            name,
        }
    }
}

fn covers(face: &FaceInfo, cluster: &str) -> bool {
    let has_all = |file: &[u8], index| {
        let Ok(font) = FontRef::from_index(file, index) else { return false };
        let charmap = font.charmap();
        cluster.chars().filter(|character| is_drawn(*character)).all(|character| charmap.map(character).is_some())
    };
    INTER_AND_SYSTEM.with_face_data(face.id, has_all).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use queuescope_format::Document;
    use queuescope_scene::{PreparedRun, Theme};

    use super::inter_has;
    use crate::Renderer;

    #[test]
    fn built_in_figures_need_none_of_the_machines_fonts() {
        assert!(inter_has("≈"), "a time axis may say it");
        for name in queuescope_figures::names() {
            let document = Document::parse(name, queuescope_figures::toml(name).unwrap()).unwrap();
            let run = Rc::new(PreparedRun::load(&document, &[]).unwrap());
            let (length, mut renderer) = (run.timeline.length(), Renderer::new(run, 960, Theme::Light));
            for quarter in 0..=4 {
                let svg = renderer.svg(length * quarter / 4);
                assert_eq!(svg.chars().find(|letter| !inter_has(&letter.to_string())), None, "{name}");
            }
        }
    }
}
