//! The author's words must hold wherever the reader moves the controls.

use queuescope_figures::names;
use queuescope_format::{Control, ControlKind};

use crate::reader::Reader;

/// Three lines on a phone. A longer sentence would take room from the picture.
const LONGEST_NOTE: usize = 140;
const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

fn faults_in_notes(reader: &Reader) -> Vec<String> {
    let run = reader.run();
    let generic = (!run.ends_on_a_note()).then(|| format!("ends on the generic “{}”", run.closing_sentence()));
    let notes = run.notes_shown().into_iter().filter_map(|note| {
        let unfilled = note.contains(['{', '}']).then(|| format!("“{note}” is not filled in"));
        unfilled.or_else(|| (note.chars().count() > LONGEST_NOTE).then(|| format!("“{note}” is too long")))
    });
    generic.into_iter().chain(notes).map(|fault| format!("{}: {fault}", reader.moves)).collect()
}

#[test]
fn at_every_setting_a_figure_ends_on_a_sentence_of_its_own() {
    let first_fault = |name: &&str| {
        let reader = Reader::of(name);
        reader.varied_settings().into_iter().chain(reader.presses()).flat_map(|it| faults_in_notes(&it)).next()
    };
    let faults: Vec<_> = names().iter().filter_map(first_fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

/// How prose would state the value at which a control starts: "8 s", or for a count of shards, "three shards".
fn statements_of(control: &Control) -> Vec<String> {
    let value = match &control.kind {
        ControlKind::Slider { reading, .. } => reading,
        ControlKind::Options { options, chosen: Some(chosen) } => &options[*chosen].label,
        ControlKind::Options { .. } | ControlKind::Button { .. } => return Vec::new(),
    };
    let Ok(count) = value.parse::<usize>() else {
        let is_amount = value.contains(|c: char| c.is_ascii_digit());
        return is_amount.then(|| value.clone()).into_iter().collect();
    };
    let spellings = NUMBER_WORDS.get(count).copied().into_iter().chain([value.as_str()]);
    spellings.flat_map(|number| control.label.split(' ').map(move |noun| format!("{number} {noun}"))).collect()
}

/// In lower case, with one space before and after each word.
fn words(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" ").to_lowercase())
}

#[test]
fn no_title_caption_or_hint_states_a_value_that_a_control_changes() {
    let mut stated = Vec::new();
    for name in names() {
        let reader = Reader::of(name);
        let figure = reader.figure();
        let hints = figure.controls.iter().map(|control| &control.hint);
        let fixed: Vec<_> = [&figure.title, &figure.caption].into_iter().chain(hints).map(|text| words(text)).collect();
        let is_stated = |value: &String| fixed.iter().any(|text| text.contains(&words(value)));
        let values = figure.controls.iter().flat_map(statements_of);
        stated.extend(values.filter(is_stated).map(|value| format!("{name}: {value}")));
    }
    assert_eq!(stated, [""; 0]);
}
