//! Inter, which comes with the program, and this machine's fonts for what Inter lacks.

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
static ALL: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&INTER);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// A face's place among all of them, which start with Inter's two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Face(usize);

impl Face {
    pub fn inter(bold: bool) -> Self {
        Self(bold.into())
    }

    /// The `font-family` by which [`options`] finds it.
    pub fn family(self) -> String {
        format!("face-{}", self.0)
    }
}

pub fn options(with_system_fonts: bool) -> Options<'static> {
    let font_resolver = FontResolver {
        select_font: Box::new(|font, fonts| {
            let named = match font.families() {
                [FontFamily::Named(family)] => family.strip_prefix("face-").and_then(|place| place.parse().ok()),
                _ => None,
            };
            fonts.faces().nth(named.unwrap_or(Face::inter(font.weight() >= 600).0)).map(|face| face.id)
        }),
        select_fallback: Box::new(|_, _, _| None),
    };
    Options { fontdb: if with_system_fonts { ALL.clone() } else { INTER.clone() }, font_resolver, ..Options::default() }
}

/// Whether a font needs a glyph for it: joiners, selectors and marks of direction are not drawn.
pub fn is_drawn(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        && !matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

pub fn inter_has(text: &str) -> bool {
    static CHARACTERS: LazyLock<Option<Charmap>> = LazyLock::new(|| Some(FontRef::new(INTER_FILES[0]).ok()?.charmap()));
    let has = |character| CHARACTERS.as_ref().is_some_and(|known| known.map(character).is_some());
    text.chars().all(|character: char| character.is_ascii() || has(character))
}

/// The face most like Inter that has all of a letter and its marks.
pub fn face_for(cluster: &str, bold: bool) -> Option<Face> {
    type Found = HashMap<(String, bool), Option<Face>>;
    static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);
    if inter_has(cluster) {
        return Some(Face::inter(bold));
    }
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    *found.entry((cluster.into(), bold)).or_insert_with(|| {
        let emoji = cluster.contains(|character| matches!(character, '\u{fe0f}' | '\u{1f000}'..'\u{20000}'));
        let mut faces: Vec<_> = ALL.faces().enumerate().collect();
        faces.sort_by_key(|(_, face)| unlikeness(face, emoji, bold));
        faces.into_iter().find(|(_, face)| covers(face, cluster)).map(|(place, _)| Face(place))
    })
}

fn unlikeness(face: &FaceInfo, emoji: bool, bold: bool) -> (bool, bool, bool, u16, &str) {
    let name = face.post_script_name.as_str();
    let plain = face.style == Style::Normal && face.stretch == Stretch::Normal && !face.monospaced;
    let sans = ["Inter", "Sans", "Gothic", "Hei", "UI"].iter().any(|word| name.contains(word));
    (name.contains("Emoji") != emoji, !plain, !sans, face.weight.0.abs_diff(if bold { 650 } else { 400 }), name)
}

fn covers(face: &FaceInfo, cluster: &str) -> bool {
    let has_all = |file: &[u8], index| {
        let known = FontRef::from_index(file, index).map(|font| font.charmap());
        known.is_ok_and(|known| cluster.chars().filter(|one| is_drawn(*one)).all(|one| known.map(one).is_some()))
    };
    ALL.with_face_data(face.id, has_all).unwrap_or(false)
}
