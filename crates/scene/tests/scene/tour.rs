//! Notes with a focus make a tour.

use queuescope_core::{JobId, Node};
use queuescope_scene::{Focus, PreparedRun};

use crate::{prepare, prepare_with};

const TOUR: &str = include_str!("../../../../tests/fixtures/v1/tour.toml");

fn titles(run: &PreparedRun) -> Vec<&str> {
    run.timeline.tour.iter().map(|step| step.title.as_str()).collect()
}

#[test]
fn its_steps_cover_the_timeline_and_end_with_the_readers_turn() {
    let run = prepare(TOUR);
    assert_eq!(titles(&run), ["One queue", "One log", "A crash", "Your turn"]);
    let steps = &run.timeline.tour;
    assert_eq!((steps[0].span.start, steps[3].span.end), (0, run.timeline.length()));
    assert!(steps.windows(2).all(|pair| pair[0].span.end == pair[1].span.start));
    for (index, step) in steps.iter().enumerate() {
        assert_eq!([step.span.start, step.rests_at].map(|at| run.timeline.step_at(at)), [Some(index); 2]);
    }
}

#[test]
fn the_spotlight_follows_the_steps() {
    let run = prepare(TOUR);
    let lit: Vec<_> = run.timeline.tour.iter().map(|step| run.timeline.focus(step.span.start).cloned()).collect();
    let lane = |lane| Some(Focus { lanes: vec![lane], nodes: vec![] });
    let counters = Some(Focus { lanes: vec![], nodes: [1, 3].map(|job| Node::Job(JobId(job))).into() });
    assert_eq!(lit, [lane(0), lane(1), counters, None]);
}

#[test]
fn only_the_author_speaks_unless_the_reader_steps() {
    let timeline = &prepare(TOUR).timeline;
    let positions = || (0..=timeline.length()).step_by(50);
    assert!(positions().all(|at| timeline.narration_while_playing(at).unwrap().is_authors));
    assert!(positions().all(|at| timeline.narration_while_paused(at).unwrap().is_authors));
    assert!(positions().any(|at| !timeline.narration_while_stepping(at).unwrap().is_authors));
}

#[test]
fn it_survives_a_change_without_the_steps_that_no_longer_happen() {
    assert_eq!(titles(&prepare_with(TOUR, "sqs.queue.visibility_timeout=2s")), titles(&prepare(TOUR)));
    assert_eq!(titles(&prepare_with(TOUR, "event.0.enabled=false")), ["One queue", "One log", "Your turn"]);
}

#[test]
fn it_hands_over_even_without_a_closing_note() {
    let run = prepare_with(TOUR, r#"note=[{"on": "missed", "focus": "queue", "text": "Gone."}]"#);
    assert_eq!(titles(&run), ["One queue", "Your turn"]);
    assert!(run.timeline.focus(0).is_some() && run.timeline.focus(run.timeline.length()).is_none());
    assert!(
        run.timeline.narration_while_playing(run.timeline.length()).unwrap()
            == run.timeline.narrations().last().unwrap()
    );
}

#[test]
fn a_focus_on_the_closing_note_alone_is_a_spotlight_and_no_tour() {
    let run = prepare_with(TOUR, r#"note=[{"on": "end", "focus": "log", "text": "Kept."}]"#);
    assert!(run.timeline.tour.is_empty());
    assert!(run.timeline.focus(0).is_none() && run.timeline.focus(run.timeline.length()).is_some());
}
