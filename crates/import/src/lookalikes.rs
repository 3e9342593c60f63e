//! Curly quotes and non-breaking spaces. YAML and `.properties` take them for text, so a key that has one is just not found.
//!
//! They are at home in comments and descriptions, so they are refused only if the import would differ without them.

use queuescope_format::{slip_in, to_json};

use crate::model::Place;
use crate::{Error, File, Imported};

const SPACES: [char; 4] = ['\u{A0}', '\u{2009}', '\u{202F}', '\u{3000}'];

fn with_plain_spaces(line: &str) -> String {
    line.replace(SPACES, " ").replace('\u{200B}', "")
}

fn with_straight_quotes(line: &str) -> String {
    let line = line.replace(['“', '”', '„'], "\"");
    // Without an opening one, it is an apostrophe.
    if line.contains('‘') { line.replace(['‘', '’'], "'") } else { line }
}

fn with_both(line: &str) -> String {
    with_straight_quotes(&with_plain_spaces(line))
}

/// What `import` gives, unless a slip changes that. An error gets the advice that its line calls for.
pub fn import_as_meant(files: &[File], import: &dyn Fn(&[File]) -> Result<Imported, Error>) -> Result<Imported, Error> {
    let written = import(files);
    let as_written = gist(&written);
    // One kind may be a slip while the other is in a description, where straightening it would end the text.
    for mend in [with_plain_spaces, with_straight_quotes, with_both] {
        let suspects: Vec<_> = lines(files).filter(|(_, _, line)| mend(line) != *line).collect();
        let with_first = |count: usize| gist(&import(&mended(files, mend, count)));
        let Some(meant) = (!suspects.is_empty()).then(|| with_first(suspects.len())).flatten() else { continue };
        if Some(&meant) != as_written.as_ref() {
            let counts: Vec<_> = (1..suspects.len()).collect();
            let (file, number, line) =
                suspects[counts.partition_point(|count| with_first(*count).as_ref() != Some(&meant))];
            let odd: String = line.chars().filter(|character| !mend(line).contains(*character)).take(8).collect();
            let cause = "this line has a character that only looks like a quote or a space";
            return Err(Place::new(file, number).error(cause, slip_in(&odd).map(String::from)));
        }
    }
    written.map_err(|mut error| {
        // A parser may notice only on the next line.
        let slip_above = |by: usize| {
            let is_at = |(file, number, _): &(&str, usize, &str)| error.place.file == format!("{file}:{}", number + by);
            slip_in(lines(files).find(is_at)?.2)
        };
        let advice = slip_above(0).or_else(|| slip_above(1).filter(|_| error.cause.contains("not valid")));
        error.suggestion = error.suggestion.or(advice.map(String::from));
        error
    })
}

/// Each with its file's name and its number.
fn lines(files: &[File]) -> impl Iterator<Item = (&str, usize, &str)> {
    files
        .iter()
        .flat_map(|file| file.text.split('\n').zip(1..).map(|(line, number)| (file.name.as_str(), number, line)))
}

/// With the first `count` of the lines that need it mended.
fn mended(files: &[File], mend: fn(&str) -> String, mut count: usize) -> Vec<File> {
    let mut line = |line: &str| {
        let plain = if count > 0 { mend(line) } else { line.into() };
        count -= usize::from(plain != line);
        plain
    };
    let file = |file: &File| File {
        name: file.name.clone(),
        text: file.text.split('\n').map(&mut line).collect::<Vec<_>>().join("\n"),
    };
    files.iter().map(file).collect()
}

/// The scenario, apart from how the texts in it are quoted and spaced.
fn gist(result: &Result<Imported, Error>) -> Option<String> {
    let json = to_json(&result.as_ref().ok()?.tree, false);
    Some(with_plain_spaces(&json).replace(['“', '”', '„', '‘', '’', '"', '\'', '\\'], ""))
}
