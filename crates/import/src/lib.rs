//! Infrastructure files become a scenario in which every value says where it came from.
//!
//! A front end for each format fills in the `model`, and `scenario` writes it out with what no file can give: traffic
//! and handler times. Nothing here touches a file system: the caller passes texts.

mod aws;
mod kafka;
mod model;
mod notes;
mod scenario;
mod slips;
mod terraform;
#[cfg(test)]
mod tests;
mod tree;

use queuescope_core::Value;
use queuescope_format::closest;

use model::Model;
pub use model::Place;
pub use notes::{Note, NoteKind};
pub use queuescope_format::Error;

/// Of all the files together.
pub const MOST_BYTES: usize = 8 << 20;
const MOST_RESOURCES: usize = 2_000;
const ONLY_MESSAGING: &str = "Give only the files that define the messaging, or a part of it.";
const FORMATS: &str = "It reads CloudFormation, SAM, CDK output, Terraform, serverless.yml, and the settings of a Kafka \
    consumer as .properties or Spring's application.yml.";

/// One of the user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// Values for parameters and variables, by name. Of two with one name, the later counts.
pub type Vars = [(String, String)];

/// Adds to the model what all the files of one format define. Their texts have no byte order mark and no `\r`.
type FrontEnd = fn(files: &[&File], vars: &Vars, model: &mut Model) -> Result<(), Error>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// A scenario that loads, with each value's source in a comment.
    pub toml: String,
    pub tree: Value,
    pub notes: Vec<Note>,
    /// A sentence on the traffic and handler times that were assumed.
    pub assumptions: String,
}

/// Each file is recognised by its content.
pub fn import(files: &[File], vars: &Vars) -> Result<Imported, Error> {
    if files.iter().map(|file| file.text.len()).sum::<usize>() > MOST_BYTES {
        return Err(refusal(files, "the files are larger than the limit of 8 MiB", ONLY_MESSAGING));
    }
    let plain = |text: &str| text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let plain: Vec<_> = files.iter().map(|file| File { name: file.name.clone(), text: plain(&file.text) }).collect();
    slips::import_as_meant(&plain, &|files| import_plain(files, vars))
}

fn refusal(files: &[File], cause: &str, hint: &str) -> Error {
    Error::new(cause, Some(hint.into())).in_file(if let [only] = files { &only.name } else { "" })
}

fn import_plain(files: &[File], vars: &Vars) -> Result<Imported, Error> {
    let (terraform, rest): (Vec<_>, Vec<_>) = files.iter().partition(|file| terraform::recognises(file));
    let (templates, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|file| aws::recognises(file));
    let (kafka, others): (Vec<_>, Vec<_>) = rest.into_iter().partition(|file| kafka::recognises(file));
    if others.len() == files.len() {
        return Err(refusal(files, "this is not a kind of file that the importer knows", FORMATS));
    }

    let mut model = Model::default();
    for (files, read) in [(terraform, terraform::read as FrontEnd), (kafka, kafka::read)] {
        if !files.is_empty() {
            read(&files, vars, &mut model)?;
        }
    }
    let included = aws::read(&templates, &others, vars, &mut model)?;
    for file in others.iter().filter(|file| !included.contains(&file.name)) {
        model.gap(Place::new(&file.name, 1), "this is not a kind of file that the importer knows");
    }
    check_size(&model)?;
    check_names(vars, &model)?;
    scenario::write(model, files).map_err(|error| match files {
        [only] if error.place.file.is_empty() => error.in_file(&only.name),
        _ => error,
    })
}

fn check_size(model: &Model) -> Result<(), Error> {
    model.resources.get(MOST_RESOURCES).map_or(Ok(()), |resource| Err(resource.place.error(too_many(), None)))
}

fn too_many() -> String {
    "there are more resources than the limit of 2,000".into()
}

/// A slip would leave the default in force, unnoticed.
fn check_names(vars: &Vars, model: &Model) -> Result<(), Error> {
    let Some((name, _)) = vars.iter().find(|(name, _)| !model.variables.contains(name)) else { return Ok(()) };
    let known: Vec<_> = model.variables.iter().map(String::as_str).collect();
    let hint = closest(name, &known).map(|known| format!("Did you mean `{known}`?"));
    Err(Error::new(format!("the files have no parameter or variable `{name}`"), hint))
}
