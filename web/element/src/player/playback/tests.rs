use queuescope_format::Document;
use queuescope_scene::{PreparedRun, Timeline};

use super::{Environment, Playback, Transport};

const TOUR: &str = include_str!("../../../../../tests/fixtures/v1/tour.toml");

fn open(text: &str) -> (Playback, Timeline) {
    let run = PreparedRun::load(&Document::parse("figure", text).unwrap(), &[]).unwrap();
    let environment = Environment { visible: true, reached: true, reduced_motion: false };
    (Playback { environment, ..Playback::default() }, run.timeline)
}

/// Plays until it stops, and calls `look` at each frame.
fn play_out(playback: &mut Playback, timeline: &Timeline, mut look: impl FnMut(&Playback)) {
    while playback.needs_frames(timeline) {
        playback.advance(timeline, 16.7);
        look(playback);
    }
}

#[test]
fn left_alone_a_tour_plays_through_every_step() {
    let (mut playback, timeline) = open(TOUR);
    let mut steps = Vec::new();
    play_out(&mut playback, &timeline, |now| steps.extend(timeline.step_at(now.position)));
    steps.dedup();
    assert_eq!((steps, playback.position), (vec![0, 1, 2, 3], timeline.length()));
}

#[test]
fn a_chosen_step_plays_and_waits_at_its_end_until_the_reader_presses_play() {
    let (mut playback, timeline) = open(TOUR);
    for index in [1, 2, 0] {
        playback.apply(&timeline, Transport::TourStep(index));
        assert!(playback.is_playing(&timeline) && timeline.step_at(playback.position) == Some(index));
        play_out(&mut playback, &timeline, |_| ());
        assert_eq!(playback.position, timeline.tour[index].rests_at);
        assert!(playback.narration(&timeline).unwrap().is_authors);
    }
    playback.apply(&timeline, Transport::Play);
    play_out(&mut playback, &timeline, |_| ());
    assert_eq!(playback.position, timeline.length());
}

#[test]
fn a_reader_who_makes_something_happen_leaves_the_tour_until_they_choose_a_step() {
    let (mut playback, timeline) = open(TOUR);
    playback.play_on(&timeline);
    let mut is_told_more = false;
    play_out(&mut playback, &timeline, |now| {
        assert_eq!(now.focus(&timeline), None);
        is_told_more |= !now.narration(&timeline).unwrap().is_authors;
    });
    assert!(is_told_more);

    playback.apply(&timeline, Transport::TourStep(1));
    assert!(playback.focus(&timeline).is_some());
}

#[test]
fn pausing_brings_up_the_sentence_about_what_is_shown() {
    let (mut playback, timeline) = open("producer.shop = { to = 'q', count = 4 }\nsqs.q = {}\njob.a.from = 'q'");
    let skipped = |at: &u32| timeline.narration_while_playing(*at) != timeline.narration_while_stepping(*at);
    playback.position = (0..timeline.length()).find(skipped).unwrap();
    assert_eq!(playback.narration(&timeline), timeline.narration_while_playing(playback.position));

    playback.apply(&timeline, Transport::Pause);
    assert_eq!(playback.narration(&timeline), timeline.narration_while_stepping(playback.position));
}
