//! Chooses the marks on the scrubber.

use super::{Mark, MarkKind, Position};

/// About a mark's width on a phone, in a run that plays as counts.
const ROOM: Position = 1200;

/// Marks must come in order. Where a `crowded` run has room for only one, the kind that has waited longest gets it, so
/// a rare loss is not hidden by a stream of publishes.
pub(super) fn add(marks: &mut Vec<Mark>, new: Mark, crowded: bool) {
    if let Some((last, earlier)) = marks.split_last_mut()
        && crowded
        && last.position + ROOM > new.position
    {
        let turn = |kind| (earlier.iter().rposition(|mark| mark.kind == kind), kind == MarkKind::Publish);
        if turn(new.kind) < turn(last.kind) {
            *last = new;
        }
    } else if !marks.iter().rev().take_while(|mark| mark.position == new.position).any(|mark| mark.kind == new.kind) {
        marks.push(new);
    }
}

#[cfg(test)]
mod tests {
    use super::MarkKind::{Crash, Loss, Publish, Repeat};
    use super::*;

    #[test]
    fn crowded_marks_keep_apart_and_leave_out_no_kind() {
        let mut marks = Vec::new();
        for position in (0..30_000).step_by(100) {
            for kind in [Publish, Crash, Repeat].into_iter().chain((position == 17_300).then_some(Loss)) {
                add(&mut marks, Mark { position, kind }, true);
            }
        }

        assert!(marks.windows(2).all(|pair| pair[1].position - pair[0].position >= ROOM));
        assert!(marks.contains(&Mark { position: 17_300, kind: Loss }));
        for kind in [Publish, Crash, Repeat] {
            assert!(marks.iter().filter(|mark| mark.kind == kind).count() >= 7, "{kind:?} in {marks:?}");
        }
    }
}
