//! Breaks a part's name into lines between its words. A name is ASCII, so its width can be told without a browser.

/// In tenths of a pixel, at 12 px and semi-bold. It errs on the wide side for the page's fonts.
pub fn width(text: &str) -> usize {
    let of_character = |character| match character {
        'i' | 'j' | 'l' | 'I' => 38,
        'f' | 'r' | 't' | '-' => 52,
        'm' | 'w' | 'M' | 'W' => 114,
        'A'..='Z' => 86,
        _ if character.is_ascii() => 74,
        _ => 120,
    };
    text.chars().map(of_character).sum()
}

/// Each line is at most `room` wide. Only a word that is wider than that is itself broken.
pub fn lines(name: &str, room: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let (mut start, mut end) = (0, 0);
    for word in words(name) {
        let pieces = if width(word) <= room { vec![word] } else { word.split_inclusive(|_| true).collect() };
        for piece in pieces {
            if width(&name[start..end + piece.len()]) > room {
                lines.push(&name[start..end]);
                start = end;
            }
            end += piece.len();
        }
    }
    lines.push(&name[start..]);
    lines
}

/// `OrdersDLQueue-reader` is `Orders`, `DL`, `Queue-` and `reader`.
pub fn words(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let starts_a_word = |at: &usize| {
        let (before, here) = (bytes[at - 1], bytes[*at]);
        let ends_an_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        matches!(before, b'-' | b'_') || here.is_ascii_uppercase() && (!before.is_ascii_uppercase() || ends_an_acronym)
    };
    let bounds: Vec<_> = [0].into_iter().chain((1..name.len()).filter(starts_a_word)).chain([name.len()]).collect();
    bounds.windows(2).map(|pair| &name[pair[0]..pair[1]]).collect()
}
