//! The part of a half-built system that is connected, which lets the format judge an edit before the rest is there.

use queuescope_core::Value;
use queuescope_format::{Document, Error};

use super::{Diagram, WireKind};
use crate::model::kind::PartKind;
use crate::model::tree::set;

/// The scenario with its unconnected producers and jobs switched off, and the jobs inside those.
pub fn document(tree: &Value) -> Document {
    let diagram = Diagram::new(tree);
    let unconnected = diagram.missing_connections().into_iter().map(|missing| missing.part);
    let mut off: Vec<_> =
        unconnected.filter(|part| !matches!(diagram.parts[*part].kind, PartKind::Broker(_))).collect();
    while let Some(wire) = diagram
        .wires
        .iter()
        .find(|wire| wire.kind == WireKind::Inside && off.contains(&wire.from) && !off.contains(&wire.to))
    {
        off.push(wire.to);
    }
    let mut tree = tree.clone();
    for part in off {
        // Only a name that is no name can fail here, and the format then refuses that.
        set(&mut tree, format!("{}.enabled", diagram.parts[part].path), false).ok();
    }
    Document::from_tree("", tree)
}

/// The first thing that is wrong, other than that parts or connections are missing.
pub fn first_error(tree: &Value) -> Option<Error> {
    document(tree).figure(&[]).err().filter(|error| !error.path.is_empty())
}
