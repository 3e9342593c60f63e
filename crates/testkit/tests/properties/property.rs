//! Tries a property on many scenarios, and cuts one that fails down to what matters.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Once;

use queuescope_core::record_within;
use queuescope_format::Document;
use queuescope_scene::PreparedRun;
use queuescope_testkit::{Faults, scenario, seeds};

/// A check goes on after a failure, until it has found this many that differ.
const MOST_FAILURES: usize = 5;

/// How often each situation was met, so that no property holds only because nothing happened.
#[derive(Default)]
pub struct Coverage(BTreeMap<String, u64>);

impl Coverage {
    pub fn count(&mut self, situation: &str) {
        *self.0.entry(situation.into()).or_default() += 1;
    }

    pub fn count_if(&mut self, met: bool, situation: &str) {
        if met {
            self.count(situation);
        }
    }
}

/// `property` panics if it does not hold. With the usual number of cases or more, each of `situations` must be met.
pub fn check_property(usual: u64, faults: Faults, situations: &[&str], property: impl Fn(&Document, &mut Coverage)) {
    let mut coverage = Coverage::default();
    let mut failures = BTreeMap::new();
    for seed in seeds(usual) {
        let text = scenario(seed, faults);
        let document = valid(&text).unwrap_or_else(|error| panic!("seed {seed} is not valid: {error}\n{text}"));
        let Some(failure) = failure_of(|| property(&document, &mut coverage)) else { continue };
        let failing = |text: &str| {
            let document = valid(text).ok()?;
            failure_of(|| property(&document, &mut Coverage::default()))
                .filter(|other| signature(other) == signature(&failure))
        };
        failures.entry(signature(&failure)).or_insert_with(|| {
            // Shrinking a scenario without faults would leave its `expect` table wrong.
            let small = if faults == Faults::Injected { shrink(text, |text| failing(text).is_some()) } else { text };
            format!("QUEUESCOPE_SEED={seed}: {}\n\n{small}", failing(&small).unwrap_or(failure.clone()))
        });
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.into_values().collect::<Vec<_>>().join("\n"));
    println!("{:?}", coverage.0);
    let unmet: Vec<_> = situations.iter().filter(|situation| !coverage.0.contains_key(**situation)).collect();
    assert!(unmet.is_empty() || seeds(usual).count() < usual as usize, "never met: {unmet:?}");
}

/// The run, unless it is so long that an unoptimised test would take seconds to play it.
pub fn short_run(document: &Document) -> Option<Rc<PreparedRun>> {
    record_within(&document.figure(&[]).unwrap().scenario, 6_000)?;
    Some(Rc::new(PreparedRun::load(document, &[]).unwrap()))
}

fn valid(text: &str) -> Result<Document, queuescope_format::Error> {
    let document = Document::parse("random", text)?;
    document.figure(&[])?;
    Ok(document)
}

/// Where it panicked, and the first words of why. Failures with one signature count as the same.
fn signature(failure: &str) -> String {
    failure.split(|letter: char| "{`(".contains(letter)).next().unwrap_or_default().into()
}

/// The message with which the trial panicked, if it did.
fn failure_of(trial: impl FnOnce()) -> Option<String> {
    thread_local! {
        /// `Some` during a trial, whose panic is noted here in place of being printed.
        static CAUGHT: Cell<Option<String>> = const { Cell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match CAUGHT.take() {
            Some(_) => CAUGHT.set(Some(panic.to_string())),
            None => usual(panic),
        }));
    });
    CAUGHT.set(Some(String::new()));
    let failed = panic::catch_unwind(AssertUnwindSafe(trial)).is_err();
    CAUGHT.take().filter(|_| failed)
}

/// Disables tables, then drops tables and lines, for as long as what is left still fails.
fn shrink(mut text: String, fails: impl Fn(&str) -> bool) -> String {
    let mut tables: Vec<String> = text.split("\n\n").map(String::from).collect();
    for index in 1..tables.len() {
        let enabled = tables[index].clone();
        tables[index] = enabled.replacen('\n', "\nenabled = false\n", 1);
        if !fails(&tables.join("\n\n")) {
            tables[index] = enabled;
        }
    }
    text = tables.join("\n\n");
    loop {
        let before = text.len();
        for separator in ["\n\n", "\n"] {
            let mut pieces: Vec<&str> = text.split(separator).collect();
            for index in (0..pieces.len()).rev() {
                let piece = pieces.remove(index);
                let is_structure =
                    separator == "\n" && (piece.is_empty() || piece.starts_with('[') || piece == "enabled = false");
                if is_structure || !fails(&pieces.join(separator)) {
                    pieces.insert(index, piece);
                }
            }
            text = pieces.join(separator);
        }
        if text.len() == before {
            return text;
        }
    }
}

#[test]
fn a_property_that_fails_is_reported_with_a_small_scenario() {
    let text = scenario(1, Faults::Injected);
    let small = shrink(text.clone(), |text| valid(text).is_ok_and(|document| document.tree.get("job").is_some()));
    assert!(small.len() < text.len() / 3 && small.contains("[job."), "{small}");
    assert!(failure_of(|| panic!("untrue")).is_some_and(|failure| failure.ends_with("untrue")));
    assert_eq!(failure_of(|| {}), None);
}
