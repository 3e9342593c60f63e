//! The inside of a job's card, in the flattest of three arrangements that its width allows.

use queuescope_core::{JobId, Scenario};

use crate::geometry::{Point, Rect, point, rect};
use crate::text::{NAME, NUMBER, SMALL};
use queuescope_explain::topology::Topology;

pub(crate) const SEAT: f32 = 42.0;
/// The pitch of ledger cells, which is also the least that a finger can hit.
pub(crate) const CELL: f32 = 24.0;
const SEAT_PITCH: f32 = SEAT + 4.0;
const EDGE: f32 = 10.0;
const BADGE: f32 = 23.0;
const STATUS: f32 = 92.0;
const MOST_CELL_ROWS: usize = 3;

/// Lines of text are boxes one line high.
#[derive(Clone, Copy, Default)]
pub(crate) struct Card {
    pub frame: Rect,
    pub seats: Grid,
    /// When it has fewer places than the job is owed messages, it holds a bar instead.
    pub cells: Grid,
    pub name: Rect,
    pub status: Rect,
    /// Whether the status is set against the right edge.
    pub status_trails: bool,
    pub number: Rect,
    pub unit: Rect,
}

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

/// The widths of what a card holds.
struct Needs {
    seats: usize,
    cells: usize,
    name: f32,
    number: f32,
    unit: f32,
}

impl Needs {
    fn of(scenario: &Scenario, topology: &Topology, id: JobId) -> Self {
        let (job, role) = (scenario.job(id), &topology.jobs[id.index()]);
        let number = NUMBER.width(&role.effects.to_string());
        Self {
            seats: role.seats,
            cells: role.cells,
            name: BADGE + NAME.width(&job.label).min(130.0) + 0.5,
            number,
            unit: (SMALL.width(&job.unit).min(120.0) + 0.5).max(number),
        }
    }

    /// The width of a card with `middle` between its seats and its number.
    fn around(&self, middle: f32) -> f32 {
        EDGE + self.seats as f32 * SEAT_PITCH + 4.0 + middle + 8.0 + self.unit + EDGE + 2.0
    }

    fn one_row(&self) -> f32 {
        self.around((self.name + 6.0 + STATUS + self.number - self.unit).max(self.name).max(self.cells as f32 * CELL))
    }
}

fn line(left: f32, right: f32, middle: f32) -> Rect {
    rect(left, middle - 7.0, right - left, 14.0)
}

impl Card {
    pub fn one_row_width(scenario: &Scenario, topology: &Topology, job: JobId) -> f32 {
        Needs::of(scenario, topology, job).one_row()
    }

    pub fn new(scenario: &Scenario, topology: &Topology, job: JobId, corner: Point, width: f32) -> Self {
        let needs = Needs::of(scenario, topology, job);
        let (top, left, right) = (corner.y, corner.x + EDGE, corner.x + width - EDGE - 2.0);
        let seats_at = |y, room, rows| Grid::new(point(left - 2.0, top + y), SEAT_PITCH, room, needs.seats, rows);
        let cells_at = |x, y, room| {
            let grid = Grid::new(point(x - 1.0, y), CELL, room, needs.cells, MOST_CELL_ROWS);
            if grid.places < needs.cells { Grid { places: 0, ..grid } } else { grid }
        };
        let beside_seats = left + needs.seats as f32 * SEAT_PITCH + 4.0;
        let before_unit = right - needs.unit - 8.0;
        let before_number = right - needs.number - 6.0;
        let mut card = Card {
            seats: seats_at(8.0, width, 1),
            name: line(beside_seats, before_number, top + 20.0),
            number: line(before_number, right, top + 21.0),
            unit: line(before_unit + 8.0, right, top + 44.0),
            ..Card::default()
        };

        if width >= needs.one_row() {
            card.name.w = needs.name;
            card.status = line(card.name.right() + 6.0, before_number, top + 20.5);
            card.cells = cells_at(beside_seats, top + 32.0, before_unit - beside_seats + 1.0);
            card.frame = rect(corner.x, top, width, 62.0);
            return card;
        }
        let mut bottom = top + 56.0;
        if width >= needs.around(needs.name.max(64.0)) {
            card.status = line(beside_seats, before_unit, top + 43.0);
        } else {
            card.name = line(left, before_number, top + 20.0);
            if right - beside_seats >= 50.0 {
                card.seats = seats_at(33.0, width, 1);
                card.unit = line(beside_seats - 4.0, right, top + 44.0);
                card.status = line(beside_seats - 4.0, right, top + 66.0);
                card.status_trails = true;
            } else {
                let unit = needs.unit.min((right - left) * 0.62);
                card.seats = seats_at(54.0, width - 2.0 * EDGE + 4.0, 3);
                card.unit = line(right - unit, right, top + 44.0);
                card.status = line(left, right - unit - 4.0, top + 44.0);
            }
            bottom = card.seats.area().bottom() + 2.0;
        }
        // Cells give up some of the card's margin before they take another row.
        let row = needs.cells as f32 * CELL;
        let margin = if row <= width - 8.0 { ((width - row) / 2.0).min(EDGE - 1.0) } else { EDGE - 1.0 };
        card.cells = cells_at(corner.x + margin + 1.0, bottom, width - 2.0 * margin + 0.1);
        card.frame = rect(corner.x, top, width, card.cells.area().bottom() + 7.0 - top);
        card
    }
}
