//! The inside of a log: a row of cells for each partition, with a flag for each group above or below it.

use queuescope_core::{BrokerId, GroupId, Scenario, System};

use super::Flow;
use crate::geometry::{Point, Rect, point};
use queuescope_explain::topology::{Topology, groups_on};

pub(crate) const ROW: f32 = 38.0;
pub(crate) const FLAG: f32 = 27.0;
const MOST_ROWS: usize = 6;
const MOST_FLAGS: usize = 6;
const LEAST_PITCH: f32 = 34.0;
/// Leaves room for the ring of a share group's lock.
const RINGED_PITCH: f32 = 41.0;
const MOST_PITCH: f32 = 44.0;
/// Room for the fork that feeds several partitions, and for their names.
const FORK: f32 = 40.0;
pub(crate) const FOOTNOTE: f32 = 18.0;
const BETWEEN_ROWS: f32 = 10.0;

pub(crate) struct LogLayout {
    pub frame: Rect,
    pub rows: usize,
    /// Partitions that have no row, and are only counted.
    pub unlisted: usize,
    pub groups: Vec<GroupId>,
    /// Groups that have no flag, likewise.
    pub unflagged: usize,
    pub cells_left: f32,
    pub pitch: f32,
    pub columns: usize,
    /// Whether its rows are shards, each with a gauge.
    pub metered: bool,
    /// Above 0 when the rows stand on a panel, from whose foot the wires leave.
    pub margin: f32,
    /// The longest partition's records, and the empty cell after them.
    cells: usize,
    ringed: bool,
    above: f32,
    below: f32,
}

impl LogLayout {
    pub fn new(scenario: &Scenario, topology: &Topology, log: BrokerId, frame: Rect, flow: Flow) -> Self {
        let records = &topology.records[log.index()];
        let mut groups = groups_on(scenario, log);
        let unflagged = groups.len().saturating_sub(MOST_FLAGS);
        groups.truncate(MOST_FLAGS);
        let above = if groups.is_empty() { 0.0 } else { FLAG };
        let below = groups.len().saturating_sub(1) as f32 * FLAG;
        // A lone row sits level with the wires on either side.
        let below = if records.len() == 1 && flow == Flow::Across { below.max(above) } else { below };
        let metered = matches!(scenario.broker(log).system, System::Kinesis(_));
        let head = match (records.len() > 1, metered) {
            (true, true) => FORK + 12.0,
            (false, false) => 0.0,
            _ => FORK,
        };
        // A wire that left a row itself would pass behind the rows and flags under it.
        let margin: f32 = if (records.len() > 1 || below > 0.0) && flow == Flow::Down { 7.0 } else { 0.0 };
        let cells_left = frame.x + margin.max(head);
        let room = frame.right() - margin - cells_left;
        let cells = records.iter().max().map_or(0, |most| most + 1);
        let ringed = groups.iter().any(|group| scenario.groups[group.index()].share().is_some());
        let least = if ringed { RINGED_PITCH } else { LEAST_PITCH };
        // Whole cells fill the row exactly, so that it meets the wires at both ends.
        let columns = cells.max((room / MOST_PITCH).ceil() as usize).min((room / least) as usize).max(2);
        let pitch = room / columns as f32;
        let rows = records.len().min(MOST_ROWS);

        Self {
            frame,
            rows,
            unlisted: records.len() - rows,
            groups,
            unflagged,
            cells_left,
            pitch,
            columns,
            metered,
            margin,
            cells,
            ringed,
            above,
            below,
        }
    }

    /// The width that it needs, and the width that it could use.
    pub fn widths(&self) -> (f32, f32) {
        let fork = self.cells_left - self.frame.x;
        // A share group works on several records at once, and the oldest should stay in view.
        let least = if self.ringed { 7.0 * RINGED_PITCH + 1.0 } else { 5.0 * LEAST_PITCH };
        (fork + least, fork + self.cells.max(7) as f32 * MOST_PITCH)
    }

    fn band(&self) -> f32 {
        self.above + ROW + self.below + BETWEEN_ROWS
    }

    pub fn height(&self) -> f32 {
        self.rows as f32 * self.band() - BETWEEN_ROWS
            + 2.0 * self.margin
            + FOOTNOTE * f32::from(u8::from(self.unlisted > 0) + u8::from(self.unflagged > 0))
    }

    /// The y of a partition's cells.
    pub fn rail(&self, partition: usize) -> f32 {
        self.frame.y + self.margin + partition.min(self.rows - 1) as f32 * self.band() + self.above + ROW / 2.0
    }

    /// The y from which a wire leaves downwards.
    pub fn exit(&self) -> f32 {
        if self.margin > 0.0 { self.frame.bottom() } else { self.rail(0) + ROW / 2.0 }
    }

    pub fn entrance(&self) -> Point {
        point(self.frame.x, (self.rail(0) + self.rail(self.rows)) / 2.0)
    }

    /// The offset in the first column, for a partition this long. The newest records stay in view.
    pub fn first_shown(&self, records: usize) -> usize {
        (records + 1).saturating_sub(self.columns)
    }

    pub fn cell(&self, partition: usize, column: f32) -> Point {
        point(self.cells_left + (column.max(0.0) + 0.5) * self.pitch, self.rail(partition))
    }
}
