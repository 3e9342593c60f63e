//! `queuescope import`, and the same for the commands that are given infrastructure files.

use std::fs;
use std::path::{Path, PathBuf};

use queuescope_core::Value;
use queuescope_format::words::printable;
use queuescope_format::{Error, INFRASTRUCTURE_FILE_EXTENSIONS, to_value};
use queuescope_import::{File, FileLine, Imported, MOST_BYTES, Note, NoteKind, import};
use serde::Serialize;

use crate::Outcome;
use crate::input::read_file;
use crate::output::{FAINT, WARY, complain, print, print_json, styled};

#[derive(clap::Args)]
pub struct Arguments {
    /// Infrastructure files, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    /// Print {"scenario", "notes"} as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Variables {
    /// Give a parameter or variable of an infrastructure file its value; may be repeated
    #[arg(long = "var", value_name = "NAME=VALUE")]
    pairs: Vec<String>,
}

/// A note as `--json` prints it.
#[derive(Serialize)]
struct JsonNote<'a> {
    kind: NoteKind,
    text: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    path: &'a str,
    #[serde(flatten)]
    place: Option<&'a FileLine>,
}

impl<'a> From<&'a Note> for JsonNote<'a> {
    fn from(note: &'a Note) -> Self {
        Self { kind: note.kind, text: &note.text, path: &note.path, place: note.place.as_ref() }
    }
}

impl Variables {
    pub fn any(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub fn import(&self, files: &[File]) -> Result<Imported, Error> {
        let mut vars = Vec::new();
        for pair in &self.pairs {
            let Some((name, value)) = pair.split_once('=') else {
                return Err(Error::new(
                    "a --var has no `=`",
                    Some("Write it as NAME=VALUE, such as Stage=prod.".into()),
                ));
            };
            vars.push((name.into(), value.into()));
        }
        import(files, &vars)
    }
}

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    let mut files = Vec::new();
    for path in &arguments.files {
        files.extend(if path.is_dir() { read_folder(path)? } else { vec![read_file(path, missing)?] });
        if is_over_limit(&files) {
            break;
        }
    }
    let imported = arguments.variables.import(&files)?;
    if arguments.json {
        let notes = to_value(&imported.notes.iter().map(JsonNote::from).collect::<Vec<_>>())?;
        print_json(&Value::Table(vec![("scenario".into(), imported.tree), ("notes".into(), notes)]))?;
    } else {
        print(&imported.toml)?;
    }
    Ok(Outcome::Success)
}

fn missing(_: &str) -> Error {
    Error::new("there is no such file or folder", None)
}

/// Its own files, by name. As in Terraform, those in folders below it are not part of it.
pub fn read_folder(folder: &Path) -> Result<Vec<File>, Error> {
    let refuse = |cause: String, hint| Error::new(cause, hint).in_file(&folder.to_string_lossy());
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| refuse(format!("cannot be read: {error}"), None))?;
    paths.retain(|path| {
        path.is_file()
            && path.extension().is_some_and(|it| INFRASTRUCTURE_FILE_EXTENSIONS.iter().any(|known| it == *known))
    });
    paths.sort();
    if paths.is_empty() {
        let hint = "Name a scenario file, or a folder of .tf, .yaml, .json or .properties files.";
        return Err(refuse("this is a folder with no infrastructure files".into(), Some(hint.into())));
    }
    // A folder may hold a lock file or data that is too large, or not text. The error's excerpt could be a secret.
    let skip = |error: Error| {
        let what = format!("{}: {}", error.place.file, error.cause);
        complain(&format!("{} {}", styled(WARY, "Skipped"), printable(&what)));
    };
    let mut files = Vec::new();
    for path in &paths {
        files.extend(read_file(path, missing).map_err(skip).ok());
        if is_over_limit(&files) {
            break;
        }
    }
    Ok(files)
}

/// The importer will refuse these, so no more need be read.
fn is_over_limit(files: &[File]) -> bool {
    files.iter().map(|file| file.text.len()).sum::<usize>() > MOST_BYTES
}

/// Says what was assumed, unresolved or left out, for a user who has not seen the scenario.
pub fn print_caveats(imported: &Imported) {
    complain(&styled(FAINT, &format!("{} `queuescope import` shows every value's source.", imported.assumptions)));
    for note in &imported.notes {
        match note.kind {
            NoteKind::Unresolved => complain(&format!("{} {}: {}", styled(WARY, "Unresolved:"), note.path, note.text)),
            NoteKind::NotUnderstood => complain(&format!("{} {}", styled(WARY, "Not understood:"), note.text)),
            NoteKind::Read | NoteKind::Default | NoteKind::Assumed => {}
        }
    }
    complain("");
}
