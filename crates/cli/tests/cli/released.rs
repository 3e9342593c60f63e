//! Links and files of version 1, which must give the same fates for ever. Add to them, and never edit them.

use std::collections::BTreeSet;
use std::fs;

use queuescope_format::fields::SECTIONS;
use serde_json::Value;

use crate::{answer, fixtures};

/// Whether everything in `expected` is in `found`: a report may gain keys.
fn holds(found: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(keys) => keys.iter().all(|(key, value)| holds(&found[key], value)),
        _ => found == expected,
    }
}

#[test]
fn every_released_link_and_file_gives_the_fates_that_it_always_did() {
    let folder = fixtures();
    let mut checked = BTreeSet::new();
    for entry in fs::read_dir(&folder).unwrap() {
        let path = entry.unwrap().path();
        let file = match path.extension().and_then(|extension| extension.to_str()) {
            Some("link") => fs::read_to_string(&path).unwrap(),
            Some("toml" | "json") => path.display().to_string(),
            _ => continue,
        };
        let report = folder.join("reports").join(path.with_extension("json").file_name().unwrap());
        let [found, expected] = [answer(&["run", &file, "--json"]), fs::read_to_string(&report).unwrap()]
            .map(|text| text.parse::<Value>().unwrap());
        assert!(holds(&found, &expected), "{} now gives {found:#}", path.display());
        checked.insert(report);
    }
    assert_eq!(checked.len(), fs::read_dir(folder.join("reports")).unwrap().count());
}

/// A new key gets a new file, with its report, so that it is held to its fates from the day that it is released.
#[test]
fn the_released_files_use_every_key() {
    let paths = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path());
    let scenarios = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    let text: String = scenarios.map(|path| fs::read_to_string(path).unwrap()).collect();
    let is_used = |key: &str| {
        [" #K = ", "\n#K = ", "[#K.", "[#K]", ".#K."].iter().any(|it| text.contains(&it.replace("#K", key)))
    };
    let keys = SECTIONS.iter().flat_map(|section| section.fields).map(|field| field.name);
    // These two differ from one release to the next.
    assert_eq!(keys.filter(|key| !is_used(key)).collect::<Vec<_>>(), ["digest", "prices_as_of"]);
}
