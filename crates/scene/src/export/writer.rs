//! Shapes and rows of prose as SVG text, with no style sheet, script or reference to another file.

use super::prose::{Row, Style, StyledText, line_height};
use crate::geometry::{Point, Px, Rect, point, rect};
use crate::palette::{Paint, Theme};
use crate::shape::{Anchor, Shape};
use crate::text::Font;

const FONTS: &str =
    "Inter, -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Arial, 'DejaVu Sans Condensed', sans-serif";
const CHIP_HEIGHT: f32 = 20.0;
const CODE_RADIUS: f32 = 5.0;
/// Every viewer heeds these, which cannot be said of SVG's `direction`.
const RIGHT_TO_LEFT_EMBEDDING: char = '\u{202b}';
const POP_DIRECTIONAL_FORMATTING: char = '\u{202c}';

pub struct SvgWriter {
    text: String,
    theme: Theme,
}

impl SvgWriter {
    pub fn new(theme: Theme) -> Self {
        Self { text: String::new(), theme }
    }

    /// Writes the shapes with their origin at `top`.
    pub fn group(&mut self, top: f32, shapes: &[Shape]) {
        self.text += &format!("<g transform=\"translate(0 {})\">\n", Px(top));
        for shape in shapes {
            self.shape(shape);
        }
        self.text += "</g>\n";
    }

    /// Writes the rows from `top` down, and returns where they end.
    pub fn rows(&mut self, rows: &[Row], size: f32, mut top: f32) -> f32 {
        for row in rows {
            let middle = top + line_height(size) / 2.0;
            match row.right_edge {
                None => self.row(&row.pieces, size, middle),
                Some(x) => self.row_from_right(&row.pieces, size, point(x, middle)),
            }
            top += line_height(size);
        }
        top
    }

    /// Wraps all that was written in a document that shows `view`.
    pub fn finish(self, view: Rect, zoom: f32, title: &str) -> String {
        let mut out = Self::new(self.theme);
        out.text += "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" fill=\"none\" stroke-linecap=\"round\" \
                     stroke-linejoin=\"round\"";
        out.attribute("font-family", FONTS);
        out.attribute("viewBox", &format!("{} {}", point(view.x, view.y), point(view.w, view.h)));
        out.length("width", (view.w * zoom).round());
        out.length("height", (view.h * zoom).round());
        out.text += ">\n<title";
        out.close("title", title);
        out.text += "\n";
        // Larger than the view, so that rounding leaves no bare edge.
        out.shape(&Shape::rounded(view.inset(-1.0), 0.0).fill(Paint::Page));
        out.text += &self.text;
        out.text += "</svg>\n";
        out.text
    }

    /// The box of a chip or of code must be put where its text will be, so all up to the last box is pinned to its
    /// estimated width. That is close only for ASCII, so any other row flows as its font has it, with bold for boxes.
    fn row(&mut self, row: &[StyledText], size: f32, middle: f32) {
        let is_well_estimated =
            |piece: &StyledText| piece.text.chars().all(|letter| letter.is_ascii() || letter == '’');
        let last_box = row.iter().rposition(|piece| matches!(piece.style, Style::Chip | Style::Code));
        let pinned_count = last_box.filter(|_| row.iter().all(is_well_estimated)).map_or(0, |last| last + 1);
        let (pinned, flowing) = row.split_at(pinned_count);
        let mut at = point(0.0, middle);
        for piece in pinned {
            at.x += self.pinned_text(piece, size, at);
        }
        self.flowing_text(flowing, size, at, Anchor::Start);
    }

    fn row_from_right(&mut self, row: &[StyledText], size: f32, at: Point) {
        let mut row = row.to_vec();
        if let Some(first) = row.first_mut() {
            first.text.insert(0, RIGHT_TO_LEFT_EMBEDDING);
        }
        if let Some(last) = row.last_mut() {
            last.text.push(POP_DIRECTIONAL_FORMATTING);
        }
        self.flowing_text(&row, size, at, Anchor::End);
    }

    /// Returns its width.
    fn pinned_text(&mut self, StyledText { text, style }: &StyledText, size: f32, at: Point) -> f32 {
        let font = style.font(size);
        let width = font.width(text) + style.padding();
        let area = rect(at.x, at.y - CHIP_HEIGHT / 2.0, width, CHIP_HEIGHT);
        match *style {
            Style::Chip => {
                self.shape(&Shape::pill(area).fill(Paint::Message));
                self.shape(&Shape::text(text, area.centre(), font, Anchor::Middle, Paint::OnMessage));
            }
            Style::Code => {
                self.shape(&Shape::rounded(area, CODE_RADIUS).fill(Paint::Tray));
                self.shape(&Shape::text(text, area.centre(), font, Anchor::Middle, Paint::Ink));
            }
            Style::Plain(paint) | Style::Strong(paint) => {
                let words = text.trim_ascii();
                let indent = font.width(text) - font.width(text.trim_ascii_start());
                self.open(&Shape::text(words, at.shifted(indent, 0.0), font, Anchor::Start, paint));
                self.length("textLength", font.width(words));
                self.close("text", words);
            }
        }
        width
    }

    fn flowing_text(&mut self, pieces: &[StyledText], size: f32, at: Point, anchor: Anchor) {
        self.open(&Shape::text("", at, Font::regular(size), anchor, Paint::Ink));
        self.text += " xml:space=\"preserve\">";
        for StyledText { text, style } in pieces {
            self.text += "<tspan";
            if let Style::Plain(paint) | Style::Strong(paint) = style {
                self.paint("fill", *paint);
            }
            if !matches!(style, Style::Plain(_)) {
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
        for (name, value) in &element.attributes {
            self.attribute(name, &value.to_string());
        }
        if let Some(paint) = shape.fill {
            self.paint("fill", paint);
        }
        if let Some((paint, _)) = shape.stroke {
            self.paint("stroke", paint);
        }
        (element.tag, element.text.unwrap_or_default())
    }

    /// Ends an open start tag, and its element.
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
        self.attribute(name, paint.swatch().colour(self.theme));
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
