//! Infrastructure files on their way to the importer, which is a bundle of its own.
//!
//! They may hold secrets, so they stay here in memory: never in a draft, which is saved and can be shared.

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::{from_json, to_json};

use super::open::Opened;

const PASTED: &str = "pasted text";

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    pub fn pasted(text: &str) -> Self {
        Self { name: PASTED.into(), text: text.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    pub files: Rc<[File]>,
    /// A `NAME=VALUE` on each line.
    pub variables: String,
    /// Counts the requests, so that a late answer to an earlier one is dropped.
    pub attempt: u32,
    /// Whether its form is on show, and why the last request failed.
    pub asking: bool,
    pub refusal: Option<String>,
}

/// What an import rests on, apart from the values that it read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caveats {
    pub summary: String,
    /// Each with its heading.
    pub warnings: Vec<(&'static str, String)>,
}

impl Import {
    /// The JSON for the importer.
    pub fn request(&self) -> Result<String, String> {
        let mut vars = Vec::new();
        for (number, line) in (1..).zip(self.variables.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let no_sign = || format!("Line {number} of the variables has no `=`.\nWrite it as NAME=VALUE.");
            let (name, value) = line.split_once('=').ok_or_else(no_sign)?;
            vars.push((name.trim().into(), value.trim().into()));
        }
        let file =
            |it: &File| Value::Table(vec![("name".into(), (&*it.name).into()), ("text".into(), (&*it.text).into())]);
        let files = Value::List(self.files.iter().map(file).collect());
        Ok(to_json(&Value::Table(vec![("files".into(), files), ("vars".into(), Value::Table(vars))]), false))
    }

    pub fn opened(&self, answer: &str) -> Result<Opened, String> {
        let answer = from_json(answer).map_err(|error| error.to_string())?;
        let text = |value: &Value, key| value.get(key).map_or("", Value::as_text).to_owned();
        let notes = answer.get("notes").map_or(&[][..], Value::items);
        let of_kind = |kind: &'static str| notes.iter().filter(move |note| text(note, "kind") == kind);
        let [read, default, assumed] = ["read", "default", "assumed"].map(|kind| of_kind(kind).count());
        let reason = |note| text(note, "text").replace("with --var ", "under Set variables, as ");
        let unresolved =
            of_kind("unresolved").map(|it| ("Unresolved", format!("`{}`: {}", text(it, "path"), reason(it))));
        let warnings = unresolved.chain(of_kind("not-understood").map(|it| ("Not understood", text(it, "text"))));
        let summary = format!("Values read: {read}. The vendor's defaults: {default}. Assumed: {assumed}.");
        let source = match &*self.files {
            [only] if only.name == PASTED => "what you pasted".into(),
            [only] => format!("`{}`", only.name),
            files => format!("{} files", files.len()),
        };
        let caveats = Some(Caveats { summary, warnings: warnings.collect() });
        Ok(Opened { source, text: text(&answer, "toml"), caveats, ..Opened::default() })
    }
}
