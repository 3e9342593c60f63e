use queuescope_core::{JobId, MessageId, Node, Time, WorkerId};
use queuescope_format::{ControlKind, Document, Edits, Setting};
use queuescope_scene::{Action, Playhead, PreparedRun, Stage, Theme, export};
use queuescope_snapshot::Place;

use super::{Command, Environment, Original, PanelBody, PanelView, Player, Transport};
use crate::same::Same;

const SEARCH: JobId = JobId(0);
const CRASH_SEARCH: Command = Command::Act(Action::Crash(WorkerId { job: SEARCH, ordinal: 0 }));
const ASK_SEARCH: Command = Command::Act(Action::Ask(SEARCH, MessageId(0)));
const PLAY: Command = Command::Transport(Transport::Play);
pub(super) const IN_SIGHT: Environment = Environment { visible: true, reached: true, reduced_motion: false };
/// Too large to run at once.
const LARGE: &str = "producer.checkout.count=9000";

pub(super) fn open(name: &str, set: &str) -> Player {
    let document = Document::parse(name, queuescope_figures::json(name).unwrap()).unwrap();
    let edits = Edits { settings: Setting::parse_all(set).unwrap(), clicks: Vec::new() };
    let run = PreparedRun::load(&document, &edits.settings).unwrap();
    let mut player = Player::new(Original { document, built_in: true, edits }, run);
    player.set_environment(IN_SIGHT);
    player
}

fn set(player: &mut Player, settings: &str) {
    player.set(&Setting::parse_all(settings).unwrap()).unwrap();
}

fn seek(player: &mut Player, millis: u64) {
    player.seek(Playhead::after(Time(millis * 1_000)));
}

pub(super) fn play_out(player: &mut Player) {
    while player.needs_frames() {
        player.advance(16.7);
    }
}

fn panel(player: &mut Player) -> Same<PanelView> {
    player.view().panel.expect("the panel is open")
}

fn panel_title(player: &mut Player) -> String {
    panel(player).title.plain(&player.run.figure.scenario)
}

#[test]
fn left_alone_every_figure_plays_to_its_end_and_rests() {
    for name in queuescope_figures::names() {
        let mut player = open(name, "");
        play_out(&mut player);
        assert!(player.is_at_end(), "{name}");
    }
}

#[test]
fn a_reader_who_pressed_play_is_waited_for_at_a_question() {
    let mut player = open("two-consumers", "");
    player.apply(PLAY);
    play_out(&mut player);
    assert!(player.view().at_question);

    player.apply(PLAY);
    play_out(&mut player);
    assert!(player.is_at_end());
}

#[test]
fn a_figure_out_of_sight_needs_no_frames() {
    let mut player = open("three-ways", "");
    player.set_environment(Environment { visible: false, ..IN_SIGHT });
    assert!(!player.view().needs_frames);
}

#[test]
fn turning_autoplay_off_stops_even_a_figure_that_the_reader_started() {
    let mut player = open("three-ways", "");
    player.apply(PLAY);
    player.allow_autoplay(false);
    assert!(!player.view().needs_frames);
}

#[test]
fn a_slider_keeps_the_playhead_even_through_a_run_that_ends_sooner() {
    let mut player = open("checkout", "job.search.work=20s");
    seek(&mut player, 15_000);
    player.apply(Command::Choose { control: 1, choice: 0 });
    assert_eq!(player.view().moment.time.millis(), 1_000);
    let ControlKind::Slider { stops, .. } = &player.run.figure.controls[1].kind else { panic!("not a slider") };
    player.apply(Command::Choose { control: 1, choice: stops.len() - 1 });
    assert!(player.view().moment.time.millis().abs_diff(15_000) < 20);
}

#[test]
fn a_whole_drag_is_one_step_to_undo() {
    let mut player = open("three-ways", "");
    let written = player.run.report.digest;
    for choice in 0..3 {
        player.apply(Command::Choose { control: 1, choice });
    }
    assert_ne!(player.run.report.digest, written);
    player.apply(Command::Undo);
    assert_eq!(player.run.report.digest, written);
    assert!(!player.view().can_undo);
}

#[test]
fn a_click_in_the_past_drops_the_clicks_after_it_and_undo_brings_them_back() {
    let mut player = open("queue-vs-log", "");
    seek(&mut player, 7_000);
    player.apply(CRASH_SEARCH);
    let late = player.edits.clone();
    seek(&mut player, 1_000);
    player.apply(CRASH_SEARCH);
    assert_eq!(player.edits.clicks.iter().map(|click| click.at.millis()).collect::<Vec<_>>(), [1_000]);
    player.apply(Command::Undo);
    assert_eq!(player.edits, late);
    player.apply(Command::Reset);
    assert_eq!(player.edits, Edits::default());
}

#[test]
fn a_click_at_the_end_of_a_timed_run_lengthens_it() {
    let mut player = open("more-hands", "");
    player.seek(Playhead::END);
    player.apply(Command::Act(Action::Press(0)));
    assert_eq!(player.run.report.published, 7);
}

#[test]
fn a_refused_change_leaves_the_last_good_run() {
    let mut player = open("three-ways", "");
    let error = player.set(&[Setting::parse("sqs.queue.visibility_timeout=13h").unwrap()]).unwrap_err();
    assert!(error.to_string().contains("visibility_timeout"));
    assert_eq!(player.edits, Edits::default());
}

#[test]
fn the_authors_notes_fall_silent_once_the_run_is_not_theirs() {
    let conclusion = |set| {
        let mut player = open("dashboard-zero", set);
        player.seek(Playhead::END);
        player.view().narration.unwrap().plain(&player.run.figure.scenario)
    };
    assert!(conclusion("").contains("the dashboard says 0"));
    assert!(!conclusion("sqs.orders.visibility_timeout=2s").contains("the dashboard says 0"));
}

#[test]
fn steps_forward_and_back_visit_the_same_moments() {
    let mut player = open("dashboard-zero", "");
    let mut visited = vec![0];
    while !player.is_at_end() {
        player.apply(Command::Transport(Transport::StepForward));
        play_out(&mut player);
        visited.push(player.playback.position);
    }
    assert_eq!(visited.len(), 6, "start, publish, receive, finish, delete, conclusion");
    for position in visited.into_iter().rev().skip(1) {
        player.apply(Command::Transport(Transport::StepBack));
        assert_eq!(player.playback.position, position);
    }
}

#[test]
fn a_crash_doubles_an_order_and_the_offered_fix_mends_it() {
    let mut player = open("one-process", "job.counter.crash_on=");
    seek(&mut player, 2_500);
    player.apply(CRASH_SEARCH);
    play_out(&mut player);
    player.apply(ASK_SEARCH);
    assert_eq!(panel_title(&mut player), "Why did Search handle o1 twice?");
    player.apply(Command::Fix(0));
    assert_eq!(panel_title(&mut player), "How did Search get o1?");
}

#[test]
fn a_panel_is_worked_out_again_only_when_it_could_differ() {
    let mut player = open("one-process", "");
    player.apply(Command::Act(Action::Inspect(Node::Job(SEARCH))));
    assert_eq!(panel_title(&mut player), "Search");
    let first = panel(&mut player);
    assert!(panel(&mut player) == first);

    set(&mut player, "job.search.label=Finder");
    assert_eq!(panel_title(&mut player), "Finder");
    let second = panel(&mut player);
    player.seek(Playhead::END);
    assert!(panel(&mut player) != second);
}

#[test]
fn a_panel_asked_about_a_message_before_it_is_published_says_so() {
    let mut player = open("one-process", "");
    player.apply(Command::Act(Action::Ask(SEARCH, MessageId(2))));
    assert_eq!(panel_title(&mut player), "Search is not owed o3 at this point.");
}

#[test]
fn a_panel_whose_message_a_change_took_away_says_so() {
    let mut player = open("one-process", "");
    player.apply(ASK_SEARCH);
    set(&mut player, "job.counter.crash_on=; producer.checkout.prefix=x");
    assert_eq!(panel_title(&mut player), "That is no longer part of this run.");
}

#[test]
fn a_large_change_waits_for_its_run_and_can_be_given_up() {
    let mut player = open("dashboard-zero", "");
    let before = player.report();
    for give_up in [Player::cancel, |player: &mut Player| player.apply(Command::Undo)] {
        set(&mut player, LARGE);
        assert!(player.work().is_some());
        assert!(!player.view().needs_frames);
        assert_eq!(player.report(), None);

        give_up(&mut player);
        assert!(player.work().is_none());
        let view = player.view();
        assert!(!view.can_undo && !view.can_reset);
        assert_eq!(player.report(), before);
    }
}

#[test]
fn changes_made_while_one_waits_add_up_to_one_step() {
    let mut player = open("dashboard-zero", "");
    set(&mut player, LARGE);
    set(&mut player, "seed=7");
    seek(&mut player, 4_000_000);
    while player.work().is_some() {}
    assert_eq!(player.run.report.published, 9_000);
    assert_eq!(player.run.figure.scenario.seed, 7);
    assert!(player.playhead().time.millis().abs_diff(4_000_000) < 5_000);

    player.apply(Command::Undo);
    let view = player.view();
    assert!(!view.busy && !view.can_undo && !view.can_reset);
}

#[test]
fn a_large_run_tells_stories_of_its_start_and_says_when_that_is_all() {
    let mut player = open("dashboard-zero", LARGE);
    player.apply(ASK_SEARCH);
    for (millis, is_past_the_details) in [(300_000, false), (u64::MAX / 1_000, true)] {
        seek(&mut player, millis);
        let panel = panel(&mut player);
        let PanelBody::Story(view) = &panel.body else { panic!("not a story") };
        assert!(view.story.as_ref().unwrap().steps.len() > 1);
        assert_eq!(panel.subtitle.as_ref().is_some_and(|words| words.starts_with("as of ")), is_past_the_details);
    }
}

#[test]
fn a_snapshot_gives_the_place_and_only_the_changes_that_make_a_difference() {
    let mut player = open("dashboard-zero", "");
    assert_eq!(player.snapshot().place, Place::Start);

    set(&mut player, "sqs.orders.visibility_timeout=10s; seed=7");
    seek(&mut player, 2_000);
    player.apply(CRASH_SEARCH);
    let snapshot = player.snapshot();
    assert_eq!(snapshot.place, Place::At(player.view().moment.time));
    assert!(snapshot.playing);
    let paths: Vec<&str> = snapshot.changes.iter().map(|setting| setting.path.as_str()).collect();
    assert_eq!(paths, ["seed", "event.0"]);

    player.seek(Playhead::END);
    assert_eq!(player.snapshot().place, Place::End);
}

#[test]
fn a_chart_shows_the_run_from_before_a_drag_until_a_reset() {
    let text = "[producer.checkout]\nto = 'orders'\ncount = 9\n[sqs.orders]\n\
                [job.search]\nfrom = 'orders'\nwork = '5s'\n[chart.waiting]\nseries = ['orders.backlog']\n\
                [control.work]\nsets = 'job.search.work'\nmin = '1s'\nmax = '9s'";
    let document = Document::parse("shop", text).unwrap();
    let run = PreparedRun::load(&document, &[]).unwrap();
    let mut player = Player::new(Original { document, built_in: false, edits: Edits::default() }, run);
    let picture = |player: &Player| {
        let end = player.run.timeline.length();
        export::svg_document(&mut Stage::new(player.run.clone(), 900.0), end, Theme::Light).replace('\u{a0}', " ")
    };
    let at_first = picture(&player);

    player.apply(Command::Choose { control: 0, choice: 1 });
    player.apply(Command::Choose { control: 0, choice: 0 });
    assert!(picture(&player).contains("before, at 5 s"));
    player.apply(Command::Reset);
    assert_eq!(picture(&player), at_first);
}
