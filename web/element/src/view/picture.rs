//! Keeps the picture's SVG elements in step with a scene. Most shapes stay as they are from one frame to the next, and
//! comparing shapes costs far less than writing them all out for Yew to compare.

use std::collections::VecDeque;
use std::mem::discriminant;

use queuescope_scene::{Attribute, Paint, Part, Shape};
use web_sys::Element;

use crate::style::classes;

#[derive(Default)]
pub struct Picture {
    groups: Vec<(Element, VecDeque<Drawn>)>,
}

struct Drawn {
    shape: Shape,
    element: Element,
}

impl Picture {
    /// `root` must have no children but those that this gave it.
    pub fn paint(&mut self, root: &Element, parts: Vec<Part>) {
        self.groups.drain(parts.len().min(self.groups.len())..).for_each(|(group, _)| group.remove());
        for (index, part) in parts.into_iter().enumerate() {
            if index == self.groups.len() {
                self.groups.push((insert(root, "g", None), VecDeque::new()));
            }
            let (group, drawn) = &mut self.groups[index];
            repaint(group, drawn, part.shapes);
        }
    }
}

/// Takes the old shapes from the front of `drawn`, and puts the new ones at its back.
fn repaint(group: &Element, drawn: &mut VecDeque<Drawn>, shapes: Vec<Shape>) {
    let (mut old, mut new) = (drawn.len(), shapes.len());
    for shape in shapes {
        // A shape that comes or goes must not put all those after it out of step.
        let next = loop {
            let Some(first) = drawn.front().filter(|_| old > 0) else { break None };
            let same_form = discriminant(&first.shape.form) == discriminant(&shape.form);
            let alike =
                same_form && (old == new || (first.shape.fill, first.shape.stroke) == (shape.fill, shape.stroke));
            if !alike && old <= new {
                break None;
            }
            old -= 1;
            match drawn.pop_front() {
                Some(gone) if !alike => gone.element.remove(),
                next => break next,
            }
        };
        new -= 1;
        let next = match next {
            Some(same) if same.shape == shape => same,
            Some(Drawn { shape: was, element }) => dress(element, Some(&was), shape),
            None => {
                let before = drawn.front().filter(|_| old > 0).map(|drawn| &drawn.element);
                dress(insert(group, shape.element().tag, before), None, shape)
            }
        };
        drawn.push_back(next);
    }
    drawn.drain(..old).for_each(|gone| gone.element.remove());
}

// The browser refuses only names that are not valid, and ours are fixed.
fn insert(parent: &Element, tag: &str, before: Option<&Element>) -> Element {
    let document = parent.owner_document().expect("an element has a document");
    let element = document.create_element_ns(Some("http://www.w3.org/2000/svg"), tag).expect("a valid tag");
    parent.insert_before(&element, before.map(|element| &**element)).expect("a child of its parent");
    element
}

fn describe(shape: &Shape) -> (Vec<(&'static str, Attribute<'_>)>, Option<&str>) {
    let element = shape.element();
    (element.attributes, element.text)
}

fn paints(shape: &Shape) -> [Option<Paint>; 2] {
    [shape.fill, shape.stroke.map(|(paint, _)| paint)]
}

fn dress(element: Element, was: Option<&Shape>, shape: Shape) -> Drawn {
    let ((old, old_text), (new, text)) = (was.map(describe).unwrap_or_default(), describe(&shape));
    let set = |name: &str, value: String| element.set_attribute(name, &value).expect("a valid name");
    for (name, value) in new.iter().filter(|attribute| !old.contains(attribute)) {
        set(name, value.to_string());
    }
    if was.map(paints) != Some(paints(&shape)) {
        set("class", classes(&shape));
    }
    for (name, _) in old.iter().filter(|(name, _)| new.iter().all(|(kept, _)| kept != name)) {
        element.remove_attribute(name).expect("a valid name");
    }
    if text != old_text {
        element.set_text_content(text);
    }
    Drawn { shape, element }
}
