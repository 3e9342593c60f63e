//! Sets text that Inter cannot draw alone, a word at a time.
//!
//! Left to itself, resvg draws boxes wherever one line needs two fonts and either of them joins letters.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use queuescope_scene::Font;
use resvg::usvg::roxmltree::{Document, Error, Node};
use resvg::usvg::{self, Tree};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use crate::fonts::{self, Face};

/// The width of Inter's space, in ems.
const SPACE_EMS: f32 = 0.27;
/// The font size at which words are measured.
const MEASURING_SIZE: f32 = 100.0;
const RIGHT_TO_LEFT_OVERRIDE: &str = "\u{202e}";

/// Letters that one face draws in one direction and colour, or else a space.
#[derive(Clone)]
struct Word<'a> {
    text: String,
    face: Face,
    right_to_left: bool,
    fill: &'a str,
}

/// The document, with each line that Inter cannot draw replaced by its words, each in a face that has its letters.
///
/// Sets `missing_character` to a character that no font has, if it meets one.
pub fn with_fallback_fonts(svg: &str, missing_character: &OnceLock<char>) -> Result<String, Error> {
    let document = Document::parse(svg)?;
    let needs_fallback = |node: &Node| node.has_tag_name("text") && !fonts::inter_has(&svg[node.range()]);
    let mut out = String::new();
    let mut copied_to = 0;
    for line in document.descendants().filter(needs_fallback) {
        out += &svg[copied_to..line.range().start];
        out += &typeset_line(line, missing_character);
        copied_to = line.range().end;
    }
    Ok(out + &svg[copied_to..])
}

fn inherited<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.ancestors().find_map(|node| node.attribute(name))
}

fn is_bold(node: Node) -> bool {
    inherited(node, "font-weight") == Some("600")
}

/// A line that comes out wider than the layout estimated is squeezed to fit.
fn typeset_line(line: Node, missing_character: &OnceLock<char>) -> String {
    let number = |name| line.attribute(name).and_then(|value| value.parse::<f32>().ok());
    let [x, y, size] = ["x", "y", "font-size"].map(|name| number(name).unwrap_or(0.0));
    let spans: Vec<Node> = line.descendants().filter(Node::is_text).collect();
    let mut drawn = String::new();
    let mut width = 0.0;
    for word in words(&spans, missing_character) {
        if word.text == " " {
            width += SPACE_EMS * size;
        } else {
            drawn += &word.element(width, size);
            width += word.width_in_ems() * size;
        }
    }
    let estimated_width = |span: &Node| Font { size, bold: is_bold(*span) }.width(span.text().unwrap_or_default());
    let squeeze = (spans.iter().map(estimated_width).sum::<f32>() / width).min(1.0);
    let left = match line.attribute("text-anchor") {
        Some("middle") => x - width * squeeze / 2.0,
        Some("end") => x - width * squeeze,
        _ => x,
    };
    let opacity = number("opacity").unwrap_or(1.0);
    format!("<g opacity='{opacity}' transform='translate({left} {y}) scale({squeeze} 1)'>{drawn}</g>")
}

/// The words of a line, from left to right.
fn words<'a>(spans: &[Node<'a, '_>], missing_character: &OnceLock<char>) -> Vec<Word<'a>> {
    let mut text = String::new();
    let mut span_ends = Vec::new();
    for span in spans {
        text += span.text().unwrap_or_default();
        span_ends.push(text.len());
    }
    let (levels, runs) = ParagraphBidiInfo::new(&text, Some(Level::ltr())).visual_runs(0..text.len());
    let mut all = Vec::new();
    for run in runs {
        let right_to_left = levels[run.start].is_rtl();
        let mut words: Vec<Word> = Vec::new();
        for (at, cluster) in text[run.clone()].grapheme_indices(true) {
            let span = spans[span_ends.partition_point(|end| *end <= run.start + at)];
            let Some(face) = choose_face(cluster, is_bold(span), missing_character) else { continue };
            let fill = inherited(span, "fill").unwrap_or_default();
            match words.last_mut() {
                Some(word) if (word.face, word.fill) == (face, fill) && word.text != " " && cluster != " " => {
                    word.text += cluster;
                }
                _ => words.push(Word { text: cluster.into(), face, right_to_left, fill }),
            }
        }
        if right_to_left {
            words.reverse();
        }
        all.extend(words);
    }
    all
}

/// `None` if the cluster has nothing to draw. Where no face has all of it, one that has its base letter will do.
fn choose_face(cluster: &str, bold: bool, missing_character: &OnceLock<char>) -> Option<Face> {
    let base = cluster.chars().find(|character| fonts::is_drawn(*character))?;
    if let Some(face) = fonts::face_for(cluster, bold) {
        return Some(face);
    }
    let in_no_font = |character: &char| fonts::face_for(&character.to_string(), false).is_none();
    missing_character.get_or_init(|| cluster.chars().find(in_no_font).unwrap_or(base));
    Some(fonts::face_for(&base.to_string(), bold).unwrap_or(Face::inter(bold)))
}

impl Word<'_> {
    fn element(&self, x: f32, size: f32) -> String {
        let (family, fill) = (self.face.family(), self.fill);
        let text = self.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // Brackets and the like take their direction from the line, which resvg no longer sees.
        let direction = if self.right_to_left { RIGHT_TO_LEFT_OVERRIDE } else { "" };
        format!("<text x='{x}' font-size='{size}' font-family='{family}' fill='{fill}'>{direction}{text}</text>")
    }

    /// Its width as drawn. It is cached, since a GIF needs it again for every frame.
    fn width_in_ems(&self) -> f32 {
        static WIDTHS: LazyLock<Mutex<HashMap<(String, Face), f32>>> = LazyLock::new(Mutex::default);
        let mut widths = WIDTHS.lock().unwrap_or_else(PoisonError::into_inner);
        *widths.entry((self.text.clone(), self.face)).or_insert_with(|| {
            let element = Word { fill: "black", ..self.clone() }.element(0.0, MEASURING_SIZE);
            let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'>{element}</svg>");
            match Tree::from_str(&svg, &fonts::inter_and_system()).as_ref().map(|tree| tree.root().children()) {
                Ok([usvg::Node::Text(text)]) => text.bounding_box().width() / MEASURING_SIZE,
                // It has nothing to draw, so it is some kind of space.
                _ => SPACE_EMS,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_set_from_left_to_right_whichever_way_they_read() {
        let document = Document::parse("<text>to \u{2068}אב גד…\u{2069} 2</text>").unwrap();
        let spans: Vec<_> = document.descendants().filter(Node::is_text).collect();
        let words = words(&spans, &OnceLock::new());
        // Whether the ellipsis shares its word's face depends on the machine's fonts.
        let set: Vec<_> =
            words.iter().map(|word| word.text.trim_matches('…')).filter(|text| !text.trim().is_empty()).collect();
        assert_eq!(set, ["to", "גד", "אב", "2"]);
        assert!(words[2].text.ends_with('…') && words[2].right_to_left);
    }
}
