//! Shapes and rows of prose as SVG text, with no style sheet, script or reference to another file.

use super::prose::{Row, Style, leading};
use crate::geometry::{Px, Rect, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};

const FONTS: &str =
    "Inter, -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Arial, 'DejaVu Sans Condensed', sans-serif";

pub struct Writer {
    text: String,
    dark: bool,
}

impl Writer {
    pub fn new(dark: bool) -> Self {
        Self { text: String::new(), dark }
    }

    /// Draws the shapes `down` lower than they say.
    pub fn group(&mut self, down: f32, shapes: &[Shape]) {
        self.text += &format!("<g transform=\"translate(0 {})\">\n", Px(down));
        shapes.iter().for_each(|shape| self.shape(shape));
        self.text += "</g>\n";
    }

    /// Writes the rows from `top` down, and returns where they end.
    pub fn rows(&mut self, rows: &[Row], size: f32, mut top: f32) -> f32 {
        for row in rows {
            self.row(row, size, top + leading(size) / 2.0);
            top += leading(size);
        }
        top
    }

    /// The document that shows `whole`.
    pub fn finish(self, whole: Rect, zoom: f32, title: &str) -> String {
        let mut out = Self::new(self.dark);
        out.text += "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" fill=\"none\" stroke-linecap=\"round\" \
                     stroke-linejoin=\"round\"";
        out.attribute("font-family", FONTS);
        out.attribute("viewBox", &format!("{} {}", point(whole.x, whole.y), point(whole.w, whole.h)));
        out.length("width", (whole.w * zoom + 0.5).floor());
        out.length("height", (whole.h * zoom + 0.5).floor());
        out.text += ">\n<title";
        out.close("title", title);
        out.text += "\n";
        // Larger than the view, so that rounding leaves no bare edge.
        out.shape(&Shape::rounded(whole.inset(-1.0), 0.0).fill(Paint::Page));
        out.text += &self.text;
        out.text += "</svg>\n";
        out.text
    }

    /// A chip has to be put where its id will be, so the text around it is held to its estimated width. The estimate
    /// is close only for ASCII. Any other row flows as its font has it, with its ids in bold instead.
    fn row(&mut self, row: &Row, size: f32, middle: f32) {
        let is_measured = row.iter().all(|(text, _)| text.chars().all(|letter| letter.is_ascii() || letter == '’'));
        let held = row.iter().rposition(|(_, style)| is_measured && *style == Style::Chip);
        let flows_from = held.map_or(0, |last| last + 1);
        let mut left = 0.0;
        for (text, style) in &row[..flows_from] {
            let (font, width) = (style.font(size), style.width(text, size));
            match *style {
                Style::Chip => {
                    self.shape(&Shape::pill(rect(left, middle - 10.0, width, 20.0)).fill(Paint::Message));
                    let centre = point(left + width / 2.0, middle);
                    self.shape(&Shape::text(text, centre, font, Anchor::Middle, Paint::OnMessage));
                }
                Style::Plain(paint) | Style::Strong(paint) => {
                    let word = text.trim_ascii();
                    let indent = font.width(text) - font.width(text.trim_ascii_start());
                    self.open(&Shape::text(word, point(left + indent, middle), font, Anchor::Start, paint));
                    self.length("textLength", font.width(word));
                    self.close("text", word);
                }
            }
            left += width;
        }
        let start =
            Shape::text("", point(left, middle), Style::Plain(Paint::Ink).font(size), Anchor::Start, Paint::Ink);
        self.open(&start);
        self.text += " xml:space=\"preserve\">";
        for (text, style) in &row[flows_from..] {
            self.text += "<tspan";
            if let Style::Plain(paint) | Style::Strong(paint) = style {
                self.paint("fill", *paint);
            }
            if style.font(size).bold {
                self.attribute("font-weight", "600");
            }
            self.close("tspan", text);
        }
        self.text += "</text>\n";
    }

    fn shape(&mut self, shape: &Shape) {
        let (tag, text) = self.open(shape);
        self.close(tag, text);
        self.text += "\n";
    }

    /// Leaves the start tag open for more attributes, and returns the element's name and text.
    fn open<'a>(&mut self, shape: &'a Shape) -> (&'static str, &'a str) {
        let element = shape.element();
        self.text += "<";
        self.text += element.tag;
        element.attributes.iter().for_each(|(name, value)| self.attribute(name, &value.to_string()));
        if let Some(paint) = shape.fill {
            self.paint("fill", paint);
        }
        if let Some((paint, _)) = shape.stroke {
            self.paint("stroke", paint);
        }
        (element.tag, element.text.unwrap_or_default())
    }

    fn close(&mut self, tag: &str, text: &str) {
        if text.is_empty() {
            self.text += "/>";
        } else {
            self.text += ">";
            self.escaped(text);
            self.text += &format!("</{tag}>");
        }
    }

    fn paint(&mut self, name: &str, paint: Paint) {
        self.attribute(name, if self.dark { paint.swatch().dark } else { paint.swatch().light });
    }

    fn length(&mut self, name: &str, length: f32) {
        self.attribute(name, &Px(length).to_string());
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.text += &format!(" {name}=\"");
        self.escaped(value);
        self.text += "\"";
    }

    fn escaped(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '<' => self.text += "&lt;",
                '>' => self.text += "&gt;",
                '&' => self.text += "&amp;",
                '"' => self.text += "&quot;",
                '\t' | '\n' | '\r' => self.text += " ",
                // XML cannot hold these, even escaped.
                ..' ' | '\u{FFFE}' | '\u{FFFF}' => {}
                _ => self.text.push(letter),
            }
        }
    }
}
