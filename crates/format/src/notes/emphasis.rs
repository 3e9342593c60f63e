//! The marks in an author's text: `*strong*`, `**strong**` and `` `code` ``.
//!
//! A mark counts only in a pair, at the edges of words. Any other stays as typed, so that `2 * 3`, `2*3*4` and
//! `jobs.*.missed` need no escape.

/// How a stretch of an author's text is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    None,
    Strong,
    Code,
}

/// A stretch of text with one emphasis, without its marks. A value that was filled in is a phrase of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub text: String,
    pub emphasis: Emphasis,
}

/// A piece of a text whose values have been filled in.
pub(super) enum Filled {
    Typed(String),
    /// A label or a number from the run, in which no character is a mark.
    Value(String),
}

#[derive(Clone, Copy)]
struct Letter {
    character: char,
    /// The index of its piece.
    piece: usize,
    can_be_mark: bool,
    emphasis: Emphasis,
}

/// A pair of marks may have values between them.
pub(super) fn phrases(pieces: &[Filled]) -> Vec<Phrase> {
    let mut letters = Vec::new();
    for (piece, filled) in pieces.iter().enumerate() {
        let (Filled::Typed(text) | Filled::Value(text)) = filled;
        let can_be_mark = matches!(filled, Filled::Typed(_));
        letters.extend(text.chars().map(|character| Letter {
            character,
            piece,
            can_be_mark,
            emphasis: Emphasis::None,
        }));
    }
    // Code comes first, as a star within it is no mark.
    let letters = apply_marks(&apply_marks(&letters, Emphasis::Code), Emphasis::Strong);
    let phrase = |alike: &[Letter]| Phrase {
        text: alike.iter().map(|letter| letter.character).collect(),
        emphasis: alike[0].emphasis,
    };
    letters.chunk_by(|one, next| (one.piece, one.emphasis) == (next.piece, next.emphasis)).map(phrase).collect()
}

/// Takes out each pair of this emphasis's marks, and gives it to the letters between them.
fn apply_marks(letters: &[Letter], emphasis: Emphasis) -> Vec<Letter> {
    let (mark, most_marks) = if emphasis == Emphasis::Code { ('`', 1) } else { ('*', 2) };
    let is_mark = |letter: &Letter| letter.can_be_mark && letter.character == mark;
    let mut result: Vec<Letter> = Vec::new();
    // Where in `result` the opening marks are, and how many.
    let mut open = None;
    let mut groups = letters.chunk_by(|one, next| is_mark(one) == is_mark(next)).peekable();
    while let Some(group) = groups.next() {
        let (before, after) = (result.last().copied(), groups.peek().map(|next| next[0]));
        if is_mark(&group[0]) && group.len() <= most_marks {
            if let Some((start, count)) = open.take_if(|(_, count)| *count == group.len() && closes(before, after)) {
                result.drain(start..start + count);
                for letter in result[start..].iter_mut().filter(|letter| letter.emphasis == Emphasis::None) {
                    (letter.emphasis, letter.can_be_mark) = (emphasis, false);
                }
                continue;
            }
            if opens(emphasis, before, after) {
                open = Some((result.len(), group.len()));
            }
        }
        result.extend(group);
    }
    result
}

/// Only ASCII letters make a mark part of a word: many other scripts have no spaces, or join particles to words.
fn opens(emphasis: Emphasis, before: Option<Letter>, after: Option<Letter>) -> bool {
    let continues = |letter: Letter| letter.character.is_ascii_alphanumeric() || "._-)]\\".contains(letter.character);
    // A star before such punctuation is a wildcard, as in `*.pdf`.
    let starts = |Letter { character, can_be_mark, .. }| {
        let is_wildcard = emphasis == Emphasis::Strong && can_be_mark && ".,:;?_-/)]".contains(character);
        !character.is_whitespace() && !is_wildcard
    };
    !before.is_some_and(continues) && after.is_some_and(starts)
}

fn closes(before: Option<Letter>, after: Option<Letter>) -> bool {
    before.is_some_and(|letter| !letter.character.is_whitespace())
        && !after.is_some_and(|letter| letter.character.is_ascii_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With strong phrases in angle brackets, and code in square ones.
    fn shown(pieces: &[Filled]) -> String {
        let show = |Phrase { text, emphasis }| match emphasis {
            Emphasis::None => text,
            Emphasis::Strong => format!("<{text}>"),
            Emphasis::Code => format!("[{text}]"),
        };
        phrases(pieces).into_iter().map(show).collect()
    }

    fn typed(text: &str) -> Filled {
        Filled::Typed(text.into())
    }

    #[test]
    fn a_pair_of_marks_gives_emphasis() {
        for (text, expected) in [
            ("It is *still there*, not **gone**.", "It is <still there>, not <gone>."),
            ("*Twice.* (*$5*)", "<Twice.> (<$5>)"),
            ("Set `jobs.*.missed` and `*a*`.", "Set [jobs.*.missed] and [*a*]."),
            ("*#3* and *+2*", "<#3> and <+2>"),
            ("*Set `fifo` now*", "<Set >[fifo]< now>"),
            ("*2 * 3* and *a *b*", "<2 * 3> and *a <b>"),
            ("これは*重要*です", "これは<重要>です"),
            ("ה*הזמנה* אבדה", "ה<הזמנה> אבדה"),
        ] {
            assert_eq!(shown(&[typed(text)]), expected);
        }
    }

    #[test]
    fn any_other_mark_stays_as_typed() {
        for text in [
            "",
            "*",
            "a *lone star, a `lone tick",
            "2 * 3 * 4, 2*3*4 and (a+b)*2*(c)",
            "snake_case and _under_",
            "jobs.*.missed or jobs.*.once",
            "*.pdf, *-xl or M2*",
            "free* or cheap*",
            "don`t and can`t",
            "** ** and `` and ***a*** and **a*",
            "```fence```",
        ] {
            assert_eq!(shown(&[typed(text)]), text);
        }
    }

    #[test]
    fn marks_go_round_values_and_never_come_from_them() {
        let value = |text: &str| Filled::Value(text.into());
        assert_eq!(shown(&[typed("for *"), value("5 s"), typed(" more*")]), "for <5 s>< more>");
        assert_eq!(shown(&[value("*a* `b`"), typed(" *c "), value("d*")]), "*a* `b` *c d*");
    }
}
