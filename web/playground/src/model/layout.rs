//! Where the parts stand on the board: in rows, with messages flowing down. The style sheet has the same lengths.

use super::diagram::{Diagram, Wire};
use super::kind::PartKind;

/// From one part's centre to the next one's: across, across in a tight layout, and down.
const ACROSS: usize = 116;
const ACROSS_TIGHT: usize = 84;
const DOWN: usize = 94;
/// As many as fit side by side on a phone.
const MAX_WIDE_COLUMNS: usize = 3;
/// A part and the dot under it, to that dot's centre.
const TO_PORT: usize = 58;

pub struct Layout {
    pub rows: Vec<Vec<usize>>,
    pub tight: bool,
    pub width: usize,
    pub height: usize,
    /// The middle of each part's top edge.
    tops: Vec<(usize, usize)>,
}

impl Layout {
    pub fn new(diagram: &Diagram) -> Self {
        let depths = depths(diagram);
        let mut rows = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| deepest + 1)];
        depths.iter().enumerate().for_each(|(part, depth)| rows[*depth].push(part));
        rows.retain(|row| !row.is_empty());
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
        let tight = widest > MAX_WIDE_COLUMNS;
        let across = if tight { ACROSS_TIGHT } else { ACROSS };
        let width = widest * across;
        let mut tops = vec![(width, 0); depths.len()];
        for (level, row) in rows.iter_mut().enumerate() {
            // Standing under what feeds them keeps wires from crossing.
            row.sort_by_key(|part| diagram.input(*part).map_or(width, |wire| tops[wire.from].0));
            let first = (width - row.len() * across + across) / 2;
            row.iter().enumerate().for_each(|(place, part)| tops[*part] = (first + place * across, level * DOWN));
        }
        Self { height: (rows.len() * DOWN).saturating_sub(DOWN - TO_PORT), rows, tight, width, tops }
    }

    /// An SVG path, with an arrowhead.
    pub fn curve(&self, wire: &Wire) -> String {
        let ((x1, top), (x2, y2)) = (self.tops[wire.from], self.tops[wire.to]);
        let (y1, y2) = (top + TO_PORT, y2.saturating_sub(5));
        format!("M{x1} {y1}C{x1} {} {x2} {} {x2} {y2}m-4-5l4 5l4-5", y1 + 18, y2.saturating_sub(26))
    }
}

/// A part that nothing feeds yet waits in the row where it will most likely end up.
fn depths(diagram: &Diagram) -> Vec<usize> {
    let topics = usize::from(diagram.parts.iter().any(|part| part.kind.is_topic()));
    let waiting = |at: usize| match diagram.parts[at].kind {
        _ if diagram.input(at).is_some() => 0,
        PartKind::Producer => 0,
        PartKind::Sqs => 1 + topics,
        PartKind::Job => 2 + topics,
        _ => 1,
    };
    let mut depths: Vec<_> = (0..diagram.parts.len()).map(waiting).collect();
    // Typed text may hold a cycle, which would deepen for ever.
    for _ in 0..diagram.parts.len() {
        let before = depths.clone();
        diagram.wires.iter().for_each(|wire| depths[wire.to] = depths[wire.to].max(before[wire.from] + 1));
        if depths == before {
            break;
        }
    }
    depths
}
