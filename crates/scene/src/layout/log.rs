//! The inside of a log: a row of cells for each partition, with a cursor's flag for each group above or below it.

use queuescope_core::{BrokerId, GroupId, Partitions, Shape as BrokerShape};
use queuescope_explain::topology::groups_on;

use super::Flow;
use crate::geometry::{Point, Rect, point};
use crate::run::PreparedRun;

pub(crate) const ROW_HEIGHT: f32 = 38.0;
/// The height that each group's flag adds to a row.
pub(crate) const FLAG_ROOM: f32 = 27.0;
pub(crate) const FOOTNOTE_HEIGHT: f32 = 18.0;
const GAP_BETWEEN_ROWS: f32 = 10.0;
const PANEL_PADDING: f32 = 7.0;
const MOST_ROWS: usize = 6;
const MOST_FLAGS: usize = 6;

const LEAST_PITCH: f32 = 34.0;
/// Leaves room for the ring that shows a record's lock.
const LEAST_PITCH_WITH_LOCKS: f32 = 41.0;
const MOST_PITCH: f32 = 44.0;
const LEAST_COLUMNS: f32 = 5.0;
/// A share group works on several records at once, and the oldest should stay in view.
const LEAST_COLUMNS_WITH_LOCKS: f32 = 7.0;
const PREFERRED_COLUMNS: usize = 7;
/// Left of the cells: room for a row's name, and for either the fork that feeds the rows or a quota's gauge.
const HEAD_WIDTH: f32 = 40.0;
const HEAD_WIDTH_WITH_FORK_AND_GAUGE: f32 = 52.0;

pub(crate) struct LogLayout {
    pub broker: BrokerId,
    pub partitions: Partitions,
    pub area: Rect,
    pub rows: usize,
    /// Partitions that have no row, and are only counted.
    pub hidden_partitions: usize,
    /// Those with a flag. The first one's is above each row, and the others' below.
    pub groups: Vec<GroupId>,
    pub hidden_groups: usize,
    pub cells_left: f32,
    pub pitch: f32,
    pub columns: usize,
    /// Above 0 when the rows stand on a panel, from whose foot the wires leave.
    pub padding: f32,
    /// The longest partition's records, and the empty cell after them.
    most_cells: usize,
    has_locks: bool,
    room_above: f32,
    room_below: f32,
}

impl LogLayout {
    /// `None` unless the broker is drawn as a log. Only `exit` needs `area` to have its height.
    pub fn new(run: &PreparedRun, broker: BrokerId, area: Rect, flow: Flow) -> Option<Self> {
        let scenario = run.scenario();
        let partitions =
            scenario.capabilities(broker).partitions.filter(|_| run.drawn_as(broker) == BrokerShape::Log)?;
        let lengths = run.sizes.partition_lengths(broker);
        let is_forked = lengths.len() > 1;
        let rows = lengths.len().min(MOST_ROWS);

        let mut groups = groups_on(scenario, broker);
        let hidden_groups = groups.len().saturating_sub(MOST_FLAGS);
        groups.truncate(MOST_FLAGS);
        let room_above = if groups.is_empty() { 0.0 } else { FLAG_ROOM };
        let mut room_below = groups.len().saturating_sub(1) as f32 * FLAG_ROOM;
        if !is_forked && flow == Flow::Across {
            // A lone row sits level with the wires on either side.
            room_below = room_below.max(room_above);
        }
        // A wire that left a row itself would pass behind the rows and flags under it.
        let needs_panel = flow == Flow::Down && (is_forked || room_below > 0.0);
        let padding = if needs_panel { PANEL_PADDING } else { 0.0 };

        let head_width = match (is_forked, partitions.write_quota) {
            (true, true) => HEAD_WIDTH_WITH_FORK_AND_GAUGE,
            (true, false) | (false, true) => HEAD_WIDTH,
            (false, false) => 0.0,
        };
        let cells_left = area.x + padding.max(head_width);
        let room = area.right() - padding - cells_left;
        let most_cells = lengths.iter().max().map_or(0, |longest| longest + 1);
        let has_locks = groups.iter().any(|group| scenario.groups[group.index()].share().is_some());
        let least_pitch = if has_locks { LEAST_PITCH_WITH_LOCKS } else { LEAST_PITCH };
        // Whole cells fill the row exactly, so that it meets the wires at both ends.
        let fewest_that_fill = (room / MOST_PITCH).ceil() as usize;
        let most_that_fit = (room / least_pitch) as usize;
        let columns = most_cells.max(fewest_that_fill).min(most_that_fit).max(2);

        Some(Self {
            broker,
            partitions,
            area,
            rows,
            hidden_partitions: lengths.len() - rows,
            groups,
            hidden_groups,
            cells_left,
            pitch: room / columns as f32,
            columns,
            padding,
            most_cells,
            has_locks,
            room_above,
            room_below,
        })
    }

    pub fn least_width(&self) -> f32 {
        // With a pixel to spare, so that rounding does not cost a column.
        let with_locks = LEAST_COLUMNS_WITH_LOCKS * LEAST_PITCH_WITH_LOCKS + 1.0;
        self.head_width() + if self.has_locks { with_locks } else { LEAST_COLUMNS * LEAST_PITCH }
    }

    /// The most that it has a use for.
    pub fn most_width(&self) -> f32 {
        self.head_width() + self.most_cells.max(PREFERRED_COLUMNS) as f32 * MOST_PITCH
    }

    fn head_width(&self) -> f32 {
        self.cells_left - self.area.x
    }

    fn row_pitch(&self) -> f32 {
        self.room_above + ROW_HEIGHT + self.room_below + GAP_BETWEEN_ROWS
    }

    pub fn height(&self) -> f32 {
        let footnotes = [self.hidden_partitions, self.hidden_groups].iter().filter(|hidden| **hidden > 0).count();
        self.rows as f32 * self.row_pitch() - GAP_BETWEEN_ROWS + 2.0 * self.padding + FOOTNOTE_HEIGHT * footnotes as f32
    }

    /// The y of the middle of a partition's cells. A hidden partition gets that of the last row.
    pub fn row_y(&self, partition: usize) -> f32 {
        let row = partition.min(self.rows - 1);
        self.area.y + self.padding + row as f32 * self.row_pitch() + self.room_above + ROW_HEIGHT / 2.0
    }

    /// The y from which a wire leaves downwards.
    pub fn exit(&self) -> f32 {
        if self.padding > 0.0 { self.area.bottom() } else { self.row_y(0) + ROW_HEIGHT / 2.0 }
    }

    pub fn entrance(&self) -> Point {
        point(self.area.x, (self.row_y(0) + self.row_y(self.rows - 1)) / 2.0)
    }

    /// The offset in the first column, for a partition this long. The newest records stay in view.
    pub fn first_shown(&self, records: usize) -> usize {
        (records + 1).saturating_sub(self.columns)
    }

    /// The centre of a cell. A fractional column lies between two.
    pub fn cell(&self, partition: usize, column: f32) -> Point {
        point(self.cells_left + (column.max(0.0) + 0.5) * self.pitch, self.row_y(partition))
    }
}
