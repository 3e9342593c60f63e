//! What is wrong with one picture.

use queuescope_scene::{Form, Layer, Rect, Scene, Shape, rect};

const TOLERANCE: f32 = 0.6;

fn overlap(a: Rect, b: Rect) -> bool {
    a.right().min(b.right()) - a.x.max(b.x) > TOLERANCE && a.bottom().min(b.bottom()) - a.y.max(b.y) > TOLERANCE
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.inset(-TOLERANCE).contains(inner)
}

fn describe(shape: &Shape) -> String {
    match &shape.form {
        Form::Text { text, .. } => format!("`{text}`"),
        _ => format!("{:?}", shape.bounds().unwrap()),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// Shapes may be sliding past each other and fading into each other.
    Allowed,
    AtRest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    MayBeCut,
    Whole,
}

pub fn defects(scene: &Scene, motion: Motion, labels: Labels) -> Vec<String> {
    let at_rest = motion == Motion::AtRest;
    let mut defects = Vec::new();
    let stage = rect(0.0, 0.0, scene.width, scene.height);
    let solids: Vec<_> = scene.parts.iter().filter(|part| part.layer == Layer::Solid).collect();
    for (index, part) in solids.iter().enumerate() {
        for other in solids[..index].iter().filter(|other| overlap(other.frame, part.frame)) {
            defects.push(format!("parts overlap (at {:?} and {:?})", other.frame, part.frame));
        }
    }
    for part in &scene.parts {
        let boxed: Vec<_> = part.shapes.iter().filter_map(|shape| Some((shape, shape.bounds()?))).collect();
        for (index, (shape, area)) in boxed.iter().enumerate() {
            if !contains(stage, *area) || (at_rest && !contains(part.frame, *area)) {
                defects.push(format!("clipped ({})", describe(shape)));
            }
            let text = if let Form::Text { text, font, .. } = &shape.form { Some((text, font)) } else { None };
            if text.is_some_and(|(text, font)| {
                font.size < 12.0 || (labels == Labels::Whole && text.len() > 3 && text.ends_with('…'))
            }) {
                defects.push(format!("too small or cut short ({})", describe(shape)));
            }
            for (under, beneath) in boxed[..index].iter().filter(|_| at_rest) {
                let covers_text = matches!(under.form, Form::Text { .. });
                if overlap(*beneath, *area) && (covers_text || !contains(*beneath, *area)) {
                    defects.push(format!("overlap ({} on {})", describe(shape), describe(under)));
                }
            }
        }
    }
    let shapes = |layer| scene.parts.iter().filter(move |part| part.layer == layer).flat_map(|part| &part.shapes);
    // Paths have no bounds, but each entry of a chart's key starts with this one.
    let swatches = shapes(Layer::Solid).filter_map(|shape| match &shape.form {
        Form::Path { data, at, .. } if data == "M1 0h15" => Some(rect(at.x - 4.0, at.y - 2.0, 22.0, 4.0)),
        _ => None,
    });
    for mark in swatches.chain(shapes(Layer::Wires).filter_map(Shape::bounds)) {
        let texts =
            shapes(Layer::Solid).chain(shapes(Layer::Backdrop)).filter(|shape| matches!(shape.form, Form::Text { .. }));
        let touching = texts.filter(|text| overlap(text.bounds().unwrap(), mark));
        defects.extend(touching.map(|text| format!("a swatch or a funnel touches text ({})", describe(text))));
    }
    let small = scene.targets.iter().filter(|target| target.area.w.min(target.area.h) < 24.0);
    defects.extend(small.map(|target| format!("a target under 24 px ({})", target.label)));
    defects
}
