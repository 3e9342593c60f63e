use std::ops::ControlFlow;

use queuescope_core::{JobId, MessageId, Node};
use queuescope_format::link::{self, Options};
use queuescope_scene::{Action, Stage, Tab, Theme, export};

use crate::boundary::{Attributes, ScenarioSource};
use crate::opening::Opening;
use crate::player::tests::{IN_SIGHT, open, play_out};
use crate::player::{Command, Environment, Player, PlayerView, Transport};

const WIDTH: f32 = 700.0;

/// What a reader without reduced motion gets from a link to what `player` shows.
fn follow_link(player: &Player, tab: Option<Tab>) -> Box<Player> {
    let options = Options { view: player.shared_view(tab), ..Options::default() };
    let link = format!("{}{options}", link::pack(&player.shared()).unwrap());
    let mut opening = Opening::new(&ScenarioSource::Link(link), &Attributes::default()).unwrap();
    loop {
        if let ControlFlow::Break(mut player) = opening.advance() {
            player.set_environment(IN_SIGHT);
            return player;
        }
    }
}

fn picture(view: &PlayerView) -> String {
    export::svg_of_screen(&mut Stage::new(view.run.0.clone(), WIDTH), view.screen(), Theme::Light)
}

/// Without tags, spaces and the marks that isolate names, none of which survive the breaking of rows.
fn letters(svg_or_text: &str) -> String {
    let text = svg_or_text.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    let text = text.collect::<String>().replace("&quot;", "").replace("&amp;", "");
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Pauses, as Share does, and checks the link and the picture against the screen.
fn assert_shared_as_shown(player: &mut Player, case: &str) {
    player.apply(Command::Transport(Transport::Pause));
    let (sent, received) = (player.view(), follow_link(player, None).view());
    let shown = |view: &PlayerView| {
        let step = view.run.timeline.step_at(view.position);
        let panel = view.panel.as_ref().map(|panel| panel.title.clone());
        (view.moment, view.narration.clone(), view.focus.clone(), view.at_question, step, panel, view.playing)
    };
    assert_eq!(shown(&received), shown(&sent), "{case}");

    let svg = picture(&sent);
    assert!(picture(&received) == svg, "{case}");
    let sentence = sent.narration.as_ref().expect("something is always said").plain(&sent.run.figure.scenario);
    assert!(letters(&svg).contains(&letters(&sentence.replace(['<', '>'], ""))), "{case}: {sentence}");
}

#[test]
fn in_every_figure_a_link_and_a_picture_show_what_the_screen_does() {
    for name in queuescope_figures::names() {
        for reduced_motion in [false, true] {
            let mut player = open(name, "");
            player.set_environment(Environment { reduced_motion, ..IN_SIGHT });
            let (length, steps) = (player.run.timeline.length(), player.run.timeline.tour.len());
            let moves = [Transport::StepForward, Transport::StepForward, Transport::Scrub(length / 3)];
            let later = [Transport::StepBack, Transport::TourStep(steps / 2), Transport::Scrub(length)];
            for transport in moves.into_iter().chain(later) {
                player.apply(Command::Transport(transport));
                play_out(&mut player);
                assert_shared_as_shown(&mut player, &format!("{name}, {transport:?}, reduced: {reduced_motion}"));
            }
        }
    }
}

#[test]
fn a_link_made_after_a_step_has_the_runs_own_sentence_and_no_spotlight() {
    let mut player = open("three-ways", "");
    let timeline = &player.run.clone().timeline;
    let is_the_tours = |at| timeline.narration_while_paused(at) == timeline.narration_while_stepping(at);
    while is_the_tours(player.playback.position) {
        assert!(!player.is_at_end(), "some step has a sentence that the tour leaves out");
        player.apply(Command::Transport(Transport::StepForward));
        play_out(&mut player);
    }
    let view = follow_link(&player, None).view();
    assert_eq!(view.narration.as_ref(), timeline.narration_while_stepping(view.position).map(|said| &said.sentence));
    assert_eq!(view.focus, None);
}

#[test]
fn an_open_story_or_inspector_goes_with_the_link() {
    let mut player = open("two-consumers", "");
    player.apply(Command::Transport(Transport::Scrub(u32::MAX)));
    player.apply(Command::Act(Action::Inspect(Node::Job(JobId(0)))));
    assert_shared_as_shown(&mut player, "the inspector");

    player.apply(Command::Act(Action::Ask(JobId(0), MessageId(0))));
    assert_shared_as_shown(&mut player, "a story");
    let view = player.view();
    let answer = view.screen().story.unwrap().answer.plain(&view.run.figure.scenario);
    assert!(letters(&picture(&view)).contains(&letters(&answer)));
}

#[test]
fn the_chosen_tab_goes_with_the_link() {
    let player = open("three-ways", "");
    for tab in [None, Some(Tab::Lane(2)), Some(Tab::AllCharts), Some(Tab::Chart(1))] {
        assert_eq!(follow_link(&player, tab).view().linked_tab, tab);
    }
}

#[test]
fn a_link_made_with_reduced_motion_moves_smoothly_for_another_reader() {
    let mut player = open("fan-out", "");
    player.set_environment(Environment { reduced_motion: true, ..IN_SIGHT });
    let beat = player.run.timeline.next_beat(0);
    player.apply(Command::Transport(Transport::Scrub(beat.start + 1)));
    assert!(player.shared_view(None).without_motion);

    let mut received = follow_link(&player, None);
    received.apply(Command::Transport(Transport::Play));
    received.advance(16.0);
    let view = received.view();
    assert_eq!(view.moment, view.run.timeline.moment(view.position));
}
