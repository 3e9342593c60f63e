//! The inside of a job's card, in the flattest of four arrangements that its width allows.

use queuescope_core::JobId;

use crate::geometry::{Point, ROUNDING_SLACK, Rect, point, rect};
use crate::run::{JobSize, PreparedRun};
use crate::text::{NAME, NUMBER, SMALL};

pub(crate) const WORKER_SIZE: f32 = 42.0;
/// Of ledger cells. It is also the least that a finger can hit.
pub(crate) const CELL_PITCH: f32 = 24.0;
/// For the badge with a job's initial, and the space after it.
pub(crate) const BADGE_ROOM: f32 = 23.0;
const SMALL_GAP: f32 = 4.0;
const TEXT_GAP: f32 = 6.0;
const UNIT_GAP: f32 = 8.0;
const WORKER_PITCH: f32 = WORKER_SIZE + SMALL_GAP;
/// How much smaller on each side a cell is drawn than its place in the grid.
const CELL_INSET: f32 = 1.0;
const LEFT_PADDING: f32 = 10.0;
const RIGHT_PADDING: f32 = 12.0;
const BOTTOM_PADDING: f32 = 7.0;
const LINE_HEIGHT: f32 = 14.0;
const ONE_ROW_HEIGHT: f32 = 62.0;
/// Keeps text that fits exactly from being cut short by a rounding error.
const TEXT_SLACK: f32 = 0.5;
const MOST_GRID_ROWS: usize = 3;

const STATUS_WIDTH: f32 = 92.0;
const LEAST_STATUS_WIDTH_BESIDE_UNIT: f32 = 64.0;
const LEAST_STATUS_WIDTH_UNDER_UNIT: f32 = 50.0;
/// Longer text is cut short, unless the card happens to have room.
const MOST_NAME_WIDTH: f32 = 130.0;
const MOST_UNIT_WIDTH: f32 = 120.0;
/// Of a line that the unit shares with the status.
const MOST_UNIT_FRACTION: f32 = 0.62;

/// The middles of the lines of text, from the top of the card.
const FIRST_LINE: f32 = 20.0;
const SECOND_LINE: f32 = 44.0;
const THIRD_LINE: f32 = 66.0;

/// Each piece of text has a box one line high.
#[derive(Clone, Copy, Default)]
pub(crate) struct Card {
    pub area: Rect,
    pub workers: Grid,
    /// It has no places when the job is owed more messages than fit, and holds a bar instead.
    pub cells: Grid,
    pub name: Rect,
    pub status: Rect,
    pub status_is_right_aligned: bool,
    /// The count of effects, and what they are called.
    pub number: Rect,
    pub unit: Rect,
}

/// Square places, filled row by row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grid {
    corner: Point,
    pitch: f32,
    columns: usize,
    pub places: usize,
}

impl Grid {
    fn new(corner: Point, pitch: f32, room: f32, wanted: usize, most_rows: usize) -> Self {
        let columns = ((room / pitch) as usize).max(1);
        Self { corner, pitch, columns, places: wanted.min(columns * most_rows) }
    }

    /// The centre of a place. Those beyond the last share it.
    pub fn centre(self, index: usize) -> Point {
        let index = index.min(self.places.saturating_sub(1));
        let (column, row) = ((index % self.columns) as f32, (index / self.columns) as f32);
        self.corner.shifted((column + 0.5) * self.pitch, (row + 0.5) * self.pitch)
    }

    pub fn area(self) -> Rect {
        let rows = self.places.div_ceil(self.columns).max(1);
        rect(self.corner.x, self.corner.y, self.columns as f32 * self.pitch, rows as f32 * self.pitch)
    }
}

/// What a card must hold by the end of the run.
struct Contents {
    size: JobSize,
    name_width: f32,
    number_width: f32,
    unit_width: f32,
}

impl Contents {
    fn of(run: &PreparedRun, id: JobId) -> Self {
        let job = run.scenario().job(id);
        let size = run.sizes.job(id);
        let number_width = NUMBER.width(&size.effects.to_string());
        Self {
            size,
            name_width: BADGE_ROOM + NAME.width(&job.label).min(MOST_NAME_WIDTH) + TEXT_SLACK,
            number_width,
            unit_width: (SMALL.width(&job.unit).min(MOST_UNIT_WIDTH) + TEXT_SLACK).max(number_width),
        }
    }

    fn workers_width(&self) -> f32 {
        self.size.workers as f32 * WORKER_PITCH + SMALL_GAP
    }

    fn cells_width(&self) -> f32 {
        self.size.owed as f32 * CELL_PITCH
    }

    /// The width of a card that has `middle` between its workers and its unit.
    fn width_around(&self, middle: f32) -> f32 {
        LEFT_PADDING + self.workers_width() + middle + UNIT_GAP + self.unit_width + RIGHT_PADDING
    }

    fn one_row_width(&self) -> f32 {
        // The status may run on above the unit, as far as the number.
        let name_and_status = self.name_width + TEXT_GAP + STATUS_WIDTH + self.number_width - self.unit_width;
        self.width_around(name_and_status.max(self.name_width).max(self.cells_width()))
    }

    fn cell_grid(&self, corner: Point, room: f32) -> Grid {
        let grid = Grid::new(corner, CELL_PITCH, room, self.size.owed, MOST_GRID_ROWS);
        if grid.places < self.size.owed { Grid { places: 0, ..grid } } else { grid }
    }
}

impl Card {
    pub fn one_row_width(run: &PreparedRun, job: JobId) -> f32 {
        Contents::of(run, job).one_row_width()
    }

    pub fn new(run: &PreparedRun, job: JobId, corner: Point, width: f32) -> Self {
        let contents = Contents::of(run, job);
        let top = corner.y;
        let left = corner.x + LEFT_PADDING;
        let right = corner.x + width - RIGHT_PADDING;
        let after_workers = left + contents.workers_width();
        let before_unit = right - contents.unit_width - UNIT_GAP;
        let before_number = right - contents.number_width - TEXT_GAP;
        let line =
            |from: f32, to: f32, middle: f32| rect(from, top + middle - LINE_HEIGHT / 2.0, to - from, LINE_HEIGHT);
        let workers_below = |y: f32, room: f32, rows: usize| {
            Grid::new(point(left - SMALL_GAP / 2.0, top + y), WORKER_PITCH, room, contents.size.workers, rows)
        };
        // Text of different sizes is nudged by up to a pixel, to look level.
        let mut card = Card {
            workers: workers_below(8.0, width, 1),
            name: line(after_workers, before_number, FIRST_LINE),
            number: line(before_number, right, FIRST_LINE + 1.0),
            unit: line(before_unit + UNIT_GAP, right, SECOND_LINE),
            ..Card::default()
        };

        if width >= contents.one_row_width() {
            // The workers on the left; beside them the name and the status, over the cells.
            card.name.w = contents.name_width;
            card.status = line(card.name.right() + TEXT_GAP, before_number, FIRST_LINE + 0.5);
            let cells_corner = point(after_workers - CELL_INSET, top + SECOND_LINE - CELL_PITCH / 2.0);
            card.cells = contents.cell_grid(cells_corner, before_unit - after_workers + CELL_INSET);
            card.area = rect(corner.x, top, width, ONE_ROW_HEIGHT);
            return card;
        }
        if width >= contents.width_around(contents.name_width.max(LEAST_STATUS_WIDTH_BESIDE_UNIT)) {
            // The workers on the left; beside them the name, over the status.
            card.status = line(after_workers, before_unit, SECOND_LINE - 1.0);
        } else if right - after_workers >= LEAST_STATUS_WIDTH_UNDER_UNIT {
            // The name on top; under it the workers, beside the unit and the status.
            card.name = line(left, before_number, FIRST_LINE);
            card.workers = workers_below(33.0, width, 1);
            card.unit = line(after_workers - SMALL_GAP, right, SECOND_LINE);
            card.status = line(after_workers - SMALL_GAP, right, THIRD_LINE);
            card.status_is_right_aligned = true;
        } else {
            // The name on top; then the status and the unit; then rows of workers.
            let unit_left = right - contents.unit_width.min((right - left) * MOST_UNIT_FRACTION);
            card.name = line(left, before_number, FIRST_LINE);
            card.unit = line(unit_left, right, SECOND_LINE);
            card.status = line(left, unit_left - SMALL_GAP, SECOND_LINE);
            card.workers = workers_below(54.0, width - 2.0 * LEFT_PADDING + SMALL_GAP, MOST_GRID_ROWS);
        }

        // The cells go under all that, and give up some of the padding before they take another row.
        let usual_margin = LEFT_PADDING - CELL_INSET;
        let margin_in_one_row = (width - contents.cells_width()) / 2.0;
        let margin = if margin_in_one_row >= SMALL_GAP { margin_in_one_row.min(usual_margin) } else { usual_margin };
        let cells_corner = point(corner.x + margin, card.workers.area().bottom() + SMALL_GAP / 2.0);
        card.cells = contents.cell_grid(cells_corner, width - 2.0 * margin + ROUNDING_SLACK);
        card.area = rect(corner.x, top, width, card.cells.area().bottom() + BOTTOM_PADDING - top);
        card
    }
}
