//! A link names a built-in figure instead of holding it, so what decides that figure's run must stay as released.

use queuescope_core::Value;
use queuescope_format::{Document, to_json};

/// One figure to a line: its name, then its scenario without prose and presentation.
const RELEASED: &str = include_str!("../../../../tests/fixtures/v1/figures.txt");

fn without(table: &mut Value, keys: &[&str]) {
    if let Value::Table(entries) = table {
        entries.retain(|(key, _)| !keys.contains(&key.as_str()));
    }
}

fn children(table: &mut Value) -> Vec<&mut Value> {
    let Value::Table(entries) = table else { return Vec::new() };
    entries.iter_mut().map(|(_, child)| child).collect()
}

fn line(name: &str) -> String {
    let mut tree = Document::parse(name, queuescope_figures::json(name).unwrap()).unwrap().tree;
    without(&mut tree, &["title", "caption", "control", "lane", "note", "challenge", "chart", "price"]);
    for node in children(&mut tree).into_iter().flat_map(children) {
        without(node, &["label", "unit", "noun", "plural"]);
    }
    format!("{name} {}", to_json(&tree, false))
}

#[test]
fn a_released_figure_keeps_its_name_and_its_scenario() {
    for released in RELEASED.lines() {
        let name = released.split(' ').next().unwrap();
        assert!(queuescope_figures::names().contains(&name), "Links name the figure `{name}`, so it must stay.");
        let now = line(name);
        assert!(
            now == released,
            "The scenario of `{name}` has changed, so every link to it would now show another run.\n\
             Its title, labels, notes, lanes and controls may change; for the rest, add a figure with a new name.\n\
             Only if it was never released, replace its line in tests/fixtures/v1/figures.txt.\n\n\
             Released:\n{released}\n\nNow:\n{now}\n"
        );
    }
}

#[test]
fn every_figure_is_pinned() {
    let is_pinned = |name: &str| RELEASED.lines().any(|released| released.split(' ').next() == Some(name));
    let new: Vec<_> =
        queuescope_figures::names().iter().filter(|name| !is_pinned(name)).map(|name| line(name)).collect();
    assert!(new.is_empty(), "Add to tests/fixtures/v1/figures.txt:\n{}\n", new.join("\n"));
}
