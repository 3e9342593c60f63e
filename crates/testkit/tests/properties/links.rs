//! A link opens as the run that it was made from.

use fastrand::Rng;
use queuescope_core::{Time, Value, record_up_to};
use queuescope_format::link::{pack, unpack};
use queuescope_format::{Document, Edits, Origin, Setting, Shared, to_json, to_toml};
use queuescope_testkit::Faults;

use crate::property::check_property;

fn digest(document: &Document, edits: &Edits) -> u64 {
    record_up_to(&document.figure(&edits.flatten(&document.tree)).unwrap().scenario, 2_000).report.digest
}

#[test]
fn a_link_keeps_the_tree_the_edits_the_playhead_and_the_run() {
    check_property(
        100,
        Faults::Injected,
        &["edits change the run", "no edits", "no playhead"],
        |document, coverage| {
            let scenario = document.figure(&[]).unwrap().scenario;
            let (mut rng, mut edits) = (Rng::with_seed(scenario.seed), Edits::default());
            for job in scenario.jobs.iter().take(rng.usize(..3)) {
                let setting =
                    rng.choice(["work=1.5 min", "work=0.000001", "fail_rate=0.25", "unit=件 \"🇧🇷\" \\", "work="]);
                edits.set(Setting::parse(&format!("job.{}.{}", job.name, setting.unwrap())).unwrap());
                let verb = rng.choice(["crash", "stop", "restart"]).unwrap();
                edits.click(Time(rng.u64(..9_000_000)), Value::Table(vec![(verb.into(), job.name.as_str().into())]));
            }
            let playhead =
                rng.choice([None, Some((Time(rng.clone().u64(..1 << 48)), 250)), Some((Time(0), u32::MAX))]).unwrap();
            let shared = Shared { origin: Origin::Scenario(document.tree.clone()), edits, playhead };

            let opened = unpack(&format!("https://example.org/playground/#{}", pack(&shared).unwrap())).unwrap();
            assert_eq!(opened, shared);
            let Origin::Scenario(tree) = opened.origin else { panic!("the link lost its scenario") };
            let edited = digest(document, &shared.edits);
            assert_eq!(digest(&Document::from_tree("link", tree), &opened.edits), edited);
            coverage.count_if(edited != digest(document, &Edits::default()), "edits change the run");
            coverage.count_if(shared.edits == Edits::default(), "no edits");
            coverage.count_if(playhead.is_none(), "no playhead");
        },
    );
}

#[test]
fn a_scenario_is_the_same_written_as_json_or_toml() {
    check_property(100, Faults::Injected, &[], |document, _| {
        for text in [to_json(&document.tree, true), to_toml(&document.tree)] {
            assert_eq!(Document::parse("copy", &text).unwrap().figure(&[]), document.figure(&[]));
        }
    });
}
