//! Seeded random use of two tabs: every text that was saved can still be reached.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::browser::{Browser, TestTab};
use super::released::VERSION_1;
use crate::model::draft::DraftId;
use crate::model::import::{ImportedScenario, pasted};
use crate::model::open::Opened;
use crate::model::store::StoreAction;
use crate::model::tests::{SHOP, typing};
use crate::model::{Action, STARTER};

const SEEDS: u64 = 64;
const STEPS: usize = 60;

/// What a person expects to find again: each text that a draft has had.
type Expected = BTreeSet<(DraftId, String)>;

#[test]
fn every_text_that_was_saved_can_still_be_reached() {
    let mut steps_while_full = 0;
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let browser = Browser::holding(rng.bool().then_some(("queuescope:drafts:v1", VERSION_1)));
        let mut tabs = [browser.open_tab(), browser.open_tab()];
        let mut expected = offered(&tabs[0]);
        for step in 0..STEPS {
            let [one, other] = &mut tabs;
            let (tab, other) = if rng.bool() { (one, other) } else { (other, one) };
            take_a_step(&mut rng, &browser, tab, other, &mut expected);
            if tab.model().draft.is_kept() {
                expected.insert((tab.model().draft.id, tab.text()));
            }
            let reachable = &offered(tab) | &offered(other);
            assert_eq!(expected.difference(&reachable).next(), None, "lost at step {step} of seed {seed}");
            steps_while_full += usize::from(tab.store().refusal().is_some());
        }

        browser.local.free();
        for mut tab in tabs {
            assert_eq!(tab.manage(StoreAction::Retry).store().refusal(), None);
        }
        let restored = restore_everything(&mut browser.open_tab());
        assert_eq!(expected.difference(&restored).next(), None, "lost with the tabs of seed {seed}");
    }
    assert!(steps_while_full > 400, "only {steps_while_full} steps met a full storage");
}

fn take_a_step(rng: &mut Rng, browser: &Browser, tab: &mut TestTab, other: &TestTab, expected: &mut Expected) {
    // Few texts, so that different drafts often have the same one.
    let text = rng.choice([SHOP, STARTER, "", "[sqs.é]\n", "[sqs."]).unwrap();
    let saved = rng.choice(tab.store().drafts());
    let closed = saved.clone().filter(|saved| saved.id != tab.model().draft.id);
    match (rng.usize(..19), saved, closed) {
        (0 | 1, ..) => _ = tab.set(&format!("seed={}", rng.u8(..3))),
        (2, ..) => _ = tab.paste(text),
        (3, ..) => type_and_delete(rng, tab, expected),
        (4 | 5, ..) => _ = tab.act(Action::Undo),
        (6, ..) => _ = tab.act(Action::Redo),
        (7, ..) => _ = tab.act(Action::Open(Ok(Opened { text: text.into(), ..Opened::default() }))),
        (8, ..) => {
            let attempt = tab.act(Action::Import(pasted("a template"))).model().import.attempt;
            let outcome = Ok(ImportedScenario { toml: text.into(), ..ImportedScenario::default() });
            assert!(tab.act(Action::Imported { attempt, outcome }).model().draft.is_kept());
        }
        (9, ..) => _ = tab.act(if rng.bool() { Action::BackToOwnDraft } else { Action::Duplicate }),
        (10, Some(saved), _) => _ = tab.act(Action::Resume(saved)),
        (11, Some(saved), _) => {
            let version = rng.choice(saved.history.versions()).unwrap().id;
            tab.act(Action::Restore(saved, version));
        }
        (12, _, Some(saved)) if saved.deleted => _ = tab.manage(StoreAction::Undelete(saved.id)),
        (12 | 13, _, Some(saved)) if !saved.deleted => _ = tab.manage(StoreAction::Delete(saved.id)),
        (13, _, Some(saved)) if !holds(other, saved.id) => {
            expected.retain(|(draft, _)| *draft != saved.id);
            tab.manage(StoreAction::Erase(saved.id));
        }
        (14, ..) => browser.local.fill(),
        (15, ..) => browser.local.free(),
        (16, ..) if tab.store().refusal().is_none() => *tab = browser.open_tab(),
        _ => reload(tab),
    }
}

/// A tab that still holds an erased draft may bring it back, which is tested apart.
fn holds(tab: &TestTab, id: DraftId) -> bool {
    tab.model().draft.id == id || tab.model().own_draft.as_ref().is_some_and(|own| own.draft.id == id)
}

/// All within a moment, so that only the kind of keystroke can end a version.
fn type_and_delete(rng: &mut Rng, tab: &mut TestTab, expected: &mut Expected) {
    let mut text = tab.text();
    for key in "# ü".chars() {
        text.push(key);
        tab.act(typing(&text, 0.0));
    }
    expected.insert((tab.model().draft.id, text.clone()));
    for _ in 0..rng.usize(1..4) {
        text.pop();
        tab.act(typing(&text, 0.0));
    }
    if rng.bool() {
        tab.act(typing("", 0.0));
    }
}

fn reload(tab: &mut TestTab) {
    let state = |tab: &TestTab| {
        let draft = &tab.model().draft;
        (draft.is_kept().then_some(draft.id), tab.text(), draft.can_undo(), draft.can_redo())
    };
    let before = state(tab);
    let after = state(tab.reload());
    // A tab that only shows the starter goes to the latest draft.
    if before.0.is_some() || before.1 != STARTER {
        assert_eq!(before, after);
    }
}

fn offered(tab: &TestTab) -> Expected {
    let mut texts = Expected::new();
    for saved in tab.store().drafts() {
        let versions = saved.history.versions();
        texts.extend(versions.iter().map(|version| (saved.id, saved.history.text(version.id).unwrap())));
    }
    texts
}

/// Clicks every version under Open, and gives what came on screen.
fn restore_everything(tab: &mut TestTab) -> Expected {
    let mut texts = Expected::new();
    for saved in tab.store().drafts() {
        tab.manage(StoreAction::Undelete(saved.id));
        for version in saved.history.versions() {
            tab.act(Action::Restore(saved.clone(), version.id));
            texts.insert((tab.model().draft.id, tab.text()));
        }
    }
    texts
}
