//! A shape in SVG's terms, apart from its colours, which a page sets by class and a file by attribute.

use std::fmt::{self, Display};

use crate::geometry::{Point, Px};
use crate::shape::{Anchor, Form, Shape};

/// How far a line's baseline lies below its middle, in ems.
const BASELINE_DROP: f32 = 0.355;

pub struct Element<'a> {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, Attribute<'a>)>,
    pub text: Option<&'a str>,
}

/// An attribute's value. It can be compared before it is formatted, so a page formats only those that changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Attribute<'a> {
    Length(f32),
    Text(&'a str),
    Dashes((f32, f32)),
    MovedAndScaled(Point, f32),
    TurnedLeftAbout(Point),
}

impl Display for Attribute<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length(length) => Px(length).fmt(out),
            Self::Text(text) => out.write_str(text),
            Self::Dashes((dash, gap)) => write!(out, "{} {}", Px(dash), Px(gap)),
            Self::MovedAndScaled(to, scale) => write!(out, "translate({to}) scale({})", Px(scale)),
            Self::TurnedLeftAbout(centre) => write!(out, "rotate(-90 {centre})"),
        }
    }
}

impl Anchor {
    fn svg_name(self) -> &'static str {
        match self {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        }
    }
}

impl Shape {
    pub fn element(&self) -> Element<'_> {
        let mut attributes = Vec::with_capacity(8);
        let mut lengths = |pairs: &[(&'static str, f32)]| {
            attributes.extend(pairs.iter().map(|(name, length)| (*name, Attribute::Length(*length))));
        };
        if self.opacity < 1.0 {
            lengths(&[("opacity", self.opacity)]);
        }
        if let Some((_, width)) = self.stroke {
            lengths(&[("stroke-width", width)]);
        }
        let (tag, text) = match &self.form {
            Form::Box { area, radius } => {
                lengths(&[("x", area.x), ("y", area.y), ("width", area.w), ("height", area.h), ("rx", *radius)]);
                ("rect", None)
            }
            Form::Circle { centre, radius } => {
                lengths(&[("cx", centre.x), ("cy", centre.y), ("r", *radius)]);
                if self.dash.is_some() {
                    // Dashes start at twelve o'clock.
                    attributes.push(("transform", Attribute::TurnedLeftAbout(*centre)));
                }
                ("circle", None)
            }
            Form::Path { data, at, scale } => {
                attributes.push(("d", Attribute::Text(data)));
                // A browser paints a transformed element apart from its neighbours, even if it has not moved.
                if (*at, *scale) != (Point::default(), 1.0) {
                    attributes.push(("transform", Attribute::MovedAndScaled(*at, *scale)));
                }
                ("path", None)
            }
            Form::Text { text, at, font, anchor } => {
                lengths(&[("x", at.x), ("y", at.y + font.size * BASELINE_DROP), ("font-size", font.size)]);
                attributes.push(("font-weight", Attribute::Text(if font.bold { "600" } else { "400" })));
                attributes.push(("text-anchor", Attribute::Text(anchor.svg_name())));
                ("text", Some(text.as_str()))
            }
        };
        if let Some(dash) = self.dash {
            attributes.push(("stroke-dasharray", Attribute::Dashes(dash)));
        }
        Element { tag, attributes, text }
    }
}
