//! The inside of a queue: a row of slots, perhaps with a tag under each, and a line for a caption under it all.

use queuescope_core::{BrokerId, MessageId, Ordering, Scenario};
use queuescope_explain::narration::filter_caption;

use super::Metrics;
use crate::geometry::{Point, Rect, point, rect};
use crate::run::PreparedRun;
use crate::text::{SMALL, SMALL_BOLD};

const MOST_WIDTH: f32 = 330.0;
/// A longer name is whole only if the lane has width to spare.
const MOST_NAME_WIDTH: f32 = 130.0;
const NAME_END_MARGIN: f32 = 6.0;
const MOST_SLOT_PITCH: f32 = 76.0;
const GAP_BETWEEN_TAGS: f32 = 5.0;

#[derive(Clone)]
pub(crate) struct QueueLayout {
    pub broker: BrokerId,
    /// Without the caption.
    pub area: Rect,
    /// At least 2, so that the oldest message shows beside the count of the rest.
    pub slots: usize,
    /// The room for a tag.
    pub tag_width: f32,
    pub caption: Option<Rect>,
    /// From the left end to the name.
    pub name_inset: f32,
    pitch: f32,
    first_slot: Point,
}

impl QueueLayout {
    /// Queues that are stacked have no room for a caption between them, unless there is a filter to describe.
    pub fn new(run: &PreparedRun, metrics: &Metrics, broker: BrokerId, top_edge: Rect, is_stacked: bool) -> Self {
        let settings = run.scenario().broker(broker);
        let has_tags = settings.keeps_key_order() || settings.dead_letter().is_some();
        let tag_height = if has_tags { metrics.queue_line_height } else { 0.0 };
        let area = Rect { h: metrics.queue_height + tag_height, ..top_edge };
        let has_caption = !is_stacked || !(metrics.is_compact() || filter_caption(run.scenario(), broker).is_empty());
        let pitch = slot_pitch(run, metrics, broker);
        let end_room = end_room(metrics, pitch);
        Self {
            broker,
            area,
            slots: (((area.w - end_room) / pitch) as usize).max(2),
            tag_width: pitch - GAP_BETWEEN_TAGS,
            caption: has_caption.then(|| rect(area.x, area.bottom(), area.w, metrics.queue_line_height + 1.0)),
            name_inset: name_inset(metrics),
            pitch,
            first_slot: point(area.right() - (end_room + pitch) / 2.0, area.y + metrics.queue_height / 2.0),
        }
    }

    /// With the caption.
    pub fn whole(&self) -> Rect {
        Rect { h: self.area.h + self.caption.map_or(0.0, |caption| caption.h), ..self.area }
    }

    /// The centre of a slot. The first is at the right.
    pub fn slot(&self, index: usize) -> Point {
        self.first_slot.shifted(-(index as f32) * self.pitch, 0.0)
    }

    /// The width that the name can have, to the left of this many messages.
    pub fn name_room(&self, messages: usize) -> f32 {
        let free_until = self.slot(messages).x + self.pitch / 2.0 - if messages == 0 { NAME_END_MARGIN } else { 1.0 };
        free_until - self.area.x - self.name_inset
    }
}

/// The width that a queue needs, and the most that it has a use for.
pub(super) fn widths(run: &PreparedRun, metrics: &Metrics, broker: BrokerId) -> (f32, f32) {
    let pitch = slot_pitch(run, metrics, broker);
    let two_slots = end_room(metrics, pitch) + 2.0 * pitch;
    // A compact queue between a topic and its job can do without its name.
    let name = if metrics.is_compact() { 0.0 } else { SMALL.width(&run.scenario().broker(broker).label) };
    let for_name = name_inset(metrics) + name.min(MOST_NAME_WIDTH) + 2.0 * NAME_END_MARGIN;
    (two_slots.max(for_name).ceil(), MOST_WIDTH)
}

fn name_inset(metrics: &Metrics) -> f32 {
    (metrics.queue_height * 0.38).round()
}

/// What the two rounded ends add to the width of the slots.
fn end_room(metrics: &Metrics, pitch: f32) -> f32 {
    if pitch > metrics.slot_pitch { GAP_BETWEEN_TAGS } else { metrics.queue_height - metrics.slot_pitch }
}

/// Slots stand further apart if the keys under them need it.
fn slot_pitch(run: &PreparedRun, metrics: &Metrics, queue: BrokerId) -> f32 {
    let scenario = run.scenario();
    if !scenario.broker(queue).keeps_key_order() {
        return metrics.slot_pitch;
    }
    let readers = scenario.job_ids().filter(|job| scenario.source(*job) == queue);
    let messages = readers.take(1).flat_map(|job| run.sizes.first_messages(job));
    let keyed = messages.filter(|message| is_ordered_by_key(scenario, queue, **message));
    let widest_key = keyed.map(|message| SMALL_BOLD.room_for(&scenario.key(*message))).fold(0.0, f32::max);
    (widest_key + GAP_BETWEEN_TAGS).ceil().clamp(metrics.slot_pitch, MOST_SLOT_PITCH)
}

pub(crate) fn is_ordered_by_key(scenario: &Scenario, queue: BrokerId, message: MessageId) -> bool {
    match scenario.capabilities(queue).ordering {
        Ordering::ByKey { key_is_optional } => {
            let (producer, _) = scenario.origin(message);
            !(key_is_optional && scenario.producer(producer).keyless)
        }
        Ordering::None | Ordering::ByPartition { .. } => false,
    }
}
