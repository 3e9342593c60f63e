//! The model as a scenario that runs.

mod draft;
mod names;
mod samples;
mod sliders;
mod traffic;
mod translate;
mod unresolved;

use queuescope_format::{Document, Error, Figure, limits};

use crate::model::Model;
use crate::{File, Imported, ONLY_MESSAGING};
use draft::Draft;
use translate::Translator;

pub fn write(mut model: Model, files: &[File]) -> Result<Imported, Error> {
    translate::complete(&mut model);
    let mut translator = Translator::new(&model);
    if translator.draft.tables.is_empty() {
        return Err(nothing_found(&translator.draft));
    }
    translator.draft.title = match files {
        [only] => format!("Imported from {}", crate::base_name(&only.name)),
        _ => format!("Imported from {} files", files.len()),
    };
    unresolved::stand_in(&mut translator.draft);
    translator.add_stand_in_jobs();
    // The traffic is made to suit the filters and timeouts, so those are checked first.
    let (_, without_traffic) = load(&translator.draft)?;
    let assumptions = translator.add_traffic(&without_traffic.scenario);
    let mut draft = translator.draft;
    sliders::add(&mut draft);
    let (document, _) = load(&draft)?;
    Ok(Imported {
        toml: draft.toml(),
        tree: document.tree,
        provenance: draft.provenance(),
        notes: draft.notes(),
        assumptions,
    })
}

fn load(draft: &Draft) -> Result<(Document, Figure), Error> {
    let toml = draft.toml();
    if toml.len() > limits::TEXT_BYTES {
        return Err(Error::new(
            "the files make a scenario larger than the limit of 1 MiB",
            Some(ONLY_MESSAGING.into()),
        ));
    }
    let document = Document::parse("", &toml).map_err(|error| draft.blame(&error))?;
    let figure = document.figure(&[]).map_err(|error| draft.blame(&error))?;
    Ok((document, figure))
}

fn nothing_found(draft: &Draft) -> Error {
    let mut hint = String::from("The importer looks for SQS, SNS, Kinesis, Pub/Sub and Kafka consumers.");
    hint.extend(draft.warnings.iter().take(5).map(|warning| format!(" {}: {}.", warning.place, warning.text)));
    Error::new("no messaging resources were found", Some(hint))
}
