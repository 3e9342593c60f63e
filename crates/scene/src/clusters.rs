//! Where text may be cut: not between a letter and its marks, nor within a conjunct, a flag or a joined emoji.
//!
//! A library's tables would be a twentieth of the page's download. These rules are coarser, so they pass over some
//! places where a cut would do. The tests hold them to `unicode-segmentation` for the widely used scripts.

pub(crate) const JOINER: char = '\u{200d}';

/// Whether it belongs to the character before it.
pub(crate) fn is_mark(character: char) -> bool {
    let code = character as u32;
    match code {
        // The scripts of India share one plan, and so do Thai and Lao.
        0x900..0xd80 => {
            matches!(code & 0x7f, 0..=4 | 0x3a..=0x57 | 0x62 | 0x63)
                || matches!(code, 0x9fe | 0xa70..=0xa75 | 0xafa..=0xaff | 0xcf3)
        }
        0xe00..0xf00 => matches!(code & 0x7f, 0x31 | 0x33..=0x3c | 0x47..=0x4e),
        ..0x10000 => MARKS.iter().any(|(first, last)| (*first..=*last).contains(&(code as u16))),
        _ => matches!(code, 0x1f3fb..=0x1f3ff | 0xe0020..=0xe01ef),
    }
}

const MARKS: [(u16, u16); 28] = [
    (0x300, 0x36f),
    (0x483, 0x489),
    (0x591, 0x5c9),
    (0x610, 0x61a),
    (0x64b, 0x65f),
    (0x670, 0x670),
    (0x6d6, 0x6ed),
    (0x730, 0x74a),
    (0x7a6, 0x7b0),
    (0x8ca, 0x8ff),
    (0xd81, 0xd83),
    (0xdca, 0xdf3),
    (0xf71, 0xfbc),
    (0x102b, 0x103e),
    (0x1160, 0x11ff),
    (0x17b4, 0x17d3),
    (0x17dd, 0x17dd),
    (0x1ab0, 0x1aff),
    (0x1dc0, 0x1dff),
    (0x200c, 0x200d),
    (0x20d0, 0x20ff),
    (0x302a, 0x302f),
    (0x3099, 0x309a),
    (0xd7b0, 0xd7ff),
    (0xfb1e, 0xfb1e),
    (0xfe00, 0xfe0f),
    (0xfe20, 0xfe2f),
    (0xff9e, 0xff9f),
];

/// It joins the next consonant on.
pub(crate) fn is_virama(character: char) -> bool {
    matches!(character as u32, 0x1039 | 0x17d2)
        || matches!(character as u32, code @ 0x900..0xd80 if code & 0x7f == 0x4d)
}

fn is_half_a_flag(character: &char) -> bool {
    matches!(character, '\u{1f1e6}'..='\u{1f1ff}')
}

/// Whether a cluster starts at this byte, which starts a character.
pub(crate) fn starts_at(text: &str, at: usize) -> bool {
    let (mut earlier, Some(next)) = (text[..at].chars().rev(), text[at..].chars().next()) else { return true };
    if is_half_a_flag(&next) {
        return earlier.take_while(is_half_a_flag).count().is_multiple_of(2);
    }
    next.is_ascii() || earlier.next().is_none_or(|before| before != JOINER && !is_virama(before) && !is_mark(next))
}

pub(crate) fn first(text: &str) -> &str {
    &text[..text.char_indices().map(|(at, _)| at).find(|at| *at > 0 && starts_at(text, *at)).unwrap_or(text.len())]
}
