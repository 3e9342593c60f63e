//! The size of a queue: a row of slots, perhaps with tags under them and its name above.

use queuescope_core::{BrokerId, Scenario};

use super::Flow;
use crate::run::PreparedRun;
use crate::text::SMALL;

/// With neither tags nor a row for its name.
pub(crate) const QUEUE_HEIGHT: f32 = 44.0;
pub(crate) const SLOT_PITCH: f32 = 41.0;
const TAG_ROW_HEIGHT: f32 = 16.0;
const NAME_ROW_HEIGHT: f32 = 17.0;
const NAME_MARGIN: f32 = 20.0;

/// A lane that flows downwards has no captions, so a name that messages may come to cover gets a row of its own.
pub(super) fn height(run: &PreparedRun, queue: BrokerId, width: f32, flow: Flow) -> f32 {
    let most_messages = run.report.brokers[queue.index()].accepted as usize;
    let may_be_covered = !has_room_for_name(&run.scenario().broker(queue).label, most_messages, width);
    let name_row = if may_be_covered && flow == Flow::Down { NAME_ROW_HEIGHT } else { 0.0 };
    name_row + slots_height(run.scenario(), queue)
}

/// A queue that keeps order or counts receives has a tag under each message.
pub(crate) fn slots_height(scenario: &Scenario, queue: BrokerId) -> f32 {
    let broker = scenario.broker(queue);
    let has_tags = broker.keeps_key_order() || broker.dead_letter().is_some();
    if has_tags { QUEUE_HEIGHT + TAG_ROW_HEIGHT } else { QUEUE_HEIGHT }
}

/// To the left of this many messages.
pub(crate) fn has_room_for_name(name: &str, messages: usize, width: f32) -> bool {
    SMALL.width(name) + NAME_MARGIN + messages as f32 * SLOT_PITCH <= width
}
