//! Keeps SVG elements in step with a scene. Most shapes stay as they are from one frame to the next, and comparing
//! shapes costs far less than writing them all out for Yew to compare.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::mem::{discriminant, take};

use gloo_utils::document;
use queuescope_scene::{Paint, Part, Shape};
use web_sys::Element;

use crate::styles::shape_classes;

const SVG: &str = "http://www.w3.org/2000/svg";
/// The browser refuses only names that are not valid.
const FIXED_NAME: &str = "the names of tags and attributes are fixed, and valid";

#[derive(Default)]
pub struct Painter {
    /// One for each part of the scene.
    groups: Vec<Group>,
}

struct Group {
    element: Element,
    children: VecDeque<Painted>,
}

/// An element, and the shape that it shows.
struct Painted {
    shape: Shape,
    element: Element,
}

impl Painter {
    /// `root` must have no children but those that this painter gave it.
    pub fn paint(&mut self, root: &Element, parts: &[Part]) {
        for surplus in self.groups.drain(parts.len().min(self.groups.len())..) {
            surplus.element.remove();
        }
        while self.groups.len() < parts.len() {
            self.groups.push(Group { element: insert(root, "g", None), children: VecDeque::new() });
        }
        for (group, part) in self.groups.iter_mut().zip(parts) {
            group.paint(&part.shapes);
        }
    }
}

impl Group {
    fn paint(&mut self, shapes: &[Shape]) {
        if self.children.iter().map(|child| &child.shape).eq(shapes) {
            return;
        }
        let mut old = take(&mut self.children);
        self.children.reserve(shapes.len());
        for (index, shape) in shapes.iter().enumerate() {
            let painted = match take_reusable(&mut old, shape, shapes.len() - index) {
                Some(painted) => painted.repaint(shape),
                None => Painted::insert(&self.element, shape, old.front().map(|next| &next.element)),
            };
            self.children.push_back(painted);
        }
        for surplus in old {
            surplus.element.remove();
        }
    }
}

/// Takes from the front of `old` an element that can show `shape`, which is the first of `remaining` shapes.
///
/// One shape that comes or goes must not put all those after it out of step. So while the counts differ, a mismatch
/// is taken for that shape: an old one is removed, or a new one gets an element of its own.
fn take_reusable(old: &mut VecDeque<Painted>, shape: &Shape, remaining: usize) -> Option<Painted> {
    loop {
        let candidate = &old.front()?.shape;
        let same_form = discriminant(&candidate.form) == discriminant(&shape.form);
        let same_style = candidate.fill == shape.fill && candidate.stroke == shape.stroke;
        match old.len().cmp(&remaining) {
            Ordering::Equal if same_form => return old.pop_front(),
            _ if same_form && same_style => return old.pop_front(),
            Ordering::Greater => old.pop_front()?.element.remove(),
            Ordering::Equal | Ordering::Less => return None,
        }
    }
}

impl Painted {
    fn insert(group: &Element, shape: &Shape, before: Option<&Element>) -> Self {
        let svg = shape.element();
        let element = insert(group, svg.tag, before);
        for (name, value) in &svg.attributes {
            element.set_attribute(name, &value.to_string()).expect(FIXED_NAME);
        }
        element.set_attribute("class", &shape_classes(shape)).expect(FIXED_NAME);
        if svg.text.is_some() {
            element.set_text_content(svg.text);
        }
        Self { shape: shape.clone(), element }
    }

    /// Writes only what differs. `shape` has the same form as the one on show.
    fn repaint(self, shape: &Shape) -> Self {
        if self.shape == *shape {
            return self;
        }
        let element = self.element;
        let (old, new) = (self.shape.element(), shape.element());
        for (name, value) in new.attributes.iter().filter(|attribute| !old.attributes.contains(attribute)) {
            element.set_attribute(name, &value.to_string()).expect(FIXED_NAME);
        }
        for (name, _) in &old.attributes {
            if new.attributes.iter().all(|(kept, _)| kept != name) {
                element.remove_attribute(name).expect(FIXED_NAME);
            }
        }
        if paints(&self.shape) != paints(shape) {
            element.set_attribute("class", &shape_classes(shape)).expect(FIXED_NAME);
        }
        if old.text != new.text {
            element.set_text_content(new.text);
        }
        Self { shape: shape.clone(), element }
    }
}

fn paints(shape: &Shape) -> [Option<Paint>; 2] {
    [shape.fill, shape.stroke.map(|(paint, _)| paint)]
}

fn insert(parent: &Element, tag: &str, before: Option<&Element>) -> Element {
    let element = document().create_element_ns(Some(SVG), tag).expect(FIXED_NAME);
    parent.insert_before(&element, before.map(|next| next.as_ref())).expect("`before` is a child of the parent");
    element
}
