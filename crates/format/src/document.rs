//! A scenario as it was written, which can say where each of its values stands.

use queuescope_core::Value;
use serde::{Deserialize, Serialize};

use crate::build::Builder;
use crate::check::check_scenario;
use crate::describe::{check_tables, describe};
use crate::entry::Entry;
use crate::error::{Checked, Error};
use crate::path::is_unset;
use crate::text::{self, Mark, curly_in, find_mark, json, to_json};
use crate::{Figure, Provenance, Setting, apply, limits, present, source};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub tree: Value,
    name: String,
    text: String,
    marks: Vec<Mark>,
}

impl Document {
    /// Reads JSON or TOML, whichever the text is. Errors start with `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        if text.len() > limits::TEXT_BYTES {
            return Err(text::too_long().in_file(name));
        }
        let (text, mut marks) = (text::plain(text), Vec::new());
        let tree = text::read(&text, &mut marks).map_err(|error| error.in_file(name))?;
        Ok(Self { tree, name: name.into(), text, marks })
    }

    /// A document with no text, whose errors give a path but no line.
    pub fn from_tree(name: &str, tree: Value) -> Self {
        Self { tree, name: name.into(), text: String::new(), marks: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its comments say that its values were imported from, by path.
    pub fn sources(&self) -> Vec<(String, Provenance)> {
        source::sources(&self.text)
    }

    /// The whole document, text and positions too, for [`Document::from_json`] in another bundle.
    pub fn to_json(&self) -> String {
        let number = |number: usize| Value::from(number as u64);
        let marks = self.marks.iter().flat_map(|Mark { parent, key, key_at, value_at }| {
            [number(*parent), key.as_str().into(), number(*key_at), number(*value_at)]
        });
        let (name, text) = (self.name.as_str().into(), self.text.as_str().into());
        to_json(&Value::List(vec![self.tree.clone(), name, text, Value::List(marks.collect())]), false)
    }

    pub fn from_json(json: &str) -> Result<Self, Error> {
        let parts = json::read(json, limits::NESTING + 1, None).map_err(|error| *error)?;
        let [tree, Value::Text(name), Value::Text(text), marks] = parts.items() else {
            return Err(Error::new("the reader's answer is not a document", Some("Reload the page.".into())));
        };
        let number = |value: &Value| value.as_whole().unwrap_or(0) as usize;
        let marks = marks.items().chunks_exact(4).map(|mark| Mark {
            parent: number(&mark[0]),
            key: mark[1].as_text().into(),
            key_at: number(&mark[2]),
            value_at: number(&mark[3]),
        });
        Ok(Self { tree: tree.clone(), name: name.clone(), text: text.clone(), marks: marks.collect() })
    }

    /// Applies the settings in order, and checks the result.
    pub fn figure(&self, settings: &[Setting]) -> Result<Figure, Error> {
        self.load(settings).map_err(|error| self.place(*error, settings))
    }

    fn load(&self, settings: &[Setting]) -> Checked<Figure> {
        let mut tree = self.tree.clone();
        for setting in settings {
            describe(&setting.path)?;
            if is_unset(&setting.value) {
                // Unsetting creates nothing, so a slip in a name would go unnoticed.
                check_tables(&setting.path, &tree, &[])?;
            }
            apply(&mut tree, setting)?;
        }
        let checked = check_scenario(&tree)?;
        let top = Entry::top(&checked);
        let builder = Builder::build(&top, &self.tree)?;
        present::figure(&top, &tree, builder)
    }

    /// Blames the setting that brought the error about or, if the text has it anyway, the line.
    fn place(&self, mut error: Error, settings: &[Setting]) -> Error {
        let arises = |count: usize| {
            self.load(&settings[..count]).is_err_and(|other| other.path == error.path && other.cause == error.cause)
        };
        if settings.is_empty() || arises(0) {
            if let Some((mark, own)) = find_mark(&self.marks, &error.path) {
                error.point(&self.text, if own && !error.at_key { mark.value_at } else { mark.key_at });
            }
        } else {
            let (mut without, mut with) = (0, settings.len());
            while with - without > 1 {
                let middle = without.midpoint(with);
                if arises(middle) { with = middle } else { without = middle }
            }
            error.place.setting = Some(settings[without].to_string());
            // As bytes, since the standard search for text weighs on the element.
            if error.cause.as_bytes().windows(6).any(|part| part == b"not `{") {
                error.suggestion =
                    Some("A table here is JSON, {\"at\": \"5s\"}, within single quotes in a shell.".into());
            }
        }
        // A cause quotes what it refuses.
        error.suggestion = curly_in(&error.cause).map(String::from).or(error.suggestion);
        error.in_file(&self.name)
    }
}
