//! Cuts a long history down to the steps worth reading.

use queuescope_core::Cause;
use queuescope_format::words;

use super::Step;
use super::teller::{Kind, Line};
use crate::sentence::{Sentence, Span, say};

/// A history is folded to this many steps, unless that would save hardly any.
const MOST_STEPS: usize = 10;
const WORTH_FOLDING: usize = 13;

pub(super) fn steps(lines: Vec<Line>, deciding: Option<usize>) -> Vec<Step> {
    let kept = choose(&lines, deciding.unwrap_or(0));
    let (mut steps, mut skipped, mut deliveries, mut seen_one) = (Vec::<Step>::new(), 0u64, 0u64, false);
    for (index, line) in lines.into_iter().enumerate() {
        let is_delivery = line.kind == Kind::Delivery;
        if kept[index] {
            (skipped, deliveries, seen_one) = (0, 0, seen_one || is_delivery);
            steps.push(Step { at: line.at, sentence: finish(line.words), deciding: deciding == Some(index) });
            continue;
        }
        if skipped == 0 {
            steps.push(Step { at: line.at, sentence: finish(line.words), deciding: false });
        }
        skipped += 1;
        deliveries += u64::from(is_delivery);
        // One line takes no more room than saying that it was left out.
        if let Some(gap) = steps.last_mut().filter(|_| skipped > 1 && kept[index + 1]) {
            gap.sentence = match deliveries {
                2.. if seen_one => say!("… {} more deliveries like these.", words::count(deliveries)),
                _ => say!("… {} more steps.", words::count(skipped)),
            };
        }
    }
    steps
}

/// The first and last lines are always among those kept.
fn choose(lines: &[Line], deciding: usize) -> Vec<bool> {
    let mut kept = vec![lines.len() < WORTH_FOLDING; lines.len()];
    let find = |kind| lines.iter().position(|line| line.kind == kind).unwrap_or(0);
    let (last, first, second) = (lines.len().saturating_sub(1), find(Kind::FirstEffect), find(Kind::SecondEffect));
    let given_up = lines.iter().position(|line| line.explains(Cause::HandlerFailed)).unwrap_or(0);
    let before = |index: usize| index.saturating_sub(1);
    for index in
        [0, last, deciding, second, first, given_up, 1, 2, before(deciding), 3, before(second), deciding + 1, 4, 5, 6]
    {
        if kept.get(index) == Some(&false) {
            kept[index] = true;
            let shown = (0..kept.len()).filter(|at| kept[*at] || kept[before(*at)]).count();
            kept[index] = shown <= MOST_STEPS;
        }
    }
    kept
}

fn finish(mut words: Sentence) -> Sentence {
    if let Some(Span::Text(text)) = words.0.first_mut()
        && text.starts_with("the ")
    {
        text[..1].make_ascii_uppercase();
    }
    say!("{}.", words)
}
