//! Where the parts stand on the board: in rows, with messages flowing down. `page/design.css` has the same lengths.

use super::diagram::{Diagram, Wire};
use super::kind::PartKind;

/// In pixels, from one part's centre to the next one's.
const COLUMN: usize = 116;
const TIGHT_COLUMN: usize = 84;
const ROW: usize = 94;
/// As many as fit side by side on a phone. A longer row makes the layout tight.
const MAX_WIDE_COLUMNS: usize = 3;
/// From a part's top edge to the centre of its port, the dot under it.
const TOP_TO_PORT: usize = 58;

pub struct BoardLayout {
    /// The parts in each row, from left to right.
    pub rows: Vec<Vec<usize>>,
    pub tight: bool,
    pub width: usize,
    pub height: usize,
    /// The middle of each part's top edge.
    tops: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Point {
    x: usize,
    y: usize,
}

impl BoardLayout {
    pub fn new(diagram: &Diagram) -> Self {
        let depths = depths(diagram);
        let mut rows = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| deepest + 1)];
        for (part, depth) in depths.iter().enumerate() {
            rows[*depth].push(part);
        }
        rows.retain(|row| !row.is_empty());

        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let tight = columns > MAX_WIDE_COLUMNS;
        let column = if tight { TIGHT_COLUMN } else { COLUMN };
        let width = columns * column;
        let mut tops = vec![Point { x: width, y: 0 }; depths.len()];
        for (level, row) in rows.iter_mut().enumerate() {
            // Standing under what feeds them keeps wires from crossing.
            row.sort_by_key(|part| diagram.input(*part).map_or(width, |wire| tops[wire.from].x));
            let first_centre = (width - row.len() * column + column) / 2;
            for (place, part) in row.iter().enumerate() {
                tops[*part] = Point { x: first_centre + place * column, y: level * ROW };
            }
        }
        let height = (rows.len() * ROW).saturating_sub(ROW - TOP_TO_PORT);
        Self { rows, tight, width, height, tops }
    }

    /// An SVG path from one part's port to just above the other, with an arrowhead.
    pub fn curve(&self, wire: &Wire) -> String {
        let (from, to) = (self.tops[wire.from], self.tops[wire.to]);
        let (x1, y1) = (from.x, from.y + TOP_TO_PORT);
        let (x2, y2) = (to.x, to.y.saturating_sub(5));
        format!("M{x1} {y1}C{x1} {} {x2} {} {x2} {y2}m-4-5l4 5l4-5", y1 + 18, y2.saturating_sub(26))
    }
}

/// Each part's row: below all that feeds it.
fn depths(diagram: &Diagram) -> Vec<usize> {
    let topic_rows = usize::from(diagram.parts.iter().any(|part| part.kind.is_topic()));
    // A part that nothing feeds yet waits in the row where it will most likely end up.
    let likely_depth = |kind: PartKind| match kind {
        PartKind::Producer => 0,
        PartKind::Broker(_) if PartKind::palette().any(|topic| topic.can_copy_to(kind)) => 1 + topic_rows,
        PartKind::Broker(_) => 1,
        PartKind::Job => 2 + topic_rows,
    };
    let parts = diagram.parts.iter().enumerate();
    let mut depths: Vec<_> =
        parts.map(|(index, part)| if diagram.input(index).is_some() { 0 } else { likely_depth(part.kind) }).collect();
    // The rounds are counted because typed text may hold a cycle, which would deepen for ever.
    for _ in 0..diagram.parts.len() {
        let before = depths.clone();
        for wire in &diagram.wires {
            depths[wire.to] = depths[wire.to].max(before[wire.from] + 1);
        }
        if depths == before {
            break;
        }
    }
    depths
}
