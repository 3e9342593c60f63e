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

/// Inter's, in ems.
const SPACE: f32 = 0.27;

/// Letters that one face draws in one direction and colour, or else a space.
#[derive(Clone)]
struct Word<'a> {
    text: String,
    face: Face,
    backwards: bool,
    fill: &'a str,
}

/// The document with such text set anew, or `None` if it has none. Notes in `missing` a character that no font has.
pub fn foreign_text(svg: &str, missing: &OnceLock<char>) -> Result<Option<String>, Error> {
    if fonts::inter_has(svg) {
        return Ok(None);
    }
    let (document, mut out, mut copied) = (Document::parse(svg)?, String::new(), 0);
    for line in document.descendants().filter(|node| node.has_tag_name("text") && !fonts::inter_has(&svg[node.range()]))
    {
        out += &svg[copied..line.range().start];
        out += &set(line, missing);
        copied = line.range().end;
    }
    Ok(Some(out + &svg[copied..]))
}

fn inherited<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.ancestors().find_map(|node| node.attribute(name))
}

fn is_bold(node: Node) -> bool {
    inherited(node, "font-weight") == Some("600")
}

/// A line that comes out wider than the layout reckoned is squeezed to fit.
fn set(line: Node, missing: &OnceLock<char>) -> String {
    let number = |name| line.attribute(name).and_then(|value| value.parse::<f32>().ok());
    let [x, y, size] = ["x", "y", "font-size"].map(|name| number(name).unwrap_or(0.0));
    let spans: Vec<Node> = line.descendants().filter(Node::is_text).collect();
    let (mut drawn, mut width) = (String::new(), 0.0);
    for word in words(&spans, missing) {
        if word.text == " " {
            width += SPACE * size;
        } else {
            drawn += &word.element(width, size);
            width += word.ems() * size;
        }
    }
    let reckoned = |span: &Node| Font { size, bold: is_bold(*span) }.width(span.text().unwrap_or_default());
    let squeeze = (spans.iter().map(reckoned).sum::<f32>() / width).min(1.0);
    let left = match line.attribute("text-anchor") {
        Some("middle") => x - width * squeeze / 2.0,
        Some("end") => x - width * squeeze,
        _ => x,
    };
    let opacity = number("opacity").unwrap_or(1.0);
    format!("<g opacity='{opacity}' transform='translate({left} {y}) scale({squeeze} 1)'>{drawn}</g>")
}

/// From left to right.
fn words<'a>(spans: &[Node<'a, '_>], missing: &OnceLock<char>) -> Vec<Word<'a>> {
    let (mut text, mut ends) = (String::new(), Vec::new());
    for span in spans {
        text += span.text().unwrap_or_default();
        ends.push(text.len());
    }
    let (levels, runs) = ParagraphBidiInfo::new(&text, Some(Level::ltr())).visual_runs(0..text.len());
    let mut all = Vec::new();
    for run in runs {
        let (backwards, mut words) = (levels[run.start].is_rtl(), Vec::<Word>::new());
        for (at, cluster) in text[run.clone()].grapheme_indices(true) {
            let Some(letter) = cluster.chars().find(|character| fonts::is_drawn(*character)) else { continue };
            let span = spans[ends.partition_point(|end| *end <= run.start + at)];
            let face = fonts::face_for(cluster, is_bold(span)).unwrap_or_else(|| {
                let lacking = |one: &char| fonts::face_for(one.encode_utf8(&mut [0; 4]), false).is_none();
                missing.get_or_init(|| cluster.chars().find(lacking).unwrap_or(letter));
                fonts::face_for(letter.encode_utf8(&mut [0; 4]), is_bold(span)).unwrap_or(Face::inter(is_bold(span)))
            });
            let fill = inherited(span, "fill").unwrap_or_default();
            match words.last_mut() {
                Some(word) if (word.face, word.fill) == (face, fill) && word.text != " " && cluster != " " => {
                    word.text += cluster;
                }
                _ => words.push(Word { text: cluster.into(), face, backwards, fill }),
            }
        }
        if backwards {
            words.reverse();
        }
        all.extend(words);
    }
    all
}

impl Word<'_> {
    fn element(&self, x: f32, size: f32) -> String {
        let (family, fill) = (self.face.family(), self.fill);
        let text = self.text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // Brackets and the like take their direction from the line, which resvg no longer sees.
        let direction = if self.backwards { "\u{202e}" } else { "" };
        format!("<text x='{x}' font-size='{size}' font-family='{family}' fill='{fill}'>{direction}{text}</text>")
    }

    /// Its width as drawn, which a GIF needs again for every frame.
    fn ems(&self) -> f32 {
        static WIDTHS: LazyLock<Mutex<HashMap<(String, Face), f32>>> = LazyLock::new(Mutex::default);
        let mut widths = WIDTHS.lock().unwrap_or_else(PoisonError::into_inner);
        *widths.entry((self.text.clone(), self.face)).or_insert_with(|| {
            let element = Word { fill: "black", ..self.clone() }.element(0.0, 100.0);
            let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'>{element}</svg>");
            match Tree::from_str(&svg, &fonts::options(true)).as_ref().map(|tree| tree.root().children()) {
                Ok([usvg::Node::Text(text)]) => text.bounding_box().width() / 100.0,
                // It has nothing to draw, so it is some kind of space.
                _ => SPACE,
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
        assert!(words[2].text.ends_with('…') && words[2].backwards);
    }
}
