//! What a picture is made of. The page and the exporters draw these and nothing else.

use queuescope_core::{JobId, MessageId, Node, WorkerId};

use crate::geometry::{Point, Rect, rect};
use crate::palette::Paint;
use crate::text::Font;

/// The picture at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// Back to front.
    pub parts: Vec<Part>,
    /// Back to front, which is also reading order.
    pub targets: Vec<Target>,
}

/// Shapes that belong together, so that a renderer can skip a part that did not change.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub layer: Layer,
    /// The room that the layout gave it.
    pub frame: Rect,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Backdrop,
    Wires,
    /// Parts of this layer never overlap each other.
    Solid,
    /// What a spotlight lays over the lanes.
    Spotlight,
    /// Messages in flight, which pass over everything.
    Moving,
}

/// Something that a reader can press.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Stays the same from frame to frame, so that focus does too.
    pub key: String,
    pub area: Rect,
    /// Of its corners.
    pub radius: f32,
    /// Its accessible name.
    pub label: String,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Press the figure's button with this index.
    Press(usize),
    Crash(WorkerId),
    Restart(WorkerId),
    /// Ask why this message met its fate for this job.
    Ask(JobId, MessageId),
    Inspect(Node),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    pub fill: Option<Paint>,
    /// A paint and a width.
    pub stroke: Option<(Paint, f32)>,
    /// The lengths of a dash and of the gap after it.
    pub dash: Option<(f32, f32)>,
    pub opacity: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Box {
        area: Rect,
        radius: f32,
    },
    Circle {
        centre: Point,
        radius: f32,
    },
    /// Path data, drawn with its origin at `at`.
    Path {
        data: String,
        at: Point,
        scale: f32,
    },
    /// `at.y` is the middle of the line.
    Text {
        text: String,
        at: Point,
        font: Font,
        anchor: Anchor,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Shape {
    fn new(form: Form) -> Self {
        Self { form, fill: None, stroke: None, dash: None, opacity: 1.0 }
    }

    pub(crate) fn rounded(area: Rect, radius: f32) -> Self {
        let area = rect(area.x, area.y, area.w.max(0.0), area.h.max(0.0));
        Self::new(Form::Box { area, radius: radius.min(area.w.min(area.h) / 2.0) })
    }

    pub(crate) fn pill(area: Rect) -> Self {
        Self::rounded(area, area.h)
    }

    pub(crate) fn circle(centre: Point, radius: f32) -> Self {
        Self::new(Form::Circle { centre, radius: radius.max(0.0) })
    }

    pub(crate) fn path(data: String) -> Self {
        Self::new(Form::Path { data, at: Point::default(), scale: 1.0 })
    }

    pub(crate) fn icon(data: &str, at: Point, scale: f32) -> Self {
        Self::new(Form::Path { data: data.into(), at, scale })
    }

    pub(crate) fn text(text: impl Into<String>, at: Point, font: Font, anchor: Anchor, paint: Paint) -> Self {
        Self::new(Form::Text { text: text.into(), at, font, anchor }).fill(paint)
    }

    /// A filled circle that is drawn as a path, and so has no [`Shape::bounds`] and may lie across other shapes.
    pub(crate) fn dot(centre: Point, diameter: f32, paint: Paint) -> Self {
        // The round caps of a line with no length.
        Self::icon("M0 0h.01", centre, 1.0).stroke(paint, diameter)
    }

    pub(crate) fn fill(self, paint: Paint) -> Self {
        Self { fill: Some(paint), ..self }
    }

    pub(crate) fn stroke(self, paint: Paint, width: f32) -> Self {
        Self { stroke: Some((paint, width)), ..self }
    }

    /// With the dashes that mean absent, stopped or yet to come.
    pub(crate) fn dashed(self) -> Self {
        self.with_dashes(3.0, 4.5)
    }

    pub(crate) fn dashed_if(self, condition: bool) -> Self {
        if condition { self.dashed() } else { self }
    }

    pub(crate) fn with_dashes(self, dash: f32, gap: f32) -> Self {
        Self { dash: Some((dash, gap)), ..self }
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        Self { opacity: self.opacity * opacity, ..self }
    }

    /// The box that it covers. Paths have none.
    pub fn bounds(&self) -> Option<Rect> {
        match &self.form {
            Form::Box { area, .. } => Some(*area),
            Form::Circle { centre, radius } => Some(centre.square(2.0 * radius)),
            Form::Path { .. } => None,
            Form::Text { text, at, font, anchor } => {
                let width = font.width(text);
                let left = match anchor {
                    Anchor::Start => at.x,
                    Anchor::Middle => at.x - width / 2.0,
                    Anchor::End => at.x - width,
                };
                Some(rect(left, at.y - font.size / 2.0, width, font.size))
            }
        }
    }
}
