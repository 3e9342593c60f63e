use queuescope_core::{JobId, MessageId, Node, Time, WorkerId};
use queuescope_format::{ControlKind, Document, Edits, Setting};
use queuescope_scene::{Action, Explainer, Playhead, PreparedRun};

use super::{Command, Part, Player, Transport};

const SEARCH: JobId = JobId(0);
const CRASH_SEARCH: Command = Command::Act(Action::Crash(WorkerId { job: SEARCH, seat: 0 }));

fn open(name: &str, set: &str) -> Player {
    let document = Document::parse(name, queuescope_figures::json(name).unwrap()).unwrap();
    let edits = Edits { settings: Setting::parse_all(set).unwrap(), clicks: Vec::new() };
    let show = PreparedRun::load(&document, &edits.settings).unwrap();
    let mut player = Player::new(document, edits, show, 800.0);
    (player.playback.visible, player.playback.reached) = (true, true);
    player
}

fn fetch_explainer(player: &mut Player) {
    let mut explainer = Explainer::default();
    player.explain_with(Box::new(move |question| Ok(explainer.answer(question))));
}

fn panel_title(player: &mut Player) -> String {
    Part(&player.answer().unwrap()).get("title").sentence().plain(&player.show.figure.scenario)
}

fn seek(player: &mut Player, millis: u64) {
    player.seek(Playhead::after(Time(millis * 1_000)));
}

fn play_out(player: &mut Player) {
    while player.playback.running(&player.show.timeline) {
        player.advance(16.7);
    }
}

fn at_the_end(player: &Player) -> bool {
    player.playback.position == player.show.timeline.length()
}

#[test]
fn left_alone_every_figure_plays_to_its_end_and_rests() {
    for name in queuescope_figures::names() {
        let mut player = open(name, "");
        play_out(&mut player);
        assert!(at_the_end(&player), "{name}");
    }
}

#[test]
fn a_reader_who_pressed_play_is_waited_for_at_a_question() {
    let mut player = open("two-consumers", "");
    player.obey(Command::Transport(Transport::Play));
    play_out(&mut player);
    assert!(player.playback.line(&player.show.timeline).unwrap().question);

    player.obey(Command::Transport(Transport::Play));
    play_out(&mut player);
    assert!(at_the_end(&player));
}

#[test]
fn a_figure_out_of_sight_needs_no_frames() {
    let mut player = open("three-ways", "");
    player.playback.visible = false;
    assert!(!player.playback.running(&player.show.timeline));
}

#[test]
fn turning_autoplay_off_stops_even_a_figure_that_the_reader_started() {
    let mut player = open("three-ways", "");
    player.obey(Command::Transport(Transport::Play));
    player.playback.allow_autoplay(false);
    assert!(!player.playback.running(&player.show.timeline));
}

#[test]
fn a_slider_keeps_the_playhead_even_through_a_run_that_ends_sooner() {
    let mut player = open("checkout", "job.search.work=20s");
    seek(&mut player, 15_000);
    player.obey(Command::Choose { control: 1, choice: 0 });
    assert_eq!(player.moment().time.millis(), 1_000);
    let ControlKind::Slider { stops, .. } = &player.show.figure.controls[1].kind else { panic!("not a slider") };
    player.obey(Command::Choose { control: 1, choice: stops.len() - 1 });
    assert!(player.moment().time.millis().abs_diff(15_000) < 20);
}

#[test]
fn a_whole_drag_is_one_step_to_undo() {
    let mut player = open("three-ways", "");
    let written = player.show.report.digest;
    (0..3).for_each(|choice| player.obey(Command::Choose { control: 1, choice }));
    assert_ne!(player.show.report.digest, written);
    player.obey(Command::Undo);
    assert_eq!((player.show.report.digest, player.can_undo()), (written, false));
}

#[test]
fn a_click_in_the_past_drops_the_clicks_after_it_and_undo_brings_them_back() {
    let mut player = open("queue-vs-log", "");
    seek(&mut player, 7_000);
    player.obey(CRASH_SEARCH);
    let late = player.edits.clone();
    seek(&mut player, 1_000);
    player.obey(CRASH_SEARCH);
    assert_eq!(player.edits.clicks.iter().map(|click| click.at.millis()).collect::<Vec<_>>(), [1_000]);
    player.obey(Command::Undo);
    assert_eq!(player.edits, late);
    player.obey(Command::Reset);
    assert_eq!(player.edits, Edits::default());
}

#[test]
fn a_click_at_the_end_of_a_timed_run_lengthens_it() {
    let mut player = open("more-hands", "");
    player.seek(Playhead::END);
    player.obey(Command::Act(Action::Press(0)));
    assert_eq!(player.show.report.published, 7);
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
        player.playback.line(&player.show.timeline).unwrap().sentence.plain(&player.show.figure.scenario)
    };
    assert!(conclusion("").contains("the dashboard says 0"));
    assert!(!conclusion("sqs.orders.visibility_timeout=2s").contains("the dashboard says 0"));
}

#[test]
fn steps_forward_and_back_visit_the_same_moments() {
    let mut player = open("dashboard-zero", "");
    let mut visited = vec![0];
    while !at_the_end(&player) {
        player.obey(Command::Transport(Transport::Forward));
        play_out(&mut player);
        visited.push(player.playback.position);
    }
    assert_eq!(visited.len(), 6, "start, publish, receive, finish, delete, conclusion");
    for position in visited.into_iter().rev().skip(1) {
        player.obey(Command::Transport(Transport::Back));
        assert_eq!(player.playback.position, position);
    }
}

#[test]
fn a_crash_doubles_an_order_and_the_offered_fix_mends_it() {
    let mut player = open("one-process", "job.counter.crash_on=");
    seek(&mut player, 2_500);
    player.obey(CRASH_SEARCH);
    play_out(&mut player);
    player.obey(Command::Act(Action::Ask(SEARCH, MessageId(0))));
    fetch_explainer(&mut player);
    assert_eq!(panel_title(&mut player), "Why did Search handle o1 twice?");
    player.obey(Command::Fix(0));
    assert_eq!(panel_title(&mut player), "How did Search get o1?");
}

#[test]
fn a_panel_opened_before_the_explainer_has_come_is_filled_in_when_it_does() {
    let mut player = open("one-process", "");
    player.obey(Command::Act(Action::Inspect(Node::Job(SEARCH))));
    assert_eq!(panel_title(&mut player), "Loading…");
    fetch_explainer(&mut player);
    assert_eq!(panel_title(&mut player), "Search");
}

#[test]
fn a_panel_whose_message_a_change_took_away_says_so() {
    let mut player = open("one-process", "");
    fetch_explainer(&mut player);
    player.obey(Command::Act(Action::Ask(SEARCH, MessageId(0))));
    player.set(&Setting::parse_all("job.counter.crash_on=; producer.checkout.prefix=x").unwrap()).unwrap();
    assert_eq!(panel_title(&mut player), "That is no longer part of this run.");
}

fn set(player: &mut Player, settings: &str) {
    player.set(&Setting::parse_all(settings).unwrap()).unwrap();
}

#[test]
fn a_large_change_waits_for_its_run_and_can_be_given_up() {
    let mut player = open("dashboard-zero", "");
    let before = player.show.report.clone();
    for give_up in [Player::cancel, |player: &mut Player| player.obey(Command::Undo)] {
        set(&mut player, "producer.checkout.count=9000");
        assert!(player.work().is_some() && !player.running());
        give_up(&mut player);
        assert!(player.work().is_none() && !player.can_undo() && !player.can_reset());
        assert_eq!(player.show.report, before);
    }
}

#[test]
fn changes_made_while_one_waits_add_up_to_one_step() {
    let mut player = open("dashboard-zero", "");
    set(&mut player, "producer.checkout.count=9000");
    set(&mut player, "seed=7");
    seek(&mut player, 4_000_000);
    while player.work().is_some() {}
    assert_eq!((player.show.report.published, player.show.figure.scenario.seed), (9_000, 7));
    assert!(player.playhead().time.millis().abs_diff(4_000_000) < 5_000);

    player.obey(Command::Undo);
    assert!(!player.busy() && !player.can_undo() && !player.can_reset());
}

#[test]
fn a_large_run_tells_stories_of_its_start_and_says_when_that_is_all() {
    let mut player = open("dashboard-zero", "producer.checkout.count=9000");
    fetch_explainer(&mut player);
    player.obey(Command::Act(Action::Ask(SEARCH, MessageId(0))));
    for (millis, qualified) in [(300_000, false), (u64::MAX / 1_000, true)] {
        seek(&mut player, millis);
        let answer = player.answer().unwrap();
        assert!(Part(&answer).items("steps").count() > 1);
        assert_eq!(Part(&answer).text("kind").starts_with("as of "), qualified);
    }
}
