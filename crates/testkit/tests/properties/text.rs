//! Text in any script is cut to fit, and only between clusters.

use queuescope_scene::Font;
use queuescope_testkit::LABELS;
use unicode_segmentation::UnicodeSegmentation;

const FONT: Font = Font { size: 14.0, bold: true };

/// Tries every room, and gives the number of different cuts.
fn cuts(text: &str, step: usize) -> usize {
    let mut lengths = Vec::new();
    for room in (0..FONT.width(text) as usize * 11 / 10 + 2).step_by(step) {
        let fitted = FONT.fit(text, room as f32);
        assert!(FONT.width(&fitted) <= room as f32 + 0.01, "`{fitted}` in {room} px");
        let kept = fitted.trim_matches(['\u{2068}', '\u{2069}', '…']);
        let whole = kept == text || text.grapheme_indices(true).any(|(at, _)| at == kept.len());
        assert!(text.starts_with(kept) && whole, "{text:?} was cut after {kept:?}");
        lengths.push(kept.len());
    }
    lengths.dedup();
    lengths.len()
}

#[test]
fn a_label_is_cut_between_clusters_and_keeps_as_many_as_fit() {
    for label in LABELS {
        assert!(cuts(label, 1) >= label.graphemes(true).count() / 2, "{label}");
    }
}

#[test]
fn no_mark_of_a_widely_used_script_is_cut_from_its_letter() {
    let blocks = [0x300..0x600, 0x606..0x6dd, 0x6de..0x700, 0x900..0xd4e, 0xd4f..0xf00, 0x1000..0x1050, 0x1780..0x1800];
    let more = [0x1ab0..0x1b00, 0x1dc0..0x2028, 0x20a0..0x2100, 0x3000..0x3100, 0xfe00..0xfe30, 0xff00..0xffa0];
    for code in blocks.into_iter().chain(more).flatten().chain(0x1f3f0..0x1f400) {
        let mark = char::from_u32(code).unwrap();
        assert!(cuts(&format!("注{mark}注{mark}注 and more"), 4) > 1);
    }
}

#[test]
fn right_to_left_text_is_set_apart_with_its_ellipsis() {
    assert_eq!(FONT.fit("חיפוש", 100.0), "\u{2068}חיפוש\u{2069}");
    assert_eq!(FONT.fit("חיפוש הזמנות", 45.0), "\u{2068}חיפ…\u{2069}");
    assert_eq!(FONT.fit("Поиск", 100.0), "Поиск");
}
